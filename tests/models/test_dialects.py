"""What is particular to each kind of server."""

import json

import pytest

from canonry_domain.context.chat import ChatMessage, Samplers, Usage
from canonry_models.calls import ChatRequest, Finish, Server
from canonry_models.negotiation import body_of
from tests.support.model_dialects import Anthropic, Gemini, Ollama, OpenAI
from tests.support.model_server import Fail, Raw, Reply

openai = pytest.mark.parametrize("kind", ["openai"])
ollama = pytest.mark.parametrize("kind", ["ollama"])
anthropic = pytest.mark.parametrize("kind", ["anthropic"])
gemini = pytest.mark.parametrize("kind", ["gemini"])

SHARED = {
    "temperature": 0,
    "top_p": 0.9,
    "top_k": 40,
    "min_p": 0.05,
    "frequency_penalty": 0.1,
    "presence_penalty": 0.2,
    "stop": ["\nYou:"],
    "seed": 0,
}
HALT = OpenAI.piece("Halt.")
DONE = "data: [DONE]\n\n"
STOP = OpenAI.choice({}, "stop")


def settings(caller):
    return {k: v for k, v in caller.sent.body.items() if k not in ("model", "messages", "stream")}


@ollama
async def test_ollama_is_always_told_the_context_size_and_not_to_truncate(caller):
    await caller.chat()
    assert settings(caller) == {"truncate": False, "options": {"num_ctx": 4096, "num_predict": 200}}


@ollama
async def test_ollama_gets_the_samplers_as_options(caller):
    await caller.chat(samplers=Samplers(repetition_penalty=1.1, **SHARED))
    sizes = {"num_ctx": 4096, "num_predict": 200}
    assert caller.sent.body["options"] == {"repeat_penalty": 1.1, **SHARED, **sizes}


@ollama
async def test_ollama_may_leave_out_the_last_line_break_and_the_counts(caller):
    script = Raw(Ollama.piece("Halt.") + '{"done": true}', Ollama.content_type)
    assert await caller.chat(script) == ("Halt.", Finish("complete", None))


@ollama
async def test_a_line_that_stops_halfway_is_a_cut_reply(caller):
    script = Raw(Ollama.piece("Halt.") + '{"message": {"con', Ollama.content_type)
    assert (await caller.failure(script)).code == "reply_cut"


@openai
async def test_openai_gets_only_the_samplers_that_were_set(caller):
    await caller.chat()
    plain = settings(caller)
    assert plain == {"max_tokens": 200, "stream_options": {"include_usage": True}}
    await caller.chat(samplers=Samplers(repetition_penalty=1.1, **SHARED))
    assert settings(caller) == {"repetition_penalty": 1.1, "repeat_penalty": 1.1, **SHARED, **plain}


@openai
async def test_a_model_that_wants_max_completion_tokens_is_refused_only_once(caller):
    refusal = Fail(400, "'max_tokens' is not supported here. Use 'max_completion_tokens' instead.")
    assert (await caller.chat(refusal, "Halt."))[0] == "Halt."
    assert caller.meter.adjusted == {"max_tokens": "max_completion_tokens"}
    await caller.chat(adjusted=caller.meter.adjusted)
    await caller.chat(model="older")
    limits = [{k: v for k, v in r.body.items() if "max" in k} for r in caller.scripted.requests]
    old, new = {"max_tokens": 200}, {"max_completion_tokens": 200}
    assert limits == [old, new, new, old]


@openai
async def test_a_server_that_refuses_stream_options_is_asked_without(caller):
    refusal = Fail(422, {"detail": [{"loc": ["body", "stream_options"], "msg": "Not permitted"}]})
    assert (await caller.chat(refusal, "Halt."))[0] == "Halt."
    assert settings(caller) == {"max_tokens": 200}


@openai
async def test_a_refusal_that_renaming_does_not_cure_is_reported_and_not_remembered(caller):
    refusal = Fail(400, "max_completion_tokens is too large.")
    assert "too large" in (await caller.failure(refusal, refusal)).detail
    assert caller.meter.adjusted == {}
    await caller.chat()
    assert "max_tokens" in caller.sent.body


@openai
async def test_a_validation_error_does_not_repeat_the_story(caller):
    error = {"loc": ["body", "seed"], "msg": "Not permitted", "input": "Who goes there?"}
    failure = await caller.failure(Fail(422, {"detail": [error]}))
    assert "seed" in failure.detail
    assert "Who goes there?" not in failure.detail


@openai
@pytest.mark.parametrize(
    "body",
    [
        HALT + DONE,
        HALT + STOP,
        HALT + STOP + "data: goodbye\n\n",
        OpenAI.choice({"content": "Halt."}, "eos") + DONE,
        (HALT + STOP + DONE).replace("\n", "\r\n"),
        (HALT + STOP + DONE).replace("\n", "\r"),
        (HALT + STOP + DONE).replace("data: ", "data:"),
        HALT.replace('"delta"', '\ndata: "delta"') + DONE,
        'data: {"sources": []}\n\nevent: ping\ndata: hello\n\n' + HALT + DONE,
        'data: {"choices": [], "error": null, "usage": {}}\n\n' + HALT + DONE,
        OpenAI.choice({"reasoning": "Hm.", "content": None}) + HALT + DONE,
    ],
)
async def test_every_form_of_event_stream_gives_the_same_reply(caller, body):
    caller.scripted.split_bytes = 1
    assert await caller.chat(Raw(body)) == ("Halt.", Finish("complete", None))


@openai
async def test_an_event_whose_text_cannot_be_read_is_not_skipped_in_silence(caller):
    failure = await caller.failure(Raw(HALT + OpenAI.choice({"content": ["More"]}) + DONE))
    assert failure.code == "model_error"


@openai
async def test_a_server_that_does_not_stream_still_gives_its_reply(caller):
    whole = {
        "choices": [{"message": {"role": "assistant", "content": "Halt."}}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 2},
    }
    script = Raw(json.dumps(whole, indent=2), "application/json")
    assert await caller.chat(script) == ("Halt.", Finish("complete", Usage(9, 2)))


@openai
@pytest.mark.parametrize(
    ("in_usage", "beside"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 7}}, {}),
        ({"prompt_cache_hit_tokens": 7, "prompt_tokens_details": None}, {}),
        ({}, {"timings": {"cache_n": 7, "prompt_n": 2}}),
    ],
)
async def test_cached_tokens_are_read_under_each_servers_name(caller, in_usage, beside):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, **in_usage}
    counts = OpenAI.event({"choices": [], "usage": usage, **beside})
    assert (await caller.chat(Raw(HALT + counts + DONE)))[1].usage == Usage(9, 2, 7)


@openai
@pytest.mark.parametrize(
    ("told", "usage"),
    [
        (
            {"cost": 0.25, "prompt_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 3}},
            Usage(9, 2, 4, 3, 0.25),
        ),
        ({"total_tokens": 41}, Usage(9, 32)),
        ({"cost": {"total_cost": 1}}, Usage(9, 2)),
        ({"cost": float("nan")}, Usage(9, 2)),
    ],
)
async def test_cost_and_reasoning_are_counted_where_the_server_tells_them(caller, told, usage):
    counts = OpenAI.event({"usage": {"prompt_tokens": 9, "completion_tokens": 2, **told}})
    assert (await caller.chat(Raw(HALT + counts + DONE)))[1].usage == usage


@anthropic
async def test_anthropic_gets_the_samplers_that_it_has(caller):
    given = Samplers(**SHARED | {"stop": ["\n", "\nYou:"]})
    await caller.chat(samplers=given, extras={"typical_p": 0.9})
    taken = {"temperature": 0, "top_p": 0.9, "top_k": 40, "stop_sequences": ["\nYou:"]}
    assert settings(caller) == {"system": caller.sent.body["system"], "max_tokens": 200, **taken}


@gemini
async def test_gemini_gets_the_samplers_that_it_has(caller):
    await caller.chat(samplers=Samplers(**SHARED | {"seed": 2**31 + 7}), extras={"typical_p": 0.9})
    assert caller.sent.body["generationConfig"] == {
        "maxOutputTokens": 200,
        "temperature": 0,
        "topP": 0.9,
        "topK": 40,
        "frequencyPenalty": 0.1,
        "presencePenalty": 0.2,
        "stopSequences": ["\nYou:"],
        "seed": 7,
        "thinkingConfig": {"includeThoughts": True},
    }


@pytest.mark.parametrize("kind", ["openai", "ollama"])
async def test_extras_are_sent_as_they_are(caller):
    await caller.chat(extras={"logit_bias": {"7": -100}})
    assert caller.sent.body.get("options", caller.sent.body)["logit_bias"] == {"7": -100}


@pytest.mark.parametrize(
    ("kind", "model", "switch"),
    [
        ("openai", "m", '"reasoning_effort": "none"'),
        ("openai", "m", '"chat_template_kwargs": {"enable_thinking": false'),
        ("openai", "m", '"venice_parameters": {"disable_thinking": true}'),
        ("ollama", "m", '"think": false'),
        ("ollama", "gpt-oss:20b", '"think": "low"'),
        ("anthropic", "m", '"thinking": {"type": "disabled"}'),
        ("gemini", "m", '"thinkingConfig": {"thinkingBudget": 0}'),
    ],
)
async def test_thinking_off_sends_each_servers_switch(caller, model, switch):
    await caller.chat(model=model)
    assert switch.partition(":")[2] not in json.dumps(caller.sent.body).replace(
        '"truncate": false', ""
    )
    await caller.chat(model=model, thinking=False)
    assert switch in json.dumps(caller.sent.body)


@pytest.mark.parametrize(
    ("host", "own"),
    [
        ("api.openai.com", None),
        ("api.venice.ai", {"include_venice_system_prompt": False, "disable_thinking": True}),
    ],
)
def test_a_provider_at_its_own_address_gets_no_switch_of_anothers(host, own):
    request = ChatRequest("m", (ChatMessage("user", "Hello."),), 4096, 200, thinking=False)
    body = body_of(Server("openai", f"https://{host}/v1"), request)
    assert (body["reasoning_effort"], body.get("venice_parameters")) == ("none", own)
    assert "chat_template_kwargs" not in body


@pytest.mark.parametrize(("kind", "ending"), [("anthropic", "/v1"), ("gemini", "/v1beta")])
async def test_the_version_may_be_a_part_of_the_address(caller, ending):
    caller.url += ending
    assert (await caller.chat("Halt."))[0] == "Halt."
    assert [model.id for model in await caller.models()] == ["test-model"]


@anthropic
async def test_anthropics_counts_are_put_together_and_include_the_cache(caller):
    counts = {"input_tokens": 5, "cache_read_input_tokens": 90, "cache_creation_input_tokens": 20}
    events = [
        {"type": "message_start", "message": {"usage": counts | {"output_tokens": 1}}},
        {"type": "content_block_delta", "delta": {"type": "signature_delta", "signature": "x"}},
        {"type": "content_block_start", "content_block": {"type": "text", "text": "Halt."}},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "stop_sequence"},
            "usage": {"input_tokens": None, "output_tokens": 7},
        },
    ]
    script = Raw("".join(map(Anthropic.event, events)))
    assert await caller.chat(script) == ("Halt.", Finish("complete", Usage(115, 7, 90, 20)))


@gemini
async def test_geminis_reply_tokens_include_its_thoughts(caller):
    _, finish = await caller.chat(Reply("Halt.", thoughtsTokenCount=30, cachedContentTokenCount=4))
    assert (finish.usage.reply_tokens, finish.usage.cached_tokens) == (31, 4)


@gemini
@pytest.mark.parametrize(
    ("event", "code", "named"),
    [
        ({"promptFeedback": {"blockReason": "JAILBREAK"}}, "moderated", "JAILBREAK"),
        ({"candidates": [{"finishReason": "MALFORMED_RESPONSE"}]}, "error_in_reply", "MALFORMED"),
    ],
)
async def test_geminis_reason_for_giving_no_reply_is_named(caller, event, code, named):
    failure = await caller.failure(Raw(Gemini.event(event)))
    assert failure.code == code
    assert named in failure.detail


@gemini
async def test_a_models_name_cannot_change_geminis_path(caller):
    await caller.chat(model="models/a/../b?c")
    assert caller.sent.model == "a/../b?c"
