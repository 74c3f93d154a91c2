"""Google's Gemini API."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.context.chat import Usage
from canonry_models import listings, prompts
from canonry_models.calls import ChatRequest, ModelInfo, Server
from canonry_models.dialects.dialect import Delta, Ending, Reader, server_sent_events
from canonry_models.settings import Fields, Setting, optional, samplers, schema_mode, within

PAGE_SIZE = 1000
MOST_STOPS = 5
SEEDS = 2**31
SAMPLERS = {
    "temperature": "temperature",
    "top_p": "topP",
    "top_k": "topK",
    "frequency_penalty": "frequencyPenalty",
    "presence_penalty": "presencePenalty",
    "stop": "stopSequences",
    "seed": "seed",
}
BLOCKS = {"SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "RECITATION", "SPII", "MODEL_ARMOR", "OTHER"}
THINKING_NAMES = ("thinking", "thinking_config", "thinking_budget", "thinking_level", "budget")
THINKING_OFF = Setting(
    "thinking_budget",
    {
        "thinking_budget": {"thinkingBudget": 0},
        "minimal thinking_level": {"thinkingLevel": "MINIMAL"},
        "low thinking_level": {"thinkingLevel": "LOW"},
        "thinking_budget of 128": {"thinkingBudget": 128},
        None: {},
    },
    THINKING_NAMES,
    # It does not always say which argument, and this is the one that models differ most on.
    phrases="^request contains an invalid argument",
)
THOUGHTS = optional("include_thoughts", {"includeThoughts": True}, *THINKING_NAMES)

events = server_sent_events


class _Part(Struct):
    text: str = ""
    thought: bool = False


class _Content(Struct):
    parts: list[_Part] = []


class _Candidate(Struct, rename="camel"):
    content: _Content | None = None
    finish_reason: str | None = None


class _Feedback(Struct, rename="camel"):
    block_reason: str | None = None


class _Usage(Struct, rename="camel"):
    prompt_token_count: int | None = None
    candidates_token_count: int = 0
    thoughts_token_count: int = 0
    cached_content_token_count: int | None = None


class _Chunk(Struct, rename="camel"):
    candidates: list[_Candidate] | None = None
    prompt_feedback: _Feedback | None = None
    usage_metadata: _Usage | None = None


class _Model(Struct, rename="camel"):
    name: str
    input_token_limit: int | None = None
    supported_generation_methods: list[str] | None = None


class _Listing(Struct, rename="camel"):
    models: list[_Model] | None
    next_page_token: str | None = None


def headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def chat_url(base_url: str, model: str) -> str:
    name = quote(model.removeprefix("models/"), safe="")
    return f"{_api(base_url)}/models/{name}:streamGenerateContent?alt=sse"


def chat_body(request: ChatRequest) -> Fields:
    body: Fields = {"contents": [], "generationConfig": {"maxOutputTokens": request.reply_tokens}}
    for message in prompts.in_turns(request.messages):
        parts = [{"text": message.content}]
        if message.role == "system":
            body["systemInstruction"] = {"parts": parts}
        else:
            role = "model" if message.role == "assistant" else "user"
            body["contents"].append({"role": role, "parts": parts})
    return body


def settings(server: Server, request: ChatRequest) -> Iterator[Setting]:
    given = request.samplers
    # Its seed is a signed 32-bit number. Elsewhere a top_k of 0 means none.
    taken = replace(given, seed=given.seed and given.seed % SEEDS, top_k=given.top_k or None)
    config = [*samplers(taken, SAMPLERS, MOST_STOPS)]
    config.append(within("thinkingConfig", THOUGHTS if request.thinking else THINKING_OFF))
    if request.schema:
        any_json = {"responseMimeType": "application/json"}
        strict = any_json | {"responseJsonSchema": request.schema}
        config.append(schema_mode(strict, any_json, "response_json_schema", "response_mime_type"))
    return (within("generationConfig", setting) for setting in config)


def reader() -> Reader:
    return _read


def _read(event: Any) -> Delta | None:
    chunk = msgspec.convert(event, _Chunk)
    if chunk == _Chunk():
        return None
    candidate = chunk.candidates[0] if chunk.candidates else _Candidate()
    parts = candidate.content.parts if candidate.content else []
    blocked = (chunk.prompt_feedback or _Feedback()).block_reason
    counts, usage = chunk.usage_metadata or _Usage(), None
    if counts.prompt_token_count is not None:
        written = counts.candidates_token_count + counts.thoughts_token_count
        usage = Usage(counts.prompt_token_count, written, counts.cached_content_token_count)
    return Delta(
        text="".join(part.text for part in parts if not part.thought),
        thought="".join(part.text for part in parts if part.thought),
        ending=Ending("moderated", blocked) if blocked else _ending(candidate.finish_reason),
        usage=usage,
    )


def _ending(reason: str | None) -> Ending | None:
    if not reason or reason == "FINISH_REASON_UNSPECIFIED":
        return None
    if reason in ("STOP", "MAX_TOKENS"):
        return Ending("complete" if reason == "STOP" else "length", reason)
    return Ending("moderated" if reason in BLOCKS else "error", reason)


async def list_models(base_url: str, fetch: listings.Fetch) -> list[ModelInfo]:
    async def page(token: str | None) -> tuple[list[ModelInfo], str | None]:
        query = urlencode({"pageSize": PAGE_SIZE, **({"pageToken": token} if token else {})})
        listing = msgspec.convert(await fetch(f"{_api(base_url)}/models?{query}"), _Listing)
        models = [
            ModelInfo(model.name.removeprefix("models/"), model.input_token_limit)
            for model in listing.models or ()
            if "generateContent" in (model.supported_generation_methods or ["generateContent"])
        ]
        return models, listing.next_page_token or None

    return await listings.every_page(page)


def _api(base_url: str) -> str:
    return base_url if base_url.endswith(("/v1", "/v1beta", "/v1alpha")) else f"{base_url}/v1beta"
