"""The contract that every dialect keeps when a call goes wrong."""

import asyncio
import re
import traceback
from pathlib import Path
from typing import get_args

import pytest

from canonry_models.failures import Code, ModelFailure
from tests.support.model_server import (
    TRIES,
    Cut,
    Error,
    Fail,
    Hold,
    KeepAlive,
    ModelServer,
    Raw,
    Reply,
    Thought,
)

PAGE = "<!doctype html>\n<html><body>Sign in</body></html>"
KEY = "sk-lantern-0123456789"
OVERFLOWS = [
    "the input length exceeds the context length",
    "request (5012 tokens) exceeds the available context size (4096 tokens), try increasing it",
    "This model's maximum context length is 4096 tokens. However, you requested 5012 tokens.",
    "Trying to keep the first 5012 tokens when context the overflows.",
    "prompt is too long: 5012 tokens > 4096 maximum",
    {"error": {"message": "Shorten it.", "code": "context_length_exceeded"}},
    {"object": "error", "message": "The prompt is longer than the maximum model length of 4096."},
]
CASES = [
    *[("context_overflow", False, Fail(400, body)) for body in OVERFLOWS],
    ("context_overflow", False, Fail(500, OVERFLOWS[1])),
    ("context_overflow", False, Reply(Error(OVERFLOWS[0]))),
    ("wrong_key", True, Fail(403, "This key may not use this model.")),
    ("wrong_key", True, Fail(400, "API key not valid. Please pass a valid API key.")),
    ("no_such_model", True, Fail(400, "wren-7b is not a valid model ID")),
    ("rate_limited", True, Fail(429, "Slow down.")),
    ("no_credit", True, Fail(402, "Insufficient credits.")),
    ("no_credit", True, Fail(429, {"error": {"message": "Pay.", "code": "insufficient_quota"}})),
    ("no_credit", True, Fail(400, "Your credit balance is too low to access the Anthropic API.")),
    ("model_unreachable", True, Fail(529, "Overloaded")),
    ("model_unreachable", True, Fail(503, "Loading model")),
    ("model_unreachable", True, Raw(PAGE, "text/html", 502)),
    ("model_timeout", True, Raw(PAGE, "text/html", 504)),
    ("wrong_address", True, Raw(PAGE, "text/html")),
    ("wrong_address", True, Raw(PAGE, "text/html", 405)),
    ("wrong_address", True, Raw('{"status": "ok"}', "application/json")),
    ("wrong_address", True, Raw("[1, 2]", "application/json")),
    ("wrong_address", True, Raw("[" * 100_000, "application/json")),
    ("wrong_address", True, Raw(b"\xff\x00\xfe", "application/octet-stream")),
    ("wrong_address", True, Fail(200, "Unexpected endpoint or method. (POST /chat/completions)")),
    ("reply_cut", False, Reply("Half ", Cut())),
    ("reply_cut", False, Reply("Half ", Cut(politely=True))),
    ("reply_cut", False, Reply(Cut())),
    ("empty_reply", False, Reply()),
    ("empty_reply", False, Reply(" ", "\n", "\0")),
    ("model_error", False, Fail(500)),
    ("model_error", False, Fail(404, "No endpoints found matching your data policy.")),
    ("error_in_reply", False, Fail(200, "The GPU fell over.")),
    ("moderated", False, Fail(403, "Your input was flagged by moderation.")),
    ("model_error", False, Fail(400, "Unsupported parameter: 'top_k' for this model.")),
    ("model_error", False, Raw("", "text/plain", 500)),
    ("error_in_reply", False, Reply("Half ", Error("The GPU fell over."))),
    ("thought_too_long", False, Reply(finish="length")),
    ("thought_too_long", False, Reply("<think>Hm", finish="length")),
    ("empty_reply", False, Reply(Thought("Hm."))),
]


@pytest.mark.parametrize(("code", "outage", "script"), CASES)
async def test_each_failure_has_its_code(caller, code, outage, script):
    caller.scripted.split_bytes = 50
    failure = await caller.failure(*[script] * TRIES)
    assert (failure.code, failure.outage) == (code, outage)
    assert failure.timed_out == (code == "model_timeout")
    status = getattr(script, "status", 200)
    passing = (status == 429 or status >= 500) and code not in ("no_credit", "context_overflow")
    assert caller.calls == (TRIES if passing else 1)


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
@pytest.mark.parametrize("before", [(), ("Half ",)])
async def test_a_reply_that_a_filter_stops_is_moderated(caller, before):
    failure = await caller.failure(Reply(*before, finish="content_filter"))
    assert (failure.code, failure.outage, caller.calls) == ("moderated", False, 1)


@pytest.mark.parametrize("kind", ["openai"])
async def test_an_overflow_gives_the_sizes_that_the_server_names(caller):
    most = "This model's maximum context length is 4096 tokens. However,"
    for said, sizes in {
        OVERFLOWS[0]: (None, None),
        OVERFLOWS[1]: (5012, 4096),
        OVERFLOWS[4]: (5012, 4096),
        f"{most} your messages resulted in 5012 tokens.": (5012, 4096),
        f"{most} you requested 5212 tokens (5012 in the messages, 200 in the": (5012, 4096),
        f"{most} you requested about 5212 tokens (5,012 of text input, 200 in": (5012, 4096),
        f"{most} your request has 5012 input tokens.": (5012, 4096),
        f"{OVERFLOWS[3]} The model is loaded with context length of only 4096 tokens": (5012, 4096),
        "input length and `max_tokens` exceed context limit: 5012 + 200 > 4096": (5012, 4096),
        "The input token count (5012) exceeds the maximum number of tokens allowed (4096).": (
            5012,
            4096,
        ),
    }.items():
        failure = await caller.failure(Fail(400, said))
        assert (failure.prompt_tokens, failure.context_tokens) == sizes, said
    told = {"type": "exceed_context_size_error", "n_prompt_tokens": 5012, "n_ctx": 4096}
    failure = await caller.failure(Fail(400, {"error": {"message": "too long"} | told}))
    assert (failure.prompt_tokens, failure.context_tokens) == (5012, 4096)


def test_the_manual_lists_every_code():
    manual = (Path(__file__).parents[2] / "docs/model-servers.md").read_text(encoding="utf-8")
    table = manual.partition("## Failures")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| `(\w+)`", table, re.MULTILINE)) == set(get_args(Code))


async def test_a_server_that_is_down_is_an_outage_until_it_is_back(caller):
    caller.scripted.go_down()
    failure = await caller.failure()
    assert (failure.code, failure.outage, failure.timed_out) == ("model_unreachable", True, False)
    assert caller.url in failure.detail
    assert "container" in failure.detail
    caller.scripted.come_back()
    assert (await caller.chat("Back."))[0] == "Back."


async def test_a_server_that_dies_mid_reply_has_cut_it(caller):
    async with caller.stream(Reply("Half ", Hold())) as stream:
        assert await anext(stream) == "Half "
        caller.scripted.go_down()
        with pytest.raises(ModelFailure) as caught:
            await anext(stream)
    assert caught.value.code == "reply_cut"


@pytest.mark.parametrize(("key", "advice"), [(None, "none is set"), (KEY, "refused the API key")])
async def test_a_missing_key_and_a_wrong_one_are_told_apart(caller, key, advice):
    caller.scripted.api_key, caller.key = "sk-other", key
    failure = await caller.failure()
    assert (failure.code, failure.outage) == ("wrong_key", True)
    assert advice in failure.detail


async def test_an_unknown_model_is_named(caller):
    caller.scripted.models = ["aya"]
    failure = await caller.failure(model="wren:7b")
    assert (failure.code, failure.outage) == ("no_such_model", True)
    assert "wren:7b" in failure.detail


@pytest.mark.parametrize("kind", ["openai", "ollama"])
async def test_an_address_with_the_wrong_ending_gets_advice_about_v1(caller):
    caller.url = caller.scripted.url + ("" if caller.kind == "openai" else "/v1")
    failure = await caller.failure()
    assert failure.code == "wrong_address"
    assert "/v1" in failure.detail.rpartition("address.")[2]


async def test_a_reply_spent_on_thinking_points_at_the_reply_limit(caller):
    failure = await caller.failure(Reply(Thought("Hm."), finish="length"))
    assert failure.code == "thought_too_long"
    assert "Raise the route's reply_tokens" in failure.detail


async def test_keep_alives_do_not_put_off_the_limit_on_the_first_word(caller):
    caller.limit(first_word_seconds=0.3)
    failure = await caller.failure(Reply(Hold(repeat=KeepAlive())))
    assert (failure.code, failure.outage, failure.timed_out) == ("model_timeout", True, True)
    assert "0.3 (CANONRY_MAX_FIRST_WORD_SECONDS)" in failure.detail


@pytest.mark.parametrize("start", ["Half ", Thought("Hm.")])
async def test_keep_alives_do_not_put_off_the_limit_on_silence(caller, start):
    caller.limit(silence_seconds=0.1)
    failure = await caller.failure(Reply(start, Hold(repeat=KeepAlive())))
    assert (failure.code, failure.outage, failure.timed_out) == ("model_silent", True, True)
    assert "0.1 (CANONRY_MAX_SILENCE_SECONDS)" in failure.detail
    assert caller.sent.disconnected.wait()


@pytest.mark.parametrize("kind", ["openai", "ollama"])
async def test_a_model_that_keeps_thinking_outlasts_both_limits(caller):
    caller.limit(first_word_seconds=1.5, silence_seconds=1.5)
    hold = Hold(repeat=Thought("Hm."))
    asyncio.get_running_loop().call_later(2, hold.release)
    assert (await caller.chat(Reply(hold, "Yes.")))[0] == "Yes."


async def test_the_servers_message_is_quoted_as_one_short_clean_line(caller):
    script = Fail(500, "Out of\0 memory\n\x1b[2J\ud800 " + "x" * 50_000)
    failure = await caller.failure(*[script] * TRIES)
    assert "Out of memory" in failure.detail
    assert failure.detail.isprintable()
    assert len(failure.detail) < 600


@pytest.mark.parametrize(
    "script",
    [
        *[Fail(status, f"Bad: {KEY}") for status in (400, 401, 403, 404, 429, 500, 503, 504)],
        Fail(500, "x" * 270 + KEY),
        Fail(500, f"{KEY[:5]}\0{KEY[5:]}"),
        Reply("Half ", Error(f"Bad: {KEY}")),
        Raw(f"Authorization: Bearer {KEY}", "text/plain", 500),
        Raw("", status=307, headers={"Location": f"/sign-in/{KEY}"}),
    ],
)
async def test_a_key_that_the_server_echoes_reaches_no_error_or_log(caller, script, caplog):
    caplog.set_level("INFO")
    caller.key = KEY
    failure = await caller.failure(*[script] * TRIES)
    assert KEY[:10] not in "".join(traceback.format_exception(failure)) + caplog.text


@pytest.mark.parametrize("key", ["sk-one\r\nX-Other: two", "sk-ключ"])
async def test_a_key_that_no_header_can_hold_is_never_sent(caller, key):
    caller.key = key
    assert (await caller.failure()).code == "wrong_key"
    assert caller.scripted.requests == []


async def test_a_redirect_is_reported_and_not_followed(caller):
    caller.key = KEY
    with ModelServer() as other:
        failure = await caller.failure(Raw("", status=307, headers={"Location": other.url}))
        assert other.requests == []
    assert failure.code == "wrong_address"
    assert other.url in failure.detail


@pytest.mark.parametrize(
    ("code", "script"),
    [
        ("wrong_key", Fail(401)),
        ("wrong_address", Fail(404, "Not Found")),
        ("wrong_address", Raw(PAGE, "text/html")),
        ("wrong_address", Raw('{"status": "ok"}', "application/json")),
        ("error_in_reply", Fail(200, "The GPU fell over.")),
    ],
)
async def test_listing_models_fails_with_the_same_codes(caller, code, script):
    caller.scripted.listings.append(script)
    with pytest.raises(ModelFailure) as caught:
        await caller.client.list_models(caller.server)
    assert caught.value.code == code


async def test_listing_models_does_not_wait_for_ever(caller):
    caller.limit(first_word_seconds=0.2)
    caller.scripted.listings.append(Reply(Hold()))
    with pytest.raises(ModelFailure) as caught:
        await caller.client.list_models(caller.server)
    assert caught.value.code == "model_unreachable"
