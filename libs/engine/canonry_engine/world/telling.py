"""What a writer, or the extractor, is told of the world. No secret passes through here."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from canonry_domain.context.manifest import Part
from canonry_domain.recall.terms import terms
from canonry_domain.scenarios.parts import Ladder
from canonry_domain.scenarios.scenario import PEOPLE, SECRETS
from canonry_domain.world.board import WorldBoard, WorldEntity, WorldEntry, WorldPart, board_of
from canonry_domain.world.state import PAIRED, World
from canonry_engine.prompts import Prompt

PROMPT = Prompt("world/prompt.j2")

# Of a longer list, those that are spoken of are told, and then the newest.
ENTRIES_TOLD = 16
ENTITIES_TOLD = 4
NAMES_TOLD = 12


def for_a_writer(
    world: World,
    *,
    remembers: bool,
    told_through: int,
    talk: str,
    described: Sequence[str],
    met: Collection[str],
) -> Iterator[tuple[Part, str, str]]:
    """Lines in the order in which they matter, each with its part and its reason.

    `talk` is the last that was said, and `described` names those whose cards are in the prompt.
    `met` has the ids of the characters whom the writer knows to be in the story.
    """
    board, user = _among(world, board_of(world, remembers=remembers), met), world.people[0].name
    spoken = set(terms(talk))
    for each in world.notices:
        if each.cause.version > told_through:
            yield (
                "notice",
                PROMPT.render("notice", kind=each.kind, text=each.text, user=user),
                each.kind,
            )
    yield "world", PROMPT.render("labelled", label="Time", text=board.time.text), "time"
    here = [each for each in board.places if each.entry.item == board.here.text]
    yield from (("world", PROMPT.render("entity", label="Place", entity=e), "place") for e in here)
    if board.ending:
        ending = f"{board.ending.item}. {board.ending.note}"
        yield "world", PROMPT.render("labelled", label="The ending", text=ending), "ending"
    for part in board.parts:
        yield from (("world", line, part.kind) for line in _of_a_part(world, part, spoken))
    for value in _first(board.values, spoken, ENTRIES_TOLD):
        yield "world", PROMPT.render("labelled", label=value.item, text=value.text), "value"
    yield from (("world", line, "clue") for line in _come_to_light(world, board))
    for name in described:  # A card has all but this.
        if worn := "; ".join(world.lines(PEOPLE, name, "wearing")):
            yield "world", PROMPT.render("labelled", label=f"{name} wears", text=worn), "clothing"
    known = {world.key(name) for name in (*described, board.here.text)}
    for label, entities in ("", board.people), ("", board.factions), ("Elsewhere", board.places):
        others = [each for each in entities if world.key(each.entry.item) not in known]
        for entity in [e for e in others if spoken & {*terms(e.entry.item)}][-ENTITIES_TOLD:]:
            yield "world", PROMPT.render("entity", label=label, entity=entity), "it is spoken of"
    for label, entities in ("People", board.people), ("Factions", board.factions):
        if names := _names(entities, spoken):
            yield "world", PROMPT.render("labelled", label=label, text=", ".join(names)), "names"


def for_the_extractor(world: World, passage: str, met: Collection[str]) -> tuple[str, ...]:
    board, spoken = _among(world, board_of(world, remembers=True), met), set(terms(passage))
    movable = (
        each
        for each in board.parts
        if each.kind != "clock" and not getattr(world.parts[each.id], "automatic", False)
    )
    names = {
        kind: _names(getattr(board, kind), spoken) for kind in ("places", "people", "factions")
    }
    return (
        *(
            PROMPT.render("for_extraction", part=p, entries=_first(p.entries, spoken, ENTRIES_TOLD))
            for p in movable
        ),
        *PROMPT.render("setting_for_extraction", board=board, **names).splitlines(),
    )


def _among(world: World, board: WorldBoard, met: Collection[str]) -> WorldBoard:
    """Each character has a place on some parts, which must not tell of one who came unseen."""
    strangers = {each.id for each in world.people[1:]}.difference(met)

    def is_told(entry: WorldEntry) -> bool:
        moved = entry.message_id or entry.action_id
        return bool(moved) or strangers.isdisjoint(world.key(entry.item).split(PAIRED))

    return replace(
        board,
        parts=[
            replace(p, entries=[*filter(is_told, p.entries)])
            if p.per in ("character", "pair")
            else p
            for p in board.parts
        ],
    )


def _of_a_part(world: World, part: WorldPart, spoken: set[str]) -> Iterator[str]:
    entries = _first(part.entries, spoken, ENTRIES_TOLD)
    if isinstance(ladder := world.parts[part.id], Ladder):
        for entry in entries:
            at = int(entry.amount or 0)
            beyond = ladder.stages[at + 2 :]
            yield PROMPT.render(
                "stage", ladder=ladder, who=entry.item, stage=ladder.stages[at], beyond=beyond
            )
    elif not (part.kind == "clock" and entries[0].text == "waiting"):
        yield PROMPT.render("part", part=part, entries=entries)


def _come_to_light(world: World, board: WorldBoard) -> Iterator[str]:
    for secret in board.secrets:
        # One that the player revealed is in the prompt already, as pinned canon.
        if secret.text and not world.cell(SECRETS, secret.id, "pinned"):
            yield PROMPT.render("labelled", label="Now known", text=secret.text)
        for clue in secret.clues:
            label = "A false lead" if clue.red_herring else "A clue"
            yield PROMPT.render("labelled", label=label, text=clue.entry.text)
        if secret.missed:
            yield PROMPT.render("labelled", label="Wrongly accused", text=", ".join(secret.missed))


def _first(entries: Sequence[WorldEntry], spoken: set[str], most: int) -> list[WorldEntry]:
    ranked = sorted(
        range(len(entries)), key=lambda at: (bool(spoken & {*terms(entries[at].item)}), at)
    )
    return [entries[at] for at in sorted(ranked[-most:])]


def _names(entities: Sequence[WorldEntity], spoken: set[str]) -> list[str]:
    return [each.item for each in _first([each.entry for each in entities], spoken, NAMES_TOLD)]
