"""Which events the findings of one extraction become."""

from collections.abc import Callable, Mapping, Sequence

from canonry_domain.company.events import PresenceSuggested
from canonry_domain.extraction.events import ExchangeExtracted, Extractor
from canonry_domain.extraction.findings import (
    Extracted,
    Fact,
    FeelingStep,
    Findings,
    PresenceHint,
    Reset,
    SceneChange,
    Shown,
    Taste,
    ThreadStep,
    WorldStep,
)
from canonry_domain.log.event import Event, Recorded, Source
from canonry_domain.log.record import Placed
from canonry_domain.memory.events import EvidenceRecorded, EvidenceText
from canonry_domain.preferences.events import AboutPreference, NoteText, PreferenceNoted
from canonry_domain.preferences.preference import id_of_same
from canonry_domain.recall.terms import normal
from canonry_domain.relationships.events import RelationshipMoved
from canonry_domain.scenarios.scenario import TIME
from canonry_domain.scene.events import ChangeText, SceneChanged
from canonry_domain.skills.events import SkillShown
from canonry_domain.skills.record import record_showing
from canonry_domain.threads.events import StepText, ThreadStepped
from canonry_domain.timeline.message import Message
from canonry_domain.world import events as world


def record_findings(
    findings: Findings[Extracted],
    sources: tuple[Source, ...],
    *,
    extractor: Extractor,
    memory_ids: Mapping[str, str],
    earlier: Sequence[Placed[Recorded]],
    new_id: Callable[[], str],
    replies: Sequence[Message] = (),
    preferences: Sequence[AboutPreference] = (),
) -> list[Event]:
    """`memory_ids` are by claim key, so a claim that the story has only gains evidence.

    `earlier` is what was derived from these messages before, as happens when one is edited.
    `replies` has those that showed a skill, and `preferences` what a new one may repeat.
    """
    memory_ids = dict(memory_ids)
    source_of = {source.message_id: source for source in sources}
    held = {
        _sameness(each.event)
        for each in earlier
        if each.record.revision == source_of[each.event.sources[0].message_id].revision
    }
    opened = [e for each in earlier if isinstance(e := each.event, ThreadStepped) and e.text.thread]

    def event_of(finding: Extracted) -> Recorded:
        source, record_id = (source_of[finding.message_id],), new_id()
        match finding:
            case Fact():
                return EvidenceRecorded(
                    sources=source,
                    record_id=record_id,
                    memory_id=memory_ids.setdefault(finding.claim.key, new_id()),
                    stance="supports",
                    mode=finding.mode,
                    extractor=extractor,
                    text=EvidenceText(
                        claim=finding.claim, wording=finding.wording, quote=finding.quote
                    ),
                )
            case SceneChange():
                return SceneChanged(
                    sources=source,
                    record_id=record_id,
                    gone=finding.gone,
                    extractor=extractor,
                    text=ChangeText(finding.item, finding.quote),
                )
            case ThreadStep():
                return ThreadStepped(
                    sources=source,
                    record_id=record_id,
                    thread_id=finding.thread_id or _reopened(finding, opened) or new_id(),
                    kind=finding.kind,
                    state=finding.state,
                    extractor=extractor,
                    text=StepText(finding.quote, "" if finding.thread_id else finding.text),
                )
            case PresenceHint():
                return PresenceSuggested(
                    sources=source,
                    record_id=record_id,
                    character_id=finding.character_id,
                    present=finding.present,
                    extractor=extractor,
                    text=finding.quote,
                )
            case Shown():
                (reply,) = (each for each in replies if each.id == finding.message_id)
                return record_showing(finding, reply, extractor, record_id)
            case FeelingStep():
                return RelationshipMoved(
                    sources=source,
                    record_id=record_id,
                    from_id=finding.from_id,
                    to_id=finding.to_id,
                    feeling=finding.feeling,
                    rises=finding.rises,
                    extractor=extractor,
                    text=finding.quote,
                )
            case WorldStep():
                told = world.ChangeText(finding.change, finding.quote)
                return world.WorldChanged(
                    sources=source, record_id=record_id, extractor=extractor, text=told
                )
            case Reset():
                return world.LoopReset(sources=source, record_id=record_id, text=finding.quote)
            case Taste():
                return PreferenceNoted(
                    sources=source,
                    record_id=record_id,
                    preference_id=id_of_same(finding.text, finding.kind, preferences) or new_id(),
                    kind=finding.kind,
                    aside=finding.aside,
                    extractor=extractor,
                    text=NoteText(finding.text, finding.quote),
                )

    accepted: list[Event] = []
    for event in map(event_of, findings.accepted):
        if _sameness(event) not in held:
            held.add(_sameness(event))
            accepted.append(event)
    refused = findings.refusals(sources, extractor)
    extracted = ExchangeExtracted(
        sources=sources, extractor=extractor, accepted=len(accepted), refused=len(refused)
    )
    return [*accepted, *refused, extracted]


def _reopened(step: ThreadStep, opened: list[ThreadStepped]) -> str | None:
    """An edited promise is still the thread that later messages kept or broke."""
    same = [e for e in opened if (e.sources[0].message_id, e.kind) == (step.message_id, step.kind)]
    if not same:
        return None
    thread_id = max(same, key=lambda each: each.quote == step.quote).thread_id
    opened[:] = [each for each in opened if each.thread_id != thread_id]
    return thread_id


def _sameness(event: Recorded) -> object:
    """A message says a thing once."""
    what: object = event.record_id
    match event:
        case EvidenceRecorded():
            what = event.memory_id
        case SceneChanged():
            what = event.text.item, event.gone
        case ThreadStepped():
            what = event.thread_id, event.state
        case PresenceSuggested():
            what = event.character_id, event.present
        case SkillShown():
            what = event.skill_id
        case RelationshipMoved():
            what = event.about
        case PreferenceNoted():
            what = event.preference_id
        case world.WorldChanged(text=world.ChangeText(change=change)):
            # A message may well pay twice, but it has one span of time.
            what = (
                change.part
                if change.part == TIME
                else (change.part, normal(change.item), change.field, change.by, normal(change.to))
            )
        case world.LoopReset():
            what = event.type
    return event.sources[0].message_id, what
