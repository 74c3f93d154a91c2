"""A call is made again only where that is safe, and no sooner than the server asks."""

import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.support.model_dialects import Anthropic, Gemini, OpenAI
from tests.support.model_server import Fail, Raw, Reply

openai = pytest.mark.parametrize("kind", ["openai"])

OVERLOADED = Anthropic.event(Anthropic.error("Overloaded", "overloaded_error"))


def gemini_wait(delay):
    said = "You exceeded your current quota, please check your plan and billing details."
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
    return Fail(429, Gemini.error(said, "RESOURCE_EXHAUSTED", details=details))


async def test_a_passing_failure_costs_the_caller_nothing(caller):
    for status in (408, 409, 429, 500, 529):
        assert (await caller.chat(Fail(status), Fail(status), "Halt."))[0] == "Halt."


@pytest.mark.parametrize(
    ("kind", "error"),
    [
        ("anthropic", OVERLOADED),
        ("openai", OpenAI.event({"error": {"code": 502, "message": "Provider went away"}})),
        ("gemini", Gemini.event(Gemini.error("Busy.", "UNAVAILABLE", code=503))),
    ],
    ids=["anthropic", "openai", "gemini"],
)
async def test_an_overload_inside_the_stream_is_retried_only_before_the_first_piece(caller, error):
    assert (await caller.chat(Raw(error), "Halt."))[0] == "Halt."
    dialect = caller.sent.dialect
    for shown in (dialect.piece("Half "), dialect.thought("Hm.")):
        before = caller.calls
        await caller.failure(Raw(shown + error))
        assert (len(caller.heard), caller.calls) == (1, before + 1)


@pytest.mark.parametrize(
    ("kind", "script"),
    [
        ("openai", Fail(429, headers={"retry-after-ms": "150", "Retry-After": "60"})),
        ("anthropic", Fail(529, headers={"Retry-After": "0.15"})),
        ("gemini", gemini_wait("0.15s")),
    ],
)
async def test_a_short_wait_is_sat_out(caller, script):
    await caller.chat(script, "Halt.")
    first, second = caller.scripted.requests
    assert second.at - first.at >= 0.15


@pytest.mark.parametrize(
    ("kind", "script", "seconds", "advice"),
    [
        ("ollama", Fail(429, headers={"Retry-After": "41"}), 41, "41 s"),
        ("anthropic", Fail(429, headers={"Retry-After": "600"}), 600, "10 minutes"),
        ("gemini", gemini_wait("36000.5s"), 36000.5, "11 hours"),
    ],
)
async def test_a_long_wait_fails_at_once_and_is_told(caller, script, seconds, advice):
    failure = await caller.failure(script)
    assert (failure.code, failure.retry_after, caller.calls) == ("rate_limited", seconds, 1)
    assert f"a wait of {advice}." in failure.detail


@openai
async def test_a_wait_may_be_given_as_a_date(caller):
    until = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    failure = await caller.failure(Fail(503, headers={"Retry-After": until}))
    assert failure.retry_after == pytest.approx(3600, abs=30)


@openai
async def test_a_wait_that_is_past_or_makes_no_sense_is_not_kept(caller):
    for asked in ("Sun, 06 Nov 1994 08:49:37 GMT", "soon", "-5", "nan", "inf"):
        assert (await caller.chat(Fail(429, headers={"Retry-After": asked}), "Halt."))[0] == "Halt."


@openai
async def test_a_call_can_be_stopped_while_it_waits(caller):
    script = Fail(429, headers={"Retry-After": "15"})
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(caller.chat(script, Reply("Halt.")), 0.2)
    assert caller.calls <= 1
