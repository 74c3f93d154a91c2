from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime

from canonry_domain.chapters.cuts import Cut
from canonry_domain.company.company import Company
from canonry_domain.company.events import CompanyChanged
from canonry_domain.log.event import ActionUndone, Anchor, Event, Recorded
from canonry_domain.log.record import Placed
from canonry_domain.memory.events import AboutMemory
from canonry_domain.memory.policy import Policy
from canonry_domain.problems import Conflict, Invalid
from canonry_domain.stories.events import (
    LibraryRef,
    PersonRevised,
    PolicySet,
    StoryCreated,
    StoryText,
)
from canonry_domain.stories.story import NARRATOR_ID, Participant, Story
from canonry_domain.timeline.events import MessageWritten, SessionStarted


def create_story(
    title: str,
    cast: Sequence[Participant],
    persona: Participant,
    *,
    greetings: Sequence[str],
    at: datetime,
    new_id: Callable[[], str],
    policy: Policy,
    demo: bool = False,
    seed: str = "",
    away: Collection[str] = (),
    opening: str = "",
) -> list[Event]:
    """The narrator's opening and the first character's greetings are alternatives."""
    company = Company(tuple(cast), tuple(member.id for member in cast if member.id not in away))
    firsts = [(NARRATOR_ID, opening)] * bool(opening) + [(cast[0].id, each) for each in greetings]
    witnesses = tuple(sorted({*company.present, persona.id, NARRATOR_ID}))
    root = Anchor(None, 0, witnesses)
    return [
        StoryCreated(
            persona=LibraryRef(persona.id, persona.revision),
            demo=demo,
            seed=seed or new_id(),
            text=StoryText(title, persona.name),
        ),
        *([] if policy == Policy() else [PolicySet(policy=policy)]),
        CompanyChanged.to(company, new_id(), None),
        SessionStarted(record_id=new_id(), anchor=root, number=1, at=at, fresh=True),
        *(
            MessageWritten(
                message_id=new_id(),
                parent_id=None,
                depth=1,
                session=1,
                cut=Cut(),
                speaker_id=speaker_id,
                witnesses=witnesses,
                at=at,
                chosen=number == 0,
                greeting=True,
                text=greeting,
            )
            for number, (speaker_id, greeting) in enumerate(firsts)
        ),
    ]


def take_up(story: Story, people: Iterable[Participant]) -> list[Event]:
    return [
        PersonRevised(person=LibraryRef(each.id, each.revision), text=(each.name, *each.aliases))
        for each in people
        if each.revision > story.people[each.id].revision
    ]


def undo(
    story: Story, action: Placed[Recorded], company_change: Placed[CompanyChanged]
) -> list[Event]:
    """`company_change` is the one in force, which says all that those before it said."""
    event = action.event
    opening = isinstance(event, CompanyChanged) and event.anchor is None
    if opening or not event.undoable:
        raise Invalid("cannot_undo", "This is not one of the player's actions that can be undone.")
    if action.record.undone:
        return []
    if not isinstance(event, AboutMemory):  # As when it was done: a reply has its witnesses.
        story.require_no_turn()
    if isinstance(event, CompanyChanged) and event.record_id != company_change.record.id:
        raise Conflict(
            "superseded", "The cast or presence has changed since. Undo that first, or set it anew."
        )
    return [ActionUndone(record_id=event.record_id, record_type=event.type)]
