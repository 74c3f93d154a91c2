"""Drafting a scenario from a sentence, with the model's answers scripted."""

import json

import pytest

from tests.support.model_server import TRIES, Fail, ModelServer
from tests.support.worlds import Game

TRUTH = "Ines Varga cut the bell rope to hide her debts."
IDEA = "A bell falls in a mountain abbey."
ANSWERS = {
    "title": "The fallen bell",
    "premise": "The great bell lies in the yard.",
    "role": "{{user}} is the bishop's clerk.",
    "opening": "Snow blows through the gate.",
    "start_place": "the yard",
    "places": [
        {"name": "Yard", "description": "Cold.", "leads_to": ["belfry", "Atlantis"]},
        {"name": "Belfry", "hazard": "rotten boards"},
        {"name": "Bread & Wine Cellar"},
        {"name": "the yards"},
    ],
    "people": [{"name": "Tomas"}, {"name": "Ines Varga"}, {"name": "Abbot Ruy"}],
    "secrets": [
        {
            "question": "Why did Ines do it?",
            "truth": TRUTH,
            "answer": "Ines",
            "known_by": ["Ines", "Nobody"],
            "clues": [
                {"text": "The rope was cut.", "place": "The belfry"},
                {"text": "Wine is missing.", "place": "Narnia", "misleading": True},
            ],
        }
    ],
    "endings": [
        {"name": "The bell rings", "text": "Peace.", "milestone": 1},
        {"name": "Never", "text": "No.", "milestone": 99},
    ],
}
BY_TYPE = {"array": [{"name": "lamp oil", "note": "It is low.", "amount": 3}], "string": "Again."}


def asked_for(request):
    return request.body["response_format"]["json_schema"]["schema"]["properties"]


def drafting(**answers):
    """Whatever else is asked for gets an answer of its type."""
    return lambda request: {
        key: (ANSWERS | answers).get(key, BY_TYPE.get(schema["type"], 1))
        for key, schema in asked_for(request).items()
    }


@pytest.fixture
def author(api, model):
    api.connect(model)
    model.on_structured = drafting()
    return api


def whole(api, scenario):
    return api.get(f"/scenarios/{scenario['id']}", spoilers=True)


def test_a_drafted_mystery_can_be_solved_by_its_unspoiled_author(author, model):
    drafted = author.post("/scenarios/draft", type="mystery", idea=IDEA)
    assert not any(each in json.dumps(drafted) for each in (TRUTH, "rope", "Why did", "bell rings"))
    assert not any(TRUTH in request.text for request in model.requests)
    assert len(model.requests) == 6
    assert asked_for(model.requests[1])["places"]["minItems"] == 4
    assert [(each["name"], each["connections"]) for each in drafted["places"]] == [
        ("Yard", ["Belfry"]),
        ("Belfry", []),
        ("Bread and Wine Cellar", ["Belfry"]),
    ]
    (warning,) = drafted["warnings"]
    assert "`places`" in warning
    (secret,) = whole(author, drafted)["secrets"]
    assert (secret["known_by"], secret["guesses"]) == (["Ines Varga"], 2)
    assert secret["suspects"] == ["Abbot Ruy", "Ines Varga", "Tomas"]
    metrics = author.http.get("/metrics").text
    assert 'purpose="draft"' in metrics

    game = Game(author, model, drafted)
    assert (game.texts(), game["here"], game.clues()) == ([ANSWERS["opening"]], "Yard", [])
    game.post("/world/edits", part="here", item="Belfry")
    assert game.clues() == ["The rope was cut."]
    assert game.accuse("Tomas")["text"] is None
    assert game.accuse("Ines Varga")["text"] == TRUTH
    assert game["ending"] == "The bell rings"


def test_a_users_own_type_is_drafted_from_its_parts(author, model):
    parts = [
        {"kind": "ledger", "id": "stores", "name": "Stores", "open": True, "capacity": 10},
        {"kind": "board", "id": "class", "name": "Pupils", "states": ["new", "taught"]},
        {"kind": "meter", "id": "favour", "name": "Favour", "per": "faction", "most": 5},
    ]
    author.post("/scenario-types", id="school", name="School", parts=parts)
    model.on_structured = drafting(
        factions=[{"name": "Parents"}],
        favour=[{"name": "parents", "amount": 50}, {"name": "Pirates", "amount": 1}],
        stores=[{"name": "chalk", "amount": 4}, {"name": "slates", "amount": 40}],
        secrets="I cannot do that.",
    )
    drafted = author.post("/scenarios/draft", type="school", idea=IDEA)
    stores, pupils, favour = drafted["parts"]
    assert (stores["start"], favour["starts"]) == ({"chalk": 4}, {"parents": 5})
    assert [each["name"] for each in pupils["items"]] == ["lamp oil"]
    assert any('"Pupils"' in request.text for request in model.requests)
    assert [each.split("`")[1] for each in drafted["warnings"]] == ["places", "favour", "secrets"]


def test_a_redraft_keeps_what_the_rest_speaks_of_and_is_told_no_secret(author, model):
    drafted = author.post("/scenarios/draft", type="mystery", idea=IDEA)
    path, before = f"/scenarios/{drafted['id']}/redraft", whole(author, drafted)
    model.on_structured = drafting(places=[{"name": "Crypt"}], people=[{"name": "Sister Oda"}])
    for section in "places", "people":
        author.post(path, section=section, instruction="Gloomier.")
        assert "Gloomier." in model.requests[-1].text
        assert TRUTH not in model.requests[-1].text
    after = whole(author, drafted)
    assert {field for field in after if after[field] != before[field]} == {
        *("places", "people", "revision")
    }
    assert [each["name"] for each in after["places"]][:3] == ["Crypt", "Yard", "Belfry"]
    assert "Ines Varga" in [each["name"] for each in after["people"]]

    model.on_structured = drafting(secrets=[{"question": "Who?", "truth": " "}])
    assert author.refused("POST", path, {"section": "secrets"})["status"] == 502
    assert author.refused("POST", path, {"section": "weather"})["code"] == "no_such_section"
    assert whole(author, drafted) == after


def test_a_draft_is_held_to_the_callers_cap_and_has_the_routes_fallback(author, model):
    author.patch("/users/admin", rating_cap="PG", cap_enforced=True)
    model.on_rating = lambda r: {"content": "", "rating": "R" if TRUTH in r.text else "G"}
    problem = author.refused("POST", "/scenarios/draft", {"type": "free-form", "idea": IDEA})
    assert (problem["code"], author.items("/scenarios")) == ("over_rating", [])
    assert "(rated PG)" in model.requests[0].text

    author.patch("/users/admin", cap_enforced=False)
    made = author.post("/scenarios", type="free-form", title="A", premise="B")
    with ModelServer() as broken:
        broken.on_structured = lambda _: Fail(500)
        fallback = {"provider_id": author.items("/providers")[0]["id"], "model": "test-model"}
        author.connect(broken, fallback=fallback)
        redrafted = author.post(f"/scenarios/{made['id']}/redraft", section="title")
        assert (redrafted["title"], len(broken.requests)) == (ANSWERS["title"], TRIES)
