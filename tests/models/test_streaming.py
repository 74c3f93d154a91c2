"""The contract that every dialect keeps when a call goes well."""

import asyncio

import pytest

from canonry_domain.context.chat import Usage
from canonry_models.calls import Finish, ModelInfo
from tests.support.model_server import Hold, KeepAlive, Reply, Thought

AWKWARD = ["灯台 ", "🕯️", "\n\ndata: [DONE]\n\n", "a\u2028b\u0085c\r", ' {"error": "no"}', " "]


@pytest.mark.parametrize("split_bytes", [None, 1, 2, 3, 7, 64])
async def test_text_arrives_intact_wherever_the_bytes_are_split(caller, split_bytes):
    caller.scripted.split_bytes = split_bytes
    await caller.chat(Reply(KeepAlive(), *AWKWARD, KeepAlive()))
    usage = Usage(len(caller.sent.text) // 4, len(AWKWARD))
    assert caller.heard == [*AWKWARD, Finish("complete", usage)]


async def test_the_server_gets_the_model_and_the_messages_as_given(caller):
    await caller.chat()
    assert caller.sent.model == "test-model"
    assert caller.sent.messages == [
        {"role": "system", "content": "You are Wren."},
        {"role": "user", "content": "Who goes there?"},
    ]


async def test_a_piece_is_given_before_the_reply_is_done(caller):
    hold = Hold()
    async with caller.stream(Reply("Halt. ", hold, "Who?")) as stream:
        assert await anext(stream) == "Halt. "
        hold.release()
        assert await anext(stream) == "Who?"


async def test_text_is_cleaned_of_what_postgres_refuses(caller):
    text, _ = await caller.chat(Reply("a\0b", "\0", "\ud83d!"))
    assert text == "ab\ufffd!"


async def test_reasoning_stays_out_of_the_reply(caller):
    caller.scripted.split_bytes = 1
    text, _ = await caller.chat(Reply(Thought("She "), Thought("lies.\0"), "Welcome."))
    assert (caller.thoughts, text) == ("She lies.", "Welcome.")


async def test_reasoning_in_tags_stays_out_of_the_reply(caller):
    caller.scripted.split_bytes = 1
    text, _ = await caller.chat(Reply("<th", "ink>She lies.</", "think>\n\nWelcome."))
    assert (caller.thoughts, text) == ("She lies.", "Welcome.")


async def test_a_reply_that_ran_out_of_tokens_says_so(caller):
    text, finish = await caller.chat(Reply("Once upon", finish="length"))
    assert (text, finish.reason) == ("Once upon", "length")


async def test_closing_the_stream_hangs_up_on_the_server(caller):
    async with caller.stream(Reply("Halt. ", Hold())) as stream:
        await anext(stream)
    assert caller.sent.disconnected.wait()  # Blocks the loop, so no later clean-up can do it.


@pytest.mark.parametrize("before", [(), ("Halt. ",)])
async def test_cancelling_the_call_hangs_up_on_the_server(caller, before):
    hold = Hold()
    call = asyncio.create_task(caller.chat(Reply(*before, hold)))
    await hold.reached
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert caller.sent.disconnected.wait()


async def test_a_held_call_does_not_delay_another(caller):
    hold = Hold()
    async with caller.stream(Reply("First", hold)) as first:
        await anext(first)
        assert (await caller.chat("Second"))[0] == "Second"


async def test_a_key_is_sent_only_when_there_is_one(caller):
    header, value = {
        "anthropic": ("x-api-key", "sk-lantern"),
        "gemini": ("x-goog-api-key", "sk-lantern"),
    }.get(caller.kind, ("authorization", "Bearer sk-lantern"))
    await caller.chat()
    assert header not in caller.sent.headers
    caller.key = "sk-lantern"
    await caller.chat()
    assert caller.sent.headers[header] == value
    assert "sk-lantern" not in caller.sent.path


async def test_a_proxy_in_the_environment_is_not_used_for_this_machine(caller, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", caller.scripted.url)
    await caller.chat()
    assert caller.sent.path.startswith("/")  # A proxy is sent the whole address.


async def test_models_are_listed_in_order_once_each(caller):
    caller.scripted.models = ["zephyr", "aya\0", "zephyr"]
    models = await caller.client.list_models(caller.server)
    assert models == [ModelInfo("aya", None), ModelInfo("zephyr", None)]
