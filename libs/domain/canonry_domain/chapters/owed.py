"""The `summarise` jobs that a batch of events makes a story owed.

A job's source is a cut's number, a session's id (for its recap), or `SURVEY`: a change that may
reach any cut, so that a worker has to look for what is missing.
"""

from collections.abc import Iterator, Sequence

from canonry_domain.chapters.cuts import MAX_CUT_TOKENS
from canonry_domain.chapters.events import ChapterReworded, ChapterWritten
from canonry_domain.company.events import CompanyChanged, PastGranted
from canonry_domain.context.budget import estimate_tokens
from canonry_domain.log.event import ActionUndone, Event
from canonry_domain.log.state import State
from canonry_domain.memory.events import MemoryWritten
from canonry_domain.memory.verdicts import (
    MemoryForgotten,
    MemoryMerged,
    MemoryRetconned,
    MemoryShared,
    Upheld,
)
from canonry_domain.owed import Owed
from canonry_domain.stories.events import SettingsChanged, StoryCreated
from canonry_domain.stories.story import StorySettings
from canonry_domain.timeline.events import (
    MessageDeleted,
    MessageEdited,
    MessageErased,
    MessageRestored,
    MessageWritten,
    PathChanged,
    SessionStarted,
)
from canonry_domain.world.events import LoopReset

SURVEY = "survey"
# A change that needs more new chapters than this is worked off as a backlog.
MAX_LIVE_CUTS = 16

_MAY_REACH_ANY_CUT = (
    ActionUndone,
    ChapterReworded,
    LoopReset,
    MemoryForgotten,
    MemoryMerged,
    MemoryRetconned,
    MemoryShared,
    MemoryWritten,
    PastGranted,
    Upheld,
)


def for_cut(number: int, version: int, *, backlog: bool = False, tokens: int = 0) -> Owed:
    """With the log's version, so that a job that is running does not stand in for a new one."""
    return Owed("summarise", f"cut {number}", version, number, backlog, tokens)


def cut_of(source_id: str) -> int | None:
    return int(source_id.removeprefix("cut ")) if source_id.startswith("cut ") else None


def chapters_owed(events: Sequence[Event], state: State) -> Iterator[Owed]:
    story = state.story
    copied = bool(events) and isinstance(events[0], StoryCreated)
    written = {
        each.span.start for each in events if isinstance(each, ChapterWritten) and not each.parts
    }
    changed: list[str] = []
    survey = copied
    for event in events:
        match event:
            case MessageWritten():
                survey |= bool(event.generated and event.generated.manifest.has_gaps)
                closes = event.cut.number - 1
                if (
                    event.chosen
                    and closes >= 0
                    and not event.cut.tokens_before
                    and closes not in written
                ):
                    yield _closed_by(event, state)
            case SessionStarted(fresh=True) if event.message_id and not copied:
                cut = state.messages[event.message_id].cut.number
                yield for_cut(cut, story.version)
                yield Owed("summarise", event.record_id, 0, cut + 1)
            case MessageErased():
                survey = True
            # Chapters are written only for those who can answer, and these may add one.
            case CompanyChanged() | SettingsChanged(settings=StorySettings(narrator=True)):
                survey = True
            case MessageEdited() | MessageDeleted() | MessageRestored() if not copied:
                changed.append(event.message_id)
            case PathChanged():
                changed += event.entered
            case _:
                survey |= isinstance(event, _MAY_REACH_ANY_CUT)
    cuts = {state.messages[id_].cut.number for id_ in changed if state.messages[id_].on_path}
    if len(cuts) > MAX_LIVE_CUTS:
        survey = True
    else:
        yield from (for_cut(cut, story.version) for cut in cuts if cut < story.closed_cuts)
    if survey and story.closed_cuts:
        yield Owed("summarise", SURVEY, story.version, story.closed_cuts)


def _closed_by(first_of_next: MessageWritten, state: State) -> Owed:
    last = state.messages.get(first_of_next.parent_id or "")
    tokens = last.cut.tokens_before + estimate_tokens(last.text) if last else MAX_CUT_TOKENS
    number = first_of_next.cut.number - 1
    return for_cut(number, state.story.version, backlog=first_of_next.imported, tokens=tokens)
