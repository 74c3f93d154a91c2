"""Which of a world's things a model means, and whether a message speaks of it."""

from canonry_domain.extraction.passage import Place
from canonry_domain.quotes import mentions
from canonry_domain.recall.terms import terms
from canonry_domain.scenarios.scenario import FACTIONS, PEOPLE, PLACES
from canonry_domain.world.state import PAIRED, World

_KEPT_IN = {"character": PEOPLE, "pair": PEOPLE, "faction": FACTIONS, "place": PLACES}


def as_called(world: World, part: str, name: str, per: str = "item") -> str:
    """The name of the one thing that it stands for. Else itself, where a new one may come."""
    if per == "pair":
        names = [as_called(world, part, each, "character") for each in _each_of(name)]
        keys = {world.key(each) for each in names if each} | (
            {world.people[0].id} if len(names) == 1 else set()
        )
        return (
            world.subject(per, PAIRED.join(names))
            if all(names) and len(keys) == 2 >= len(names)
            else ""
        )
    known = [each.name for each in world.items(_KEPT_IN.get(per, part))]
    known += [each.name for each in world.people] if per == "character" or part == PEOPLE else []
    same = [each for each in known if world.key(each) == world.key(name)]
    wanted = set(terms(name))
    # "The surgeon" is short for "The ship's surgeon", and "Doctor Vane" long for "Vane".
    near = {world.key(each): each for each in known if wanted and wanted <= set(terms(each))}
    if len(near) != 1 and part in (PEOPLE, FACTIONS):
        near = {world.key(each): each for each in known if mentions(name, each)}
    if same or len(near) == 1:
        return (*same, *near.values())[0]
    return name if per == "item" else ""


def is_spoken_of(world: World, item: str, place: Place) -> bool:
    """By a word of its name, here or in the message before. The speaker and the player are."""
    lines = [line for line in (place.line, place.line.previous) if line]
    there = {world.people[0].id, place.line.said.speaker_id}
    return all(
        world.key(name) in there
        or any(line.terms & set(terms(name)) or mentions(line.said.text, name) for line in lines)
        for name in item.split(PAIRED)
    )


def _each_of(pair: str) -> list[str]:
    return [
        each.strip()
        for each in pair.replace(" and ", PAIRED).replace("&", PAIRED).split(PAIRED)
        if each.strip()
    ]
