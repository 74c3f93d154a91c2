import json
from typing import Annotated, Literal

import msgspec
import pytest
from msgspec import Meta, Struct

from canonry_models.failures import ModelFailure
from canonry_models.schemas import portable
from tests.support.model_server import Fail, Reply, Thought


class Fact(Struct):
    quote: Annotated[str, Meta(max_length=5000, pattern="[a-z]")]
    title: Literal["said", "saw"] = "said"
    default: int | None = None


class Answer(Struct):
    facts: Annotated[list[Fact], Meta(max_length=3)]


class Chain(Struct):
    rest: "Chain | None"


GOOD = json.dumps({"facts": [{"quote": "bees } </think>"}]})


def schema_sent(caller):
    if caller.kind == "anthropic":
        return caller.sent.body["output_config"]["format"]["schema"]
    if caller.kind == "gemini":
        assert caller.sent.body["generationConfig"]["responseMimeType"] == "application/json"
        return caller.sent.body["generationConfig"]["responseJsonSchema"]
    if caller.kind == "ollama":
        return caller.sent.body["format"]
    assert caller.sent.body["response_format"]["json_schema"]["strict"] is True
    return caller.sent.body["response_format"]["json_schema"]["schema"]


async def test_the_server_gets_a_closed_schema_with_no_references(caller):
    await caller.structured({"facts": []}, Answer)
    fact = {
        "type": "object",
        "properties": {
            "quote": {"type": "string"},
            "title": {"type": "string", "enum": ["said", "saw"]},
            "default": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        },
        "required": ["quote", "title", "default"],
        "additionalProperties": False,
    }
    bound = {"description": "(maxItems: 3)"} if caller.kind == "anthropic" else {"maxItems": 3}
    assert schema_sent(caller) == {
        "type": "object",
        "properties": {"facts": {"type": "array", **bound, "items": fact}},
        "required": ["facts"],
        "additionalProperties": False,
    }
    assert (
        list(schema_sent(caller)["properties"]["facts"]["items"]["properties"]) == fact["required"]
    )


async def test_a_given_schema_replaces_the_derived_one(caller):
    narrow = {"type": "object", "properties": {"quote": {"const": "bees"}}}
    assert await caller.structured({"quote": "bees"}, Fact, narrow) == Fact("bees")
    assert schema_sent(caller)["properties"] == {"quote": {"type": "string", "enum": ["bees"]}}


@pytest.mark.parametrize("answer_type", [Chain, dict[str, int], tuple[int, str]])
def test_a_type_that_strict_mode_cannot_express_is_refused_before_any_call(answer_type):
    with pytest.raises(ValueError, match="schema cannot"):
        portable(msgspec.json.schema(answer_type))


@pytest.mark.parametrize(
    "answer",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here it is: {GOOD} Anything else?",
        f"<think>Perhaps {{}}?</think>\n{GOOD}",
        f"Perhaps {{}}?\n</think>\n{GOOD}",
        Reply(Thought("Perhaps {}?"), GOOD),
        Reply(GOOD, "\n" * 50, finish="length"),
    ],
)
async def test_the_answer_is_found_whatever_the_model_writes_around_it(caller, answer):
    assert await caller.structured(answer, Answer) == Answer([Fact("bees } </think>")])


async def test_escapes_inside_the_answer_are_cleaned(caller):
    assert await caller.structured({"quote": "a\0b\ud800"}, Fact) == Fact("ab\ufffd")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("I would rather not.", "cannot be parsed"),
        ('{"facts": ' + "[" * 5000 + "]" * 5000 + "}", "cannot be parsed"),
        ({"facts": [{"quote": 7}]}, "$.facts[0].quote"),
        ({"facts": [{"quote": "123"}]}, "$.facts[0].quote"),
        ({}, "facts"),
        (Reply(GOOD[:-2], finish="length"), "reply_tokens"),
    ],
    ids=["prose", "deep", "type", "constraint", "missing", "cut"],
)
async def test_an_unusable_answer_is_the_answers_fault_and_says_why(caller, answer, cause):
    with pytest.raises(ModelFailure) as caught:
        await caller.structured(answer, Answer)
    assert (caught.value.code, caught.value.outage) == ("bad_answer", False)
    assert cause in caught.value.detail


async def test_tags_inside_the_answer_are_a_part_of_it(caller):
    quote = "a</think> <think>b</think>"
    assert await caller.structured({"quote": quote}, Fact) == Fact(quote)


async def test_a_server_with_no_schema_mode_reads_the_schema_in_the_prompt(caller):
    caller.scripted.refused_fields = {
        "response_format",
        "format",
        "output_config",
        "responseJsonSchema",
        "responseMimeType",
    }
    assert await caller.structured({"quote": "bees"}, Fact) == Fact("bees")
    assert caller.meter.adjusted == {"json_schema": None}
    assert '"enum": ["said", "saw"]' in caller.sent.messages[-1]["content"]


@pytest.mark.parametrize(
    ("kind", "refusal", "any_json"),
    [
        ("openai", "'response_format' of type 'json_schema' is not supported", '"json_object"'),
        ("ollama", "invalid JSON schema in format", '"format": "json"'),
        ("gemini", "The specified schema has too many states", '"application/json"'),
    ],
)
async def test_a_server_that_refuses_the_schema_is_still_asked_for_json(caller, refusal, any_json):
    answers = iter([Fail(400, refusal), {"quote": "bees"}])
    assert await caller.structured(lambda _: next(answers), Fact) == Fact("bees")
    assert caller.meter.adjusted == {"json_schema": "json_object"}
    assert any_json in json.dumps(caller.sent.body)
    assert '"enum": ["said", "saw"]' in caller.sent.text
