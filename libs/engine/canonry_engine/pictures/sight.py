"""What could be seen at one message, read from the story as it stood then."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from canonry_domain.characters.macros import Macros, Occasion
from canonry_domain.memory.knowledge import Known
from canonry_domain.pictures.clothes import worn
from canonry_domain.pictures.looks import action_in, looks_in
from canonry_domain.quotes import mentions
from canonry_domain.recall.terms import normal
from canonry_domain.scenarios.scenario import PEOPLE, PLACES
from canonry_domain.scene.scene import InScene
from canonry_domain.stories.story import NARRATOR_ID, Participant
from canonry_domain.text import one_line
from canonry_domain.timeline.message import Message
from canonry_domain.world.state import World
from canonry_engine.engine import Engine
from canonry_engine.scene import read_scene
from canonry_store import library, memory, timeline
from canonry_store.view import View

MAX_PEOPLE = 6
MEMORIES_READ = 500
_OF_A_BODY = ("other", "age", "species")


@dataclass(frozen=True)
class Figure:
    name: str
    looks: Sequence[str] = ()
    clothes: Sequence[str] = ()
    holds: Sequence[str] = ()


@dataclass(frozen=True)
class Sight:
    setting: Sequence[str]
    people: Sequence[Figure]
    action: str
    teller: str
    """Whom "I" means in the action, unless it is the narrator's."""


def who_was_there(view: View, message: Message) -> list[Participant]:
    """Of a crowd, the speaker and those whom the message names come first."""
    story = view.story
    there = [each for each in (*story.characters, story.persona) if each.id in message.witnesses]
    there.sort(key=lambda p: (p.id != message.speaker_id, not mentions(message.text, p.name)))
    return there[:MAX_PEOPLE]


async def read_sight(engine: Engine, view: View, message: Message) -> Sight:
    """`view` is the player's, and ends at `message`."""
    # A picture is shown to all who heard its message, so it has nothing from another whisper.
    aloud = await view.looking(grants=()).of(NARRATOR_ID)
    scene = await read_scene(aloud)
    if message.whisper:
        scene += [e for e in await read_scene(view) if e.placed.record.message_id == message.id]
    world = await engine.worlds.read(aloud) if view.story.scenario else None
    there = who_was_there(view, message)
    cards = await library.cards(view.db, view.story_id, [view.story.persona, *there])
    occasion = Occasion(persona=cards[view.story.persona.id], story_seed=view.story.seed)
    macros, known = Macros(occasion, engine.settings.limits), await _memories(aloud, there)
    people = []
    for person in [*there, *_bystanders(view, world, message)][:MAX_PEOPLE]:
        card = cards.get(person.id)
        described = [macros.fill(card.description, card)] if card else []
        remembered = [each.text for each in known if _is_about(each, person)]
        people.append(await _figure(view, person, described, remembered, scene, world))
    action = "" if message.aside else action_in(message.text)
    teller = "" if message.speaker_id == NARRATOR_ID else view.story.names[message.speaker_id]
    return Sight(_setting(scene, world), people, action, teller)


async def _figure(
    view: View,
    person: Participant,
    described: list[str],
    remembered: list[str],
    scene: Sequence[InScene],
    world: World | None,
) -> Figure:
    names = {normal(name) for name in (person.name, *person.aliases)}
    theirs = [each for each in scene if each.item.who and normal(each.item.who) in names]
    from_card, usual = looks_in(described, person.name)
    looks = [*from_card, *looks_in(remembered, person.name)[0]]
    garments = [(0, each) for each in usual]
    garments += [(e.placed.order, e.item.value) for e in theirs if e.item.kind == "wears"]
    if world:
        told = [one_line(each).rstrip(".") for each in world.lines(PEOPLE, person.name, "looks")]
        looks = [*told, *(each for each in looks if not any(each.endswith(t) for t in told))]
        when = await _dressed_at(view, world, person.name)
        garments += [(when, each) for each in world.lines(PEOPLE, person.name, "wearing")]
    clothes = worn((when, one_line(each).rstrip(".")) for when, each in garments)
    holds = [one_line(each.item.value) for each in theirs if each.item.kind == "holds"]
    return Figure(person.name, looks, clothes, holds)


async def _dressed_at(view: View, world: World, name: str) -> int:
    """As `Placed.order` counts. How a scenario begins comes after a card, and before all play."""
    cell = world.cell(PEOPLE, name, "wearing")
    if not (cause := cell.cause if cell else None):
        return 1
    if cause.message_id:
        return (await timeline.message(view.db, view.story_id, cause.message_id)).born
    return cause.version


def _bystanders(view: View, world: World | None, message: Message) -> list[Participant]:
    """A world's people have no stamp, so they are there if the narration names them."""
    if not world:
        return []
    cast, action = view.story.people, action_in(message.text)
    met = (each.name for each in world.items(PEOPLE) if world.key(each.name) not in cast)
    return [Participant("", 0, name) for name in met if mentions(action, name)]


def _setting(scene: Iterable[InScene], world: World | None) -> list[str]:
    items = [each.item for each in scene if each.item.kind not in ("wears", "holds")]
    told = [each.value for each in items]
    if world and world.here:
        described = world.lines(PLACES, world.here, "description")[:1]
        told = [world.here, *described, *(each.value for each in items if each.kind != "place")]
    return [one_line(each).rstrip(".") for each in told]


async def _memories(view: View, people: Sequence[Participant]) -> list[Known]:
    """Those that are true now, with the player's own first."""
    slots = [f"{each.id}|{attribute}" for each in people for attribute in _OF_A_BODY]
    found = await memory.in_slots(view.db, view.story_id, slots, MEMORIES_READ)
    ids = {each.id for each in found} | await memory.ids_ruled_on(view, pins=True)
    known = (await memory.knowledge(view, ids)).memories.values()
    true = [each for each in known if each.citable and each.standing == "current"]
    return sorted(true, key=lambda each: not each.pinned)


def _is_about(known: Known, person: Participant) -> bool:
    if known.claim:
        return known.claim.subject_id == person.id and not known.claim.denied
    return known.text.startswith(person.name)
