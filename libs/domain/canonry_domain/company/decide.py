"""Changes to the cast and to presence. Each is anchored, so it follows the timeline."""

from collections.abc import Collection, Sequence

from canonry_domain.company.company import Company
from canonry_domain.company.events import CompanyChanged, PastGranted, PresenceSuggested
from canonry_domain.log.event import Event
from canonry_domain.log.record import Placed
from canonry_domain.problems import Conflict
from canonry_domain.stories.story import Participant
from canonry_domain.timeline.moment import Moment

MAX_CAST = 100


def join(now: Moment, character: Participant, record_id: str, *, present: bool) -> list[Event]:
    cast = now.company.cast
    if any(member.id == character.id for member in cast):
        raise Conflict("already_in_cast", f"{character.name} is in the cast already.")
    if len(cast) >= MAX_CAST:
        raise Conflict("cast_full", f"A cast has at most {MAX_CAST} characters. Remove one first.")
    here = (*now.company.present, character.id) if present else now.company.present
    return _change(now, Company((*cast, character), here), record_id)


def leave(now: Moment, character_id: str, record_id: str) -> list[Event]:
    """Their messages stay, and if they return they know what they knew."""
    cast = tuple(member for member in now.company.cast if member.id != character_id)
    if not cast:
        raise Conflict("last_in_cast", "A story needs one character. Add another first.")
    here = tuple(id_ for id_ in now.company.present if id_ != character_id)
    return _change(now, Company(cast, here), record_id)


def set_presence(now: Moment, character_ids: Collection[str], record_id: str) -> list[Event]:
    here = {now.company.member(id_, "character_ids").id for id_ in character_ids}
    present = tuple(member.id for member in now.company.cast if member.id in here)
    return _change(now, Company(now.company.cast, present), record_id)


def grant_past(
    now: Moment, character_id: str, message_ids: Sequence[str] | None, record_id: str
) -> list[Event]:
    now.story.require_no_turn()
    granted = PastGranted(
        record_id=record_id,
        anchor=now.anchor(),
        character_id=now.story.person(character_id, "character_id"),
        message_ids=tuple(message_ids or ()),
        through_depth=now.depth if message_ids is None else 0,
    )
    return [granted]


def open_suggestions(
    suggestions: Sequence[Placed[PresenceSuggested]], company: Company, changed_at: int
) -> list[Placed[PresenceSuggested]]:
    """The last for each character since the player set presence, if it would change anything."""
    ordered = sorted(suggestions, key=lambda each: (each.position, each.record.version))
    last = {each.event.character_id: each for each in ordered if each.position[0] > changed_at}
    return [
        last[member.id]
        for member in company.cast
        if member.id in last and last[member.id].event.present != (member.id in company.present)
    ]


def _change(now: Moment, company: Company, record_id: str) -> list[Event]:
    now.story.require_no_turn()
    return [CompanyChanged.to(company, record_id, now.anchor())]
