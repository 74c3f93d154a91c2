"""Which model does each task, with which settings, and how many calls it is sent at once."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from canonry_engine.engine import open_engine
from canonry_engine.models.metering import in_line
from canonry_engine.providers import get_provider, use_local_model
from canonry_engine.scope import Scope
from canonry_models.failures import ModelFailure
from tests.support.api import until
from tests.support.chats import import_chat, said
from tests.support.facts import extractions, narrations
from tests.support.model_server import Hold, Reply
from tests.support.stack import redis_dump_of, run
from tests.support.waiting import wait_until

LONG = "The road wound on between the hills. " * 20


def route(within, task, provider, model="test-model", **more):
    return within.put(f"/routes/{task}", provider_id=provider["id"], model=model, **more)


def models_of_a_turn(story):
    story.turn("Hello.")
    story.settle()
    return [(call["purpose"], call["model"]) for call in story.items("/calls")[-2:]]


def thinks(request):
    return request.body.get("chat_template_kwargs", {}).get("enable_thinking", True)


def test_a_storys_routes_go_first_but_its_narrator_takes_no_work_from_the_server(api, model):
    provider = api.connect(model, model="everyones")
    story, other = api.story(), api.story()

    route(story, "narrate", provider, "own")
    assert models_of_a_turn(story) == [("reply", "own"), ("extract", "own")]
    route(api, "extract", provider, "reader")
    assert models_of_a_turn(story) == [("reply", "own"), ("extract", "reader")]
    route(story, "background", provider, "private")
    assert models_of_a_turn(story) == [("reply", "own"), ("extract", "private")]
    assert models_of_a_turn(other) == [("reply", "everyones"), ("extract", "reader")]

    fork = story.fork(story.items("/messages")[-1])
    story.delete("/routes/narrate")
    assert [each["model"] for each in story.items("/routes")] == ["private"]
    assert [each["model"] for each in fork.items("/routes")] == ["private", "own"]
    assert [each["model"] for each in api.items("/routes")] == ["reader", "everyones"]
    assert [call.body["model"] for call in narrations(model)] == [*["own"] * 3, "everyones"]


def test_a_story_with_the_only_model_is_worked_while_the_others_wait(api, model):
    provider = api.connect(model, at_once=1)
    api.delete("/routes/narrate")
    waiting = api.story()
    waiting.say("No model reads this.")
    story = import_chat(api, said("Wren", "An old line."))

    route(story, "narrate", provider)

    wait_until(lambda: story.get("/backlog")["state"] == "done")
    assert ["An old line." in call.text for call in extractions(model)] == [True]
    assert "blocked" in {job["state"] for job in waiting.items("/jobs")}
    assert waiting.refused("POST", "/go-on", {})["code"] == "no_route"


def test_a_storys_window_sizes_its_prompts_and_its_cuts(api, model):
    provider = api.connect(model, context_tokens=32_768)
    small, large = api.story(), api.story()
    route(small, "narrate", provider, context_tokens=2_048)
    for story in small, large:
        for _ in range(4):
            story.say(LONG * 2)
        story.settle()

    assert small.post("/context")["manifest"]["budget_tokens"] == 2_048 - 512
    assert (bool(small.items("/chapters")), bool(large.items("/chapters"))) == (True, False)


def test_a_route_takes_its_window_from_the_server_and_can_be_set_while_that_is_down(api, model):
    model.models = ["small", "vast"]
    model.model_facts = {"small": {"context_length": 4_096}, "vast": {"context_length": 10**6}}
    provider = api.connect(model, model="small")

    assert api.items("/routes")[0]["context_tokens"] == 4_096
    assert route(api, "plan", provider, "vast")["context_tokens"] == 16_384
    model.go_down()
    assert route(api, "skills", provider, "small")["context_tokens"] == 4_096
    assert route(api, "skills", provider, "unheard-of")["context_tokens"] == 8_192
    choice = {"provider_id": provider["id"], "model": "small"}
    for body, code in [
        (choice | {"fallback": choice}, "fallback_is_the_same"),
        (choice | {"fallback": choice | {"provider_id": "none"}}, "provider_not_found"),
        (choice | {"preset": "wild"}, "invalid_request"),
    ]:
        assert api.refused("PUT", "/routes/narrate", body)["code"] == code


def test_a_preset_and_thinking_count_for_their_own_route_alone(api, model):
    provider = api.connect(model, preset="balanced", samplers={"temperature": 1.3}, thinking=True)
    presets = {each["name"]: each["samplers"] for each in api.items("/sampler-presets")}
    story = api.story()
    models_of_a_turn(story)
    route(api, "narrate", provider, thinking=False)
    route(api, "background", provider, preset="steady", thinking=True)
    models_of_a_turn(story)

    sent = [call for call in model.requests if call.messages]
    assert [(c.body.get("temperature"), c.body.get("min_p"), thinks(c)) for c in sent] == [
        (1.3, presets["balanced"]["min_p"], True),
        (0, None, False),
        (None, None, False),
        (presets["steady"]["temperature"], None, True),
    ]


def test_a_refused_field_is_left_out_until_it_is_forgotten(api, model):
    model.refused_fields = {"top_k"}
    provider = api.connect(model, samplers={"top_k": 40})
    story, path = api.story(), f"/providers/{provider['id']}"

    def tries_of_a_draft():
        before = len(model.requests)
        story.post("/impersonate")
        return ["top_k" in call.fields for call in model.requests[before:]]

    assert tries_of_a_draft() == [True, False]
    assert api.items("/routes")[0]["known"]["refused_fields"] == {"top_k": None}
    api.patch(path, name="Renamed")
    assert tries_of_a_draft() == [False]
    api.delete(f"{path}/refusals?model=test-model")
    assert tries_of_a_draft() == [True, False]
    api.patch(path, base_url=provider["base_url"].replace("127.0.0.1", "localhost"))
    assert tries_of_a_draft() == [True, False]


def in_the_line(stack, model):
    line = re.search(rf"{model.port}:line': \[(.*?)\]", redis_dump_of(stack))
    return len(line[1].split(",")) if line else 0


def test_a_limit_binds_the_turns_of_all_stories_and_a_waiting_one_can_be_stopped(api, model, stack):
    provider = api.connect(model, at_once=2)
    first, second, stopped, last = (api.story() for _ in range(4))
    holds = Hold(), Hold()
    model.replies.extend(Reply(hold, "Done.") for hold in holds)

    with ThreadPoolExecutor(4) as threads:
        sent = []
        for story in first, second, stopped, last:
            sent.append(threads.submit(story.send, "POST", "/go-on", {}))
            wait_until(lambda: in_the_line(stack, model) == len(sent))
        stopped.post(f"/turns/{stopped.get()['last_turn']['id']}/stop")
        assert (in_the_line(stack, model), len(narrations(model))) == (3, 2)
        holds[0].release()
        assert sent[3].result().status_code == 201
        holds[1].release()
    assert [each.result().status_code for each in sent] == [201, 201, 409, 201]

    assert not api.patch(f"/providers/{provider['id']}", concurrent_calls=0)["limit_is_set"]
    model.replies.append(Reply(held := Hold(), "Slow."))
    with first.stream("POST", "/go-on", {}) as events:
        held.reached.wait()
        second.post("/go-on")
        held.release()
        until(events, "reply")


def test_a_workers_call_counts_towards_the_limit_of_an_api_process(api, model, stack):
    story, other, reading = api.story(), api.story(), Hold()
    story.say("A line.")
    stack.sql("UPDATE jobs SET owed_at = owed_at - interval '5 minutes'")
    model.on_structured = lambda _: Reply(reading, "{}")
    api.connect(model, at_once=1)
    reading.reached.wait()

    with other.stream("POST", "/go-on", {}) as events:
        wait_until(lambda: re.search(rf"{model.port}:line': \[b'\w+', ", redis_dump_of(stack)))
        assert narrations(model) == []
        reading.release()
        until(events, "reply")


def test_a_player_goes_ahead_of_work_that_was_in_line_first(api, model, stack):
    api.connect(model, at_once=2)
    first, second, read, last = (api.story() for _ in range(4))
    holds = Hold(), Hold(), Hold()
    model.replies.extend(Reply(hold, "Done.") for hold in holds)

    with ThreadPoolExecutor(3) as threads:
        try:
            for story, hold in zip((first, second), holds, strict=False):
                threads.submit(story.post, "/impersonate")
                hold.reached.wait()
            read.say("A line.")
            wait_until(lambda: in_the_line(stack, model) == 3)
            threads.submit(last.post, "/impersonate")
            wait_until(lambda: in_the_line(stack, model) == 4)
            holds[0].release()
            holds[2].reached.wait()
            assert extractions(model) == []
        finally:
            for hold in holds:
                hold.release()
    wait_until(lambda: extractions(model))


def test_a_call_that_waits_too_long_in_line_is_told_why_and_leaves_it(api, model, stack):
    provider_id = api.connect(model, at_once=1)["id"]
    hasty = replace(stack.settings, limits=replace(stack.settings.limits, first_word_seconds=0.05))

    async def wait_behind_another():
        async with open_engine(hasty) as engine:
            scope, provider = (
                Scope.of_system(engine, "", ""),
                await get_provider(engine, provider_id),
            )
            async with in_line(scope, provider, first=True):
                with pytest.raises(ModelFailure, match="concurrent_calls") as raised:
                    async with in_line(scope, provider, first=True):
                        pass
                return raised.value.code, in_the_line(stack, model)

    assert run(wait_behind_another()) == ("model_timeout", 1)


def test_a_local_model_takes_every_task_and_keeps_what_was_tuned_for_it(api, model, stack):
    def start(name):
        async def use():
            async with open_engine(stack.settings) as engine:
                await use_local_model(engine, model.url, name, 4_096)

        run(use())
        return [(r["task"], r["model"], r["preset"]) for r in api.items("/routes")]

    other = api.connect(model)
    route(api, "extract", other)
    assert start("small") == [("narrate", "small", None)]

    local = api.patch("/providers/local", concurrent_calls=2)
    route(api, "narrate", local, "small", preset="steady")
    route(api, "background", other)
    assert start("small") == [("narrate", "small", "steady")]
    assert api.get("/providers/local") == local
    assert start("large") == [("narrate", "large", None)]
