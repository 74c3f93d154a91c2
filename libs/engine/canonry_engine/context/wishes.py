"""What another front end asks of the model, in place of what the route says."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.context.chat import Samplers
from canonry_models.calls import ChatRequest


class Wishes(Struct, frozen=True, kw_only=True):
    samplers: Samplers = Samplers()
    reply_tokens: int | None = None
    extras: dict[str, Any] = {}
    thinking: bool = True
    schema: dict[str, Any] | None = None

    def on(self, request: ChatRequest) -> ChatRequest:
        """The route's samplers fill in for those that were not asked for."""
        asked: dict[str, Any] = {
            name: value
            for name in self.samplers.__struct_fields__
            if (value := getattr(self.samplers, name)) is not None
        }
        return replace(
            request,
            samplers=replace(request.samplers, **asked),
            reply_tokens=self.reply_tokens or request.reply_tokens,
            extras=self.extras,
            thinking=self.thinking and request.thinking,
            schema=self.schema,
        )
