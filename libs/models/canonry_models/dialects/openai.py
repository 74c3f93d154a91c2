"""OpenAI's chat completions, as OpenRouter, Venice, llama.cpp, vLLM and others speak them.

Nothing tells which of them is at an address. So a setting goes out under each name that one of
them reads: most pass over the names that they do not know, and the others refuse them once.
"""

from collections.abc import Iterator
from urllib.parse import urlsplit

import msgspec

from canonry_domain.context.chat import Samplers
from canonry_models import prompts
from canonry_models.calls import ChatRequest, Server
from canonry_models.dialects.dialect import bearer
from canonry_models.dialects.openai_listing import list_models
from canonry_models.dialects.openai_stream import events, reader
from canonry_models.schemas import without_bounds
from canonry_models.settings import Fields, Setting, extras, optional, samplers, schema_mode

__all__ = ["chat_body", "chat_url", "events", "headers", "list_models", "reader", "settings"]

SAMPLERS = {name: name for name in Samplers.__struct_fields__}
MOST_STOPS = 4
VENICE = "api.venice.ai"
# At their own addresses these need not be asked in the words of llama.cpp and vLLM.
HOSTED = {"api.openai.com", "openrouter.ai", VENICE}
EFFORT = Setting(
    "reasoning_effort",
    {
        "reasoning_effort": {"reasoning_effort": "none"},
        "minimal effort": {"reasoning_effort": "minimal"},
        "low effort": {"reasoning_effort": "low"},
        None: {},
    },
    ("reasoning", "thinking"),
    phrases="reasoning is mandatory",
)

headers = bearer


def chat_url(base_url: str, model: str) -> str:
    return f"{base_url}/chat/completions"


def chat_body(request: ChatRequest) -> Fields:
    if _is_claude(request):
        messages = prompts.with_cache_marks(request, request.messages)
    else:
        messages = msgspec.to_builtins(request.messages)
    return {"model": request.model, "messages": messages, "stream": True}


def settings(server: Server, request: ChatRequest) -> Iterator[Setting]:
    yield from extras(request)
    # OpenAI's newer models refuse the old name, and many other servers ignore the new one.
    names = ("max_tokens", "max_completion_tokens")
    ways: dict[str | None, Fields] = {name: {name: request.reply_tokens} for name in names}
    yield Setting("max_tokens", ways, phrases="max_completion_tokens")
    yield optional("stream_options", {"stream_options": {"include_usage": True}}, "include_usage")
    yield from samplers(request.samplers, SAMPLERS, MOST_STOPS)
    if (penalty := request.samplers.repetition_penalty) is not None:
        # llama.cpp and LM Studio know only this name.
        yield optional("repeat_penalty", {"repeat_penalty": penalty})
    if _is_claude(request):
        yield prompts.CACHE_MARKS
    if request.schema:
        schema = without_bounds(request.schema) if _is_claude(request) else request.schema
        strict = {"name": "answer", "strict": True, "schema": schema}
        yield schema_mode(
            {"response_format": {"type": "json_schema", "json_schema": strict}},
            {"response_format": {"type": "json_object"}},
            "response_format",
        )
    yield from _switches(urlsplit(server.base_url).hostname, request)


def _switches(host: str | None, request: ChatRequest) -> Iterator[Setting]:
    # Unless told not to, Venice adds a system prompt of its own.
    venice = {"include_venice_system_prompt": False} if host == VENICE else {}
    if not request.thinking:
        yield EFFORT
        if host not in HOSTED:
            template = {"chat_template_kwargs": {"enable_thinking": False, "thinking": False}}
            yield optional("chat_template_kwargs", template, "enable_thinking")
        if host not in HOSTED or host == VENICE:
            venice["disable_thinking"] = True
    if venice:
        yield optional("venice_parameters", {"venice_parameters": venice})
    if host not in HOSTED and prompts.prefill(request.messages) is not None:
        # Without these, vLLM closes the last message and begins another.
        continuing = {"continue_final_message": True, "add_generation_prompt": False}
        yield optional("continue_final_message", continuing, "add_generation_prompt")


def _is_claude(request: ChatRequest) -> bool:
    """As OpenRouter and other gateways name it. A local model may be named after Claude too."""
    return request.model.lstrip("~").startswith(("anthropic/", "claude-"))
