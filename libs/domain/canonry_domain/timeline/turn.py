from typing import Literal

from msgspec import Struct

from canonry_domain.context.manifest import Manifest


class Failure(Struct, frozen=True):
    code: str
    detail: str
    partial_text: str = ""


class Turn(Struct, frozen=True, kw_only=True):
    """One attempt at a reply to one message."""

    id: str
    message_id: str
    speaker_id: str
    state: Literal["running", "done", "failed"] = "running"
    reply_id: str | None = None
    manifest: Manifest | None = None
    failure: Failure | None = None
