"""Reading a request's body within the limits."""

from collections.abc import AsyncGenerator
from typing import Any, cast

from litestar import Request
from litestar.datastructures import State
from litestar.exceptions import InternalServerException

from canonry_domain.documents import Place, parse_json
from canonry_domain.problems import Invalid, TooLarge
from canonry_domain.text import UNSTORABLE, clean
from canonry_engine.engine import Engine

# Room for the headers and boundaries around an uploaded file.
MULTIPART_OVERHEAD_BYTES = 16 * 1024
A_WHOLE_CHAT = "a_whole_chat"
"""The option of a route whose body is another front end's prompt."""


class ApiRequest(Request[Any, Any, State]):
    @property
    def engine(self) -> Engine:
        return cast(Engine, self.app.state.engine)

    @property
    def address(self) -> str:
        """The caller's, as a trusted proxy reports it."""
        return self.client.host if self.client else ""

    @property
    def takes_upload(self) -> bool:
        return bool(self.route_handler.opt.get("upload"))

    @property
    def _limit(self) -> str:
        if self.route_handler.opt.get(A_WHOLE_CHAT):
            return "prompt_bytes"
        return "upload_bytes" if self.takes_upload else "json_bytes"

    async def stream(self) -> AsyncGenerator[bytes]:
        most = getattr(self.engine.settings.limits, self._limit)
        most += MULTIPART_OVERHEAD_BYTES if self.takes_upload else 0
        if (self.content_length or 0) > most:
            raise self.too_large()
        received = 0
        try:
            async for chunk in super().stream():
                received += len(chunk)
                if received > most:
                    raise self.too_large()
                yield chunk
        except InternalServerException:  # Litestar's word for a client that has hung up.
            raise Invalid("body_cut", "The body ended early. Send it again.") from None

    async def json(self) -> Any:
        # A player cannot get at a bad character far back in their chat, so there it is cleaned.
        on_text = _cleaned if self.route_handler.opt.get(A_WHOLE_CHAT) else _storable
        return parse_json(await self.body(), self.engine.settings.limits, on_text)

    def too_large(self) -> TooLarge:
        what, limit = "upload" if self.takes_upload else "body", self._limit
        return TooLarge(
            f"{what}_too_large",
            f"The {what} has more bytes than the limit of "
            f"{self.engine.settings.limits.name(limit)}. Send less, or raise the limit.",
        )


def _cleaned(text: str, _: Place) -> str:
    return clean(text)


def _storable(text: str, path: Place) -> str:
    """A program can correct its request, so its text is refused and never silently changed."""
    if found := UNSTORABLE.search(text):
        what = "a NUL" if found[0] == "\x00" else "a lone surrogate"
        raise Invalid(
            "unstorable_text",
            f"The text at `{path}` has {what} (U+{ord(found[0]):04X}) as character "
            f"{found.start() + 1:,}, which cannot be stored. Remove it and send the text again.",
        )
    return text
