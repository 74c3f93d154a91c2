"""What calls cost, where that is known, and the advice that would make them cheaper."""

import pytest

from tests.support.model_server import Reply


def priced(prompt, reply):
    return {"pricing": {"prompt": f"{prompt}e-6", "completion": f"{reply}e-6"}}


def test_a_cost_is_told_or_reckoned_or_unknown_and_a_total_says_when_it_is_partial(api, model):
    model.models = ["test-model", "listed"]
    model.model_facts["listed"] = priced(3, 15)
    provider, story = api.connect(model), api.story()
    prices = f"/providers/{provider['id']}/prices"

    def drafted(**usage):
        model.replies.append(Reply("A ", "draft.", **usage))
        story.post("/impersonate")
        return story.items("/calls")[-1]

    assert drafted()["cost"] is None
    assert api.get("/dashboard")["models"][0]["cost"] is None
    assert "$" not in story.send("GET", "/report?format=md").text
    api.put("/routes/narrate", provider_id=provider["id"], model="listed")
    listed = drafted()
    assert listed["cost"] == pytest.approx((listed["prompt_tokens"] * 3 + 2 * 15) / 1e6)
    api.put(prices, model="listed", prompt=0, reply=100_000)
    assert (drafted()["cost"], drafted(cost=1.5)["cost"]) == (0.2, 1.5)
    api.delete(f"{prices}?model=listed")
    assert api.items("/routes")[0]["known"]["prices"]["reply"] == 15
    negative = {"model": "listed", "prompt": -1, "reply": 1}
    assert "`prompt`" in api.refused("PUT", prices, negative)["detail"]

    total = pytest.approx(1.7 + listed["cost"])
    uses = [(use["cost"], use["unpriced_calls"]) for use in api.get("/dashboard")["models"]]
    assert uses == [(total, 0), (None, 1)]
    report = story.send("GET", "/report?format=md").text
    assert "| at least $1.70 |" in report
    assert "The cost of 1 call is not known." in report
    metrics = api.http.get("/metrics").text.splitlines()
    (line,) = [each for each in metrics if each.startswith("canonry_cost_dollars_total")]
    assert ('model="listed"' in line, float(line.split()[-1])) == (True, total)


def test_a_large_narrator_that_also_finds_memories_is_offered_a_small_model(api, model):
    model.model_facts = {
        "acme/storyteller": priced(5, 25),
        "acme/storyteller-mini": priced(0.4, 2),
        "acme/embed-small": priced(0.01, 0.01),
        "google/gemini-2.5-pro": {},
        "google/gemini-2.5-flash": {},
        "llama-3.2-1b": {},
        "llama-3.1-8b": {},
        "llama-3.3-70b": {},
    }
    model.models = list(model.model_facts)
    provider, story = api.connect(model, model="llama-3.1-8b"), api.story()

    def suggested(within, **models):
        for task, name in models.items():
            within.put(f"/routes/{task}", provider_id=provider["id"], model=name)
        found = within.items("/route-suggestions")
        return [each["candidate"] and each["candidate"]["id"] for each in found]

    assert suggested(api) == []
    assert suggested(story, narrate="acme/storyteller") == ["acme/storyteller-mini"]
    assert suggested(api) == []
    assert suggested(api, narrate="google/gemini-2.5-pro") == ["google/gemini-2.5-flash"]
    assert suggested(api, narrate="llama-3.3-70b") == ["llama-3.1-8b"]
    model.go_down()
    assert suggested(api) == [None]
    assert suggested(api, background="llama-3.1-8b") == suggested(story) == []
