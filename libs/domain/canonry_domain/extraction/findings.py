"""What passed the gate. Each quote is an exact span of its one message."""

from typing import Any

from msgspec import Struct

from canonry_domain.memory.claim import Claim
from canonry_domain.memory.memory import Mode
from canonry_domain.scene.item import SceneItem
from canonry_domain.threads.kinds import ThreadKind, ThreadState


class Finding(Struct, frozen=True, kw_only=True):
    message_id: str
    quote: str


class Fact(Finding, frozen=True, kw_only=True):
    claim: Claim
    mode: Mode
    wording: str


class SceneChange(Finding, frozen=True, kw_only=True):
    item: SceneItem
    gone: bool = False


class ThreadStep(Finding, frozen=True, kw_only=True):
    thread_id: str | None
    """None opens a new thread."""
    kind: ThreadKind
    state: ThreadState
    text: str


class PresenceHint(Finding, frozen=True, kw_only=True):
    character_id: str
    present: bool


class Refused(Struct, frozen=True):
    reason: str
    proposal: dict[str, Any]


class Findings(Struct, frozen=True):
    accepted: tuple[Fact | SceneChange | ThreadStep | PresenceHint, ...] = ()
    refused: tuple[Refused, ...] = ()
