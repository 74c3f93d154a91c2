from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.lines import Said
from canonry_domain.timeline.message import Message


class Plan(Struct, frozen=True, kw_only=True):
    """What makes the timeline equal to a front end's history, and what is then to be written."""

    kind: Literal["reply", "regenerate", "continue", "unrecorded"]
    habits: Habits
    last: Said | None = None
    """The last line that is story."""
    shown: Sequence[tuple[Said, Message]] = ()
    """The lines that the path has already."""
    overlaps: bool = True
    select: Message | None = None
    """An alternative that the history has. It is to be aligned again, with that chosen."""
    restored: Sequence[Message] = ()
    deleted: Sequence[Message] = ()
    """They stay out of the prompt, even where the request may not delete them."""
    edited: Sequence[tuple[Message, str]] = ()
    left: Message | None = None
    """It goes off the timeline with all that follows: now, or once a regeneration is in."""
    new_session: bool = False
    written: Sequence[Said] = ()
