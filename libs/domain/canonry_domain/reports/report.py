"""A report, as values. `canonry_formats.reports` puts it into words."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from canonry_domain.reports.canon import Change
from canonry_domain.reports.parts import Line, Listed, OpenThread, Unfinished

# The reasons that a manifest gives for pinned canon.
PIN_TAKEN = "pinned"
PIN_DROPPED = "no room; pinned"


class Passage(Struct, frozen=True, kw_only=True):
    """A chapter, or the last lines of the messages that have none."""

    session: int
    last_session: int
    title: str
    """Its session's, if it lies within one."""
    messages: int
    text: str | None
    lines: Sequence[Line] = ()


class Refusal(Struct, frozen=True, kw_only=True):
    session: int
    proposal: str
    quote: str
    reason: str


class Calls(Struct, frozen=True, kw_only=True):
    """Those for one purpose, with their tokens as the servers counted them, if they did."""

    purpose: str
    calls: int
    uncounted: int
    prompt_tokens: int | None
    cached_tokens: int | None
    reply_tokens: int | None
    cost: float | None
    """In US dollars, of all but the `unpriced`."""
    unpriced: int


class Prompts(Struct, frozen=True, kw_only=True):
    """What the manifests of the replies on the timeline add up to."""

    replies: int
    sent_tokens: int
    story_tokens: int
    short_of_pins: int
    """How many had no room for some pinned canon."""
    with_gaps: int


class Tokens(Struct, frozen=True, kw_only=True):
    calls: Sequence[Calls]
    replies: int
    sent_tokens: int
    story_tokens: int
    """Had each reply been sent the whole transcript."""
    saved_tokens: int


class PinnedCanon(Struct, frozen=True, kw_only=True):
    replies_short: int
    fitted: int
    """This and `dropped` are of the last reply."""
    dropped: int


class ChapterGaps(Struct, frozen=True, kw_only=True):
    written: int
    missing: int
    """The last cut is not missing while it is still being played."""
    replies_with_gaps: int


class JobsBehind(Struct, frozen=True, kw_only=True):
    """Of the whole story, as it is now."""

    unfinished: Sequence[Unfinished]
    held: int
    """How many wait for a model or for the player."""


class Health(Struct, frozen=True, kw_only=True):
    pinned_canon: PinnedCanon | None
    """None when no model has written a reply."""
    chapters: ChapterGaps
    jobs: JobsBehind


class Report(Struct, frozen=True, kw_only=True):
    story: str
    version: int
    session: int | None
    """None for the whole story."""
    session_title: str
    sessions: int
    people: Sequence[str]
    messages: int
    first_day: date | None
    last_day: date | None
    recap: Listed[Passage]
    canon_changes: Listed[Change]
    refusals: Listed[Refusal]
    refusals_by_reason: dict[str, int]
    threads: Listed[OpenThread]
    opening: str
    tokens: Tokens
    health: Health
