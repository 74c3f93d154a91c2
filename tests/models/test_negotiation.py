"""A field that a server refuses is given up once, and nothing else is."""

import json

import pytest

from canonry_domain.context.chat import ChatMessage, Samplers
from tests.support.model_server import Error, Fail, Reply

openai = pytest.mark.parametrize("kind", ["openai"])

STORY = "You must stop, for the seed is invalid."
REQUEST = {
    "messages": (ChatMessage("user", STORY),),
    "samplers": Samplers(
        temperature=1.5, top_p=0.9, top_k=40, presence_penalty=1, stop=tuple("abcdef"), seed=7
    ),
    "extras": {"typical_p": 0.9},
    "thinking": False,
}
RAW = json.dumps({"error": {"message": "top_k: Extra inputs are not permitted"}})


async def test_a_refused_sampler_is_dropped_reported_and_not_sent_again(caller):
    caller.scripted.refused_fields = {"top_k", "topK"}
    samplers = Samplers(temperature=0.7, top_k=40)
    assert (await caller.chat("Halt.", samplers=samplers))[0] == "Halt."
    assert (caller.meter.adjusted, caller.calls) == ({"top_k": None}, 2)
    await caller.chat(samplers=samplers, adjusted=caller.meter.adjusted)
    assert (caller.meter.adjusted, caller.calls) == ({}, 3)
    assert "temperature" in caller.sent.fields


@openai
async def test_a_server_that_knows_only_openais_fields_costs_one_call_for_each_other(caller):
    others = {"top_k", "typical_p", "reasoning_effort", "chat_template_kwargs", "venice_parameters"}
    caller.scripted.refused_fields = others
    await caller.chat(**REQUEST)
    assert (caller.meter.adjusted, caller.calls) == (dict.fromkeys(others), len(others) + 1)


@pytest.mark.parametrize(
    ("kind", "refusal", "name", "way", "sent"),
    [
        ("openai", "Unrecognized request argument supplied: typical_p", "typical_p", None, ""),
        ("openai", "Unknown field top_k. Supported fields: temperature, seed", "top_k", None, ""),
        ("openai", "Unsupported parameter: 'stop' is not supported.", "stop", None, ""),
        (
            "openai",
            "Invalid 'stop': array too long. Expected an array with maximum length 4.",
            "stop",
            "the first 4 stops",
            '"stop": ["a", "b", "c", "d"]',
        ),
        (
            "openai",
            "Reasoning is mandatory for this endpoint and cannot be disabled.",
            "reasoning_effort",
            "minimal effort",
            '"reasoning_effort": "minimal"',
        ),
        (
            "openai",
            {"error": {"message": "Provider returned error", "metadata": {"raw": RAW}}},
            "top_k",
            None,
            "",
        ),
        (
            "openai",
            {
                "error": "Invalid request parameters",
                "issues": [{"path": [], "message": "Unrecognized key(s) in object: 'typical_p'"}],
            },
            "typical_p",
            None,
            "",
        ),
        (
            "openai",
            "[{'loc': ('body', 'seed'), 'msg': 'Extra inputs', 'input': {'temperature': 1.5}}]",
            "seed",
            None,
            "",
        ),
        ("ollama", '"test-model" does not support thinking', "think", None, ""),
        (
            "anthropic",
            "`temperature` and `top_p` cannot both be specified for this model.",
            "top_p",
            None,
            '"temperature": 1.5',
        ),
        (
            "anthropic",
            "temperature: range: 0..1",
            "temperature",
            "temperature up to 1",
            '"temperature": 1,',
        ),
        (
            "anthropic",
            '"thinking.type.disabled" is not supported for this model.',
            "thinking",
            "low effort",
            '"effort": "low"',
        ),
        (
            "anthropic",
            "`top_p` may only be set to 0.95 or above when thinking is enabled.",
            "top_p",
            None,
            '"type": "disabled"',
        ),
        ("gemini", "Penalty is not enabled for models/test-model", "presence_penalty", None, ""),
        ("gemini", "* generation_config.top_k: must be below 41", "top_k", None, ""),
        (
            "gemini",
            "Budget 0 is invalid. This model only works in thinking mode.",
            "thinking_budget",
            "minimal thinking_level",
            '{"thinkingLevel": "MINIMAL"}',
        ),
    ],
)
async def test_a_refusal_in_a_servers_own_words_changes_one_setting(
    caller, refusal, name, way, sent
):
    await caller.chat(Fail(400, refusal), **REQUEST)
    assert caller.meter.adjusted == {name: way}
    assert caller.sent.body != caller.scripted.requests[0].body
    assert sent in json.dumps(caller.sent.body)


@openai
async def test_a_refusal_under_status_200_counts_too(caller):
    await caller.chat(Reply(Error("top_k is not supported")), **REQUEST)
    assert caller.meter.adjusted == {"top_k": None}


@pytest.mark.parametrize("kind", ["anthropic"])
async def test_a_capped_temperature_leaves_lower_ones_alone_until_they_are_refused(caller):
    asked = {
        "samplers": Samplers(temperature=0.2),
        "adjusted": {"temperature": "temperature up to 1"},
    }
    await caller.chat(Fail(400, "`temperature` is deprecated for this model."), **asked)
    assert [each.body.get("temperature") for each in caller.scripted.requests] == [0.2, None]
    assert caller.meter.adjusted == {"temperature": None}


@openai
@pytest.mark.parametrize(
    "script",
    [
        Fail(400, 'Invalid request: {"top_k": 40, "stop": ["a"], "reasoning_effort": "none"}'),
        Fail(400, "Invalid request: {'temperature': 1.5, 'seed': 7}"),
        Fail(400, "Invalid request: top_k=40, seed=7"),
        Fail(400, f"Cannot read this text: {STORY}"),
        Fail(400, "Generation had to stop."),
        Fail(400, "The model wren-thinking-7b is unavailable in your region."),
        Fail(500, "The worker failed to stop.", {"x-should-retry": "false"}),
    ],
)
async def test_an_error_that_only_repeats_a_name_drops_nothing(caller, script):
    assert (await caller.failure(script, **REQUEST)).code == "model_error"
    assert caller.calls == 1


async def test_a_server_that_refuses_whatever_it_is_sent_is_not_asked_for_ever(caller):
    refusal = Fail(400, "Invalid temperature, top_k, stop or thinking.")
    assert (await caller.failure(*[refusal] * 20, **REQUEST)).code == "model_error"
    assert caller.meter.adjusted == {}
