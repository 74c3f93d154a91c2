from datetime import datetime

from msgspec import Struct

from canonry_domain.context.chat import Usage
from canonry_domain.context.manifest import Manifest
from canonry_domain.log.event import Event
from canonry_domain.timeline.message import Finish


class SessionStarted(Event, frozen=True, kw_only=True):
    type = "session.started"

    session_id: str
    anchor_id: str | None
    at: datetime
    fresh: bool
    """Whether the transcript's window starts again here. After idle hours it carries on."""


class MessageWritten(Event, frozen=True, kw_only=True):
    type = "message.written"

    message_id: str
    parent_id: str | None
    speaker_id: str
    witnesses: tuple[str, ...]
    at: datetime
    greeting: bool = False
    finish: Finish | None = None
    text: str


class TurnStarted(Event, frozen=True, kw_only=True):
    type = "turn.started"

    turn_id: str
    message_id: str
    speaker_id: str


class TurnFinished(Event, frozen=True, kw_only=True):
    type = "turn.finished"

    turn_id: str
    reply_id: str
    model: str
    prompt_version: int
    manifest: Manifest
    usage: Usage | None


class FailureText(Struct, frozen=True):
    detail: str
    partial_text: str


class TurnFailed(Event, frozen=True, kw_only=True):
    type = "turn.failed"

    turn_id: str
    code: str
    text: FailureText
