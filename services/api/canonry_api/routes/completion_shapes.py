"""OpenAI's chat completions, as far as front ends use them. Other fields are passed over."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from canonry_domain.context.chat import Role, Samplers
from canonry_domain.front_ends.history import Ask
from canonry_domain.front_ends.lines import Sent
from canonry_domain.problems import Invalid
from canonry_engine.context.wishes import Wishes
from canonry_engine.front_ends.completions import Asked

MAX_CHOICES = 8

Number = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
Whole = Annotated[int, Meta(ge=-1, le=100_000_000)]

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_ASKS: dict[str, Ask] = {"continue": "continue", "impersonate": "impersonate", "quiet": "quiet"}


class ContentPart(Struct):
    text: Annotated[
        str, Meta(description="A part with no text, such as a picture, is left out.")
    ] = ""


class PromptMessage(Struct):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[ContentPart] | None = None
    name: str | None = None

    def as_sent(self) -> Sent:
        parts = (
            self.content if isinstance(self.content, list) else [ContentPart(self.content or "")]
        )
        text = "\n\n".join(each.text for each in parts if each.text)
        return Sent(_ROLES.get(self.role, "system"), text.replace("\r\n", "\n"), self.name or "")


class StreamOptions(Struct):
    include_usage: bool | None = None


class NamedSchema(Struct):
    schema: dict[str, Any] | None = None


class ResponseFormat(Struct):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: NamedSchema | None = None


class MoreSamplers(Struct, kw_only=True):
    """Those that routes do not have. Nothing else of a body is passed on to a model server."""

    logit_bias: dict[str, Number] | None = None
    top_a: Number | None = None
    typical_p: Number | None = None
    top_n_sigma: Number | None = None
    repeat_last_n: Whole | None = None
    dynatemp_range: Number | None = None
    dynatemp_exponent: Number | None = None
    dry_multiplier: Number | None = None
    dry_base: Number | None = None
    dry_allowed_length: Whole | None = None
    dry_penalty_last_n: Whole | None = None
    dry_sequence_breakers: list[str] | None = None
    xtc_probability: Number | None = None
    xtc_threshold: Number | None = None
    mirostat: Whole | None = None
    mirostat_tau: Number | None = None
    mirostat_eta: Number | None = None
    samplers: list[str] | None = None


class CompletionRequest(MoreSamplers, kw_only=True):
    model: Annotated[str, Meta(description="`story/` and a story's id.")]
    messages: Annotated[list[PromptMessage], Meta(min_length=1)]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Annotated[int, Meta(ge=1, le=MAX_CHOICES)] | None = None
    max_tokens: Whole | None = None
    max_completion_tokens: Whole | None = None
    temperature: Number | None = None
    top_p: Number | None = None
    top_k: Whole | None = None
    min_p: Number | None = None
    repetition_penalty: Number | None = None
    repeat_penalty: Number | None = None
    frequency_penalty: Number | None = None
    presence_penalty: Number | None = None
    stop: str | list[str] | None = None
    seed: Annotated[int, Meta(ge=-1)] | None = None
    reasoning_effort: Annotated[str, Meta(description="`none` turns thinking off.")] | None = None
    response_format: ResponseFormat | None = None
    generation_type: (
        Annotated[
            str,
            Meta(description="`continue`, `impersonate` or `quiet` says what a request is for."),
        ]
        | None
    ) = None

    def as_asked(self, generation_type: str | None) -> Asked:
        sent = [each.as_sent() for each in self.messages]
        if not any(each.text.strip() for each in sent):
            raise Invalid("empty_text", "No message in `messages` has any text. Write something.")
        wanted = self.response_format or ResponseFormat("text")
        told = _ASKS.get(generation_type or self.generation_type or "")
        return Asked(
            sent=sent,
            wishes=Wishes(
                samplers=self._samplers(),
                reply_tokens=max(self.max_completion_tokens or self.max_tokens or 0, 0) or None,
                extras={
                    name: value
                    for name in MoreSamplers.__struct_fields__
                    if (value := getattr(self, name)) not in (None, {})
                },
                thinking=self.reasoning_effort != "none",
                schema=wanted.json_schema.schema if wanted.json_schema else None,
            ),
            asks=told if wanted.type == "text" else "quiet",
            choices=self.n or 1,
        )

    def _samplers(self) -> Samplers:
        """The server is the judge of their ranges. Front ends write -1 for "not set"."""
        stops = [self.stop] if isinstance(self.stop, str) else self.stop or []
        return msgspec.structs.replace(
            Samplers(**{name: getattr(self, name) for name in Samplers.__struct_fields__}),
            top_k=None if self.top_k == -1 else self.top_k,
            seed=None if self.seed == -1 else self.seed,
            stop=tuple(filter(None, stops)) or None,
            repetition_penalty=self.repetition_penalty or self.repeat_penalty,
        )


class StoryModel(Struct, kw_only=True):
    id: str
    object: Literal["model"] = "model"
    created: Annotated[int, Meta(description="When it was last played.")]
    owned_by: str = "canonry"
    name: Annotated[str, Meta(description="The story's title.")]


class StoryModels(Struct, kw_only=True):
    object: Literal["list"] = "list"
    data: list[StoryModel]


class ChoiceMessage(Struct, omit_defaults=True):
    role: Literal["assistant"] | None = None
    content: str | None = None
    reasoning_content: str | None = None


class Choice(Struct, kw_only=True):
    index: int
    message: ChoiceMessage
    finish_reason: Literal["stop", "length"] | None = None


class ChunkChoice(Struct, kw_only=True):
    index: int
    delta: ChoiceMessage
    finish_reason: Literal["stop", "length"] | None = None


class TokenCounts(Struct):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class Completion(Struct, kw_only=True):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    usage: TokenCounts | None


class Chunk(Struct, kw_only=True):
    id: str
    object: Literal["chat.completion.chunk"] = "chat.completion.chunk"
    created: int
    model: str
    choices: list[ChunkChoice]
    usage: TokenCounts | None = None
