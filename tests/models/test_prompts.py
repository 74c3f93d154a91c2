"""The shape of the messages that a server receives."""

import json

import pytest

from canonry_domain.context.chat import ChatMessage
from tests.support.model_server import Fail, Reply

ROLES = {"s": "system", "u": "user", "a": "assistant"}
claude = pytest.mark.parametrize(
    ("kind", "model"), [("anthropic", "test-model"), ("openai", "anthropic/claude-sonnet")]
)


def messages(roles):
    return tuple(ChatMessage(ROLES[role], f"Line {n}.") for n, role in enumerate(roles))


def roles_sent(caller):
    return "".join(message["role"][0] for message in caller.sent.messages)


def marked(request):
    contents = [request.body.get("system"), *(each["content"] for each in request.body["messages"])]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    return [block["text"] for block in blocks if block["cache_control"] == {"type": "ephemeral"}]


async def test_a_server_that_demands_strict_alternation_gets_every_word_in_order(caller):
    given = messages("ssausuaaus")
    assert (await caller.chat("Halt.", messages=given))[0] == "Halt."
    assert roles_sent(caller) == "suauau"
    assert (
        caller.sent.text.replace("[Begin.]", "").split()
        == " ".join(m.content for m in given).split()
    )
    before = caller.calls
    await caller.chat(messages=given, adjusted=caller.meter.adjusted)
    assert caller.calls == before + 1


@pytest.mark.parametrize("kind", ["openai", "ollama"])
async def test_a_server_that_takes_any_order_gets_the_messages_as_given(caller):
    caller.scripted.strict_roles = False
    await caller.chat(messages=messages("ssausu"))
    assert roles_sent(caller) == "ssausu"


async def test_a_prefill_is_kept_where_it_is_taken(caller):
    caller.scripted.strict_roles = False
    await caller.chat(messages=messages("sua"))
    assert roles_sent(caller) == "sua"
    assert caller.sent.body.get("continue_final_message", False) == (caller.kind == "openai")


@pytest.mark.parametrize(
    "refusal", [(), (Fail(400, "This model does not support assistant message prefill."),)]
)
async def test_a_refused_prefill_becomes_a_request_to_go_on(caller, refusal):
    caller.scripted.strict_roles = not refusal
    await caller.chat(*refusal, messages=messages("sua"))
    assert (roles_sent(caller), caller.meter.adjusted) == ("suau", {"prefill": None})
    assert "continue_final_message" not in caller.sent.body


@pytest.mark.parametrize("kind", ["anthropic"])
async def test_anthropic_gets_no_blank_message_and_no_space_after_a_prefill(caller):
    caller.scripted.strict_roles = False
    given = (*messages("ua"), ChatMessage("user", " "), ChatMessage("assistant", "Wren: "))
    await caller.chat(messages=given)
    assert [each["content"] for each in caller.sent.messages] == ["Line 0.", "Line 1.\n\nWren:"]


@pytest.mark.parametrize(
    ("kind", "refusal"),
    [
        ("openai", Fail(500, "System role not supported")),
        ("gemini", Fail(400, "Developer instruction is not enabled for models/gemma")),
    ],
)
async def test_a_model_with_no_system_role_reads_it_in_the_first_message(caller, refusal):
    await caller.chat(refusal, messages=messages("su"))
    assert caller.sent.messages == [{"role": "user", "content": "Line 0.\n\nLine 1."}]
    assert caller.meter.adjusted == {"system": "user"}


@claude
async def test_claudes_cache_is_marked_where_the_next_turn_will_find_it(caller, model):
    await caller.chat(model=model, messages=messages("suauauau"))
    assert marked(caller.sent) == ["Line 0.", "Line 4.", "Line 6."]
    await caller.chat(model=model, messages=messages("suauauauau"))
    assert marked(caller.sent) == ["Line 0.", "Line 6.", "Line 8."]


@claude
async def test_refused_cache_marks_are_left_out(caller, model):
    await caller.chat(Fail(400, "0.cache_control: Extra inputs are not permitted"), model=model)
    assert marked(caller.scripted.requests[0]) == ["You are Wren."]
    assert "cache_control" not in json.dumps(caller.sent.body)
    assert caller.meter.adjusted == {"cache_control": None}


@pytest.mark.parametrize("kind", ["openai"])
async def test_a_prefill_that_opens_a_thought_is_continued_as_one(caller):
    caller.scripted.strict_roles = False
    given = (*messages("u"), ChatMessage("assistant", "<think>\nFirst,"))
    text, _ = await caller.chat(Reply(" she lies. </think> Halt."), messages=given)
    assert (caller.thoughts, text) == (" she lies. ", "Halt.")
