"""A fork is a new log: the old one, as of one message. Ids stay the same."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from canonry_domain.company.events import CompanyChanged, PastGranted
from canonry_domain.extraction.events import ExchangeExtracted, ProposalRefused
from canonry_domain.log.event import ActionUndone, Anchor, Event, Recorded
from canonry_domain.memory.events import AboutMemory
from canonry_domain.memory.verdicts import MemoryMerged
from canonry_domain.skills.events import AboutSkill, SkillFound, SkillRuled, SkillShown
from canonry_domain.stories.events import PersonRevised, PolicySet, SettingsChanged, StoryCreated
from canonry_domain.stories.story import ForkPoint
from canonry_domain.timeline.events import (
    MessageDeleted,
    MessageEdited,
    MessageRestored,
    MessageWritten,
)
from canonry_domain.world.events import ScenarioStarted


def fork(log: Sequence[Event], path: Collection[str], point: ForkPoint, title: str) -> list[Event]:
    """Turns, swipes and transitions stay behind: they are the history of the other story.

    The other greetings come along, since lore knows a greeting by its place among them.
    """
    kept = _records_on(log, path)
    skill_ids = {e.skill_id for e in log if isinstance(e, SkillFound) and e.record_id in kept}
    written = [e for e in log if isinstance(e, MessageWritten)]
    depths = {e.message_id: e.depth for e in written}
    copied = {*path, *(e.message_id for e in written if e.greeting and e.depth == 1)}
    events: list[Event] = []
    for event in log:
        match event:
            case StoryCreated():
                text = replace(event.text, title=title)
                events.append(replace(event, forked_from=point, demo=False, text=text))
            case MessageWritten() if event.message_id in copied:
                events.append(replace(event, chosen=event.message_id in path))
            case MessageEdited() if event.message_id in copied:
                events.append(event)
            case MessageDeleted() | MessageRestored() if event.message_id in copied:
                events.append(event)
            case SkillShown() if event.record_id not in kept and event.skill_id in skill_ids:
                events += _score_alone(event, path, depths)
            case Recorded() if event.record_id in kept:
                events.append(_within(len(path), event))
            case ActionUndone() if event.record_id in kept:
                events.append(event)
            case ExchangeExtracted():
                if sources := tuple(each for each in event.sources if each.message_id in path):
                    events.append(replace(event, sources=sources))
            case ProposalRefused() if all(each.message_id in path for each in event.sources):
                events.append(event)
            case SettingsChanged() | PolicySet() | PersonRevised():
                events.append(event)
    return list(_revised_once_joined(events))


def _revised_once_joined(events: Sequence[Event]) -> Iterator[Event]:
    """Revisions keep their place, since a scenario's roles go by the names of the moment.

    One made before its person joined this path stays behind: whoever joins brings their latest.
    """
    joined: set[str] = set()
    for event in events:
        if isinstance(event, StoryCreated):
            joined.add(event.persona.id)
        if isinstance(event, CompanyChanged):
            joined.update(member.id for member in event.cast)
        if not isinstance(event, PersonRevised) or event.person.id in joined:
            yield event


def _score_alone(
    shown: SkillShown, path: Collection[str], depths: Mapping[str, int]
) -> list[Event]:
    """A rejected reply stays behind. What it cost a skill comes along if its turn does."""
    depth = depths[shown.sources[0].message_id] if shown.sources else len(path) + 1
    if depth > len(path) or (shown.answered_id and shown.answered_id not in path):
        return []
    return [replace(shown, sources=(), anchor=Anchor(shown.answered_id, depth, ()), text="")]


def _within(length: int, event: Recorded) -> Recorded:
    """An act made after a reply that the fork leaves out must not reach past the fork's end."""
    if isinstance(event, PastGranted):
        event = replace(event, through_depth=min(event.through_depth, length))
    if isinstance(event, ScenarioStarted):
        event = replace(event, after_depth=min(event.after_depth, length))
    if event.anchor and event.anchor.position > length:
        return replace(event, anchor=replace(event.anchor, position=length))
    return event


def _records_on(log: Sequence[Event], path: Collection[str]) -> set[str]:
    """Verdicts hold for a whole story, so they come along only with their memory."""
    on_path = [
        event
        for event in log
        if isinstance(event, Recorded) and (event.message_id is None or event.message_id in path)
    ]
    grounded = {event.about for event in on_path if event.sources or event.anchor}
    for event in on_path:
        if isinstance(event, MemoryMerged) and event.memory_id in grounded:
            grounded.add(event.into_id)
    found = {e.skill_id: e.kin_id for e in on_path if isinstance(e, SkillFound)}
    kin = set(found.values())

    def stands(event: Recorded) -> bool:
        match event:
            case AboutMemory():
                return event.about in grounded
            case SkillShown(anchor=Anchor(position=depth)) if depth > len(path):
                return False
            case SkillRuled():
                return event.skill_id in kin
            case AboutSkill():
                return event.skill_id in found
        return True

    return {event.record_id for event in on_path if stands(event)}
