"""What a model proposed about one turn, and what the gate made of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from canonry_domain.company.events import PresenceSuggested
from canonry_domain.extraction.events import ProposalRefused
from canonry_domain.jobs import needs_reading
from canonry_domain.log.event import Recorded
from canonry_domain.memory.events import EvidenceRecorded
from canonry_domain.preferences.events import PreferenceNoted
from canonry_domain.relationships.events import RelationshipMoved
from canonry_domain.scene.events import SceneChanged
from canonry_domain.skills.events import SkillShown
from canonry_domain.stories.story import Story
from canonry_domain.threads.events import ThreadStepped
from canonry_domain.timeline.message import Message
from canonry_domain.world.events import LoopReset, WorldChanged
from canonry_domain.world.words import of_change
from canonry_engine.scope import Scope
from canonry_store import records, timeline
from canonry_store.log import events
from canonry_store.view import View

Kind = Literal[
    "fact", "scene", "thread", "presence", "skill", "feeling", "preference", "lapse", "world"
]


@dataclass(frozen=True)
class Proposal:
    kind: Kind
    text: str
    quote: str
    message_id: str | None = None
    memory_id: str | None = None
    refusal: str | None = None


@dataclass(frozen=True)
class Proposals:
    items: list[Proposal]
    pending: bool


async def proposals_for(scope: Scope, message_id: str) -> Proposals:
    """Those from a message and, if it answers the player, from their line too."""
    async with scope.view() as view:
        db, story_id, story = view.db, view.story_id, view.story
        turn = [await timeline.message(db, story_id, message_id)]
        if turn[0].parent_id and turn[0].speaker_id != story.persona.id:
            parent = await timeline.message(db, story_id, turn[0].parent_id)
            turn += [parent] if parent.speaker_id == story.persona.id else []
        proposed = await proposed_from(view, turn)
    return Proposals(
        [proposal for _, proposal in proposed], any(needs_reading(each, story) for each in turn)
    )


async def proposed_from(view: View, messages: Sequence[Message]) -> list[tuple[datetime, Proposal]]:
    """The accepted and then the refused, each with the time when it was judged."""
    db, story_id = view.db, view.story_id
    derived = await records.derived_from(db, story_id, [each.id for each in messages])
    readings = await events.readings_of(db, story_id, [each.source for each in messages])
    current = [p for p in derived if p.source and p.source.revision == p.record.revision]
    # A search or an audit reads many turns, and its refusals belong to none of them.
    extracted_at = {each.at for each in readings if not isinstance(each.event, ProposalRefused)}
    readings = [each for each in readings if each.at in extracted_at]
    return [
        *((p.at, proposal) for p in current if (proposal := _accepted(p.event, view.story))),
        *((e.at, _refused(e.event)) for e in readings if isinstance(e.event, ProposalRefused)),
    ]


def _accepted(event: Recorded, story: Story) -> Proposal | None:
    source = event.quote, event.message_id
    match event:
        case EvidenceRecorded() if event.extractor:
            return Proposal("fact", event.wording, *source, memory_id=event.memory_id)
        case SceneChanged():
            return Proposal("scene", event.text.item.text + " (gone)" * event.gone, *source)
        case ThreadStepped():
            step = event.text.thread or f"The {event.kind} is {event.state}."
            return Proposal("thread", step, *source)
        case PresenceSuggested():
            name = story.names[event.character_id]
            return Proposal("presence", _move(name, present=event.present), *source)
        case SkillShown():
            return Proposal("skill", f"{story.names[event.character_id]} shows a skill.", *source)
        case RelationshipMoved():
            who, toward = story.names[event.from_id], story.names[event.to_id]
            return Proposal("feeling", _step(who, toward, event.feeling, event.rises), *source)
        case PreferenceNoted():
            return Proposal("preference", event.gist, *source)
        case WorldChanged():
            return Proposal("world", of_change(None, event.text.change), *source)
        case LoopReset():
            return Proposal("world", "The loop begins again.", *source)
    return None


def _refused(event: ProposalRefused) -> Proposal:
    return replace(as_written(event.text), refusal=event.reason)


def as_written(fields: Mapping[str, Any]) -> Proposal:
    """A refusal keeps the proposal as the model wrote it, and its fields tell its kind."""
    quote = fields.get("quote", "")
    match fields:
        case {"fact": text}:
            return Proposal("fact", text, quote)
        case {"part": part, "item": item, "field": field, "by": by, "to": to}:
            said = " ".join(filter(None, (item, field, f"{by:+g}" if by else "", to)))
            return Proposal("world", f"{part}: {said}", quote)
        case {"state": _, "text": text}:
            return Proposal("thread", text, quote)
        case {"present": present, "who": who}:
            return Proposal("presence", _move(who, present=present), quote)
        case {"value": value, "who": who, "kind": kind}:
            return Proposal("scene", f"{who} {kind}: {value}".strip(), quote)
        case {"quotes": quotes, "skill": text}:
            return Proposal("skill", text, " … ".join(quotes))
        case {"skill": _}:
            return Proposal("skill", "A skill is shown.", quote)
        case {"feeling": feeling, "who": who, "toward": toward, "change": change}:
            return Proposal("feeling", _step(who, toward, feeling, change == "up"), quote)
        case {"reason": text}:
            return Proposal("lapse", text, quote)
    return Proposal("preference" if "kind" in fields else "skill", fields["text"], quote)


def _step(who: str, toward: str, feeling: str, rises: bool) -> str:
    return f"{who}’s {feeling} toward {toward} {'rises' if rises else 'falls'}."


def _move(name: str, *, present: bool) -> str:
    return f"{name} {'arrives' if present else 'leaves'}."
