"""A world as it is shown: to the player beside the story, and to a model in its prompt."""

from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct

from canonry_domain.scenarios.parts import Board, Clock, Ladder, Ledger, Loop, Meter, Part, Per
from canonry_domain.scenarios.scenario import (
    CLOCK_STATES,
    CLUES,
    ENDINGS,
    FACTIONS,
    FIELDS,
    HERE,
    PEOPLE,
    PLACES,
    SECRETS,
    TIME,
    VALUES,
    Secret,
)
from canonry_domain.world.conditions import stage_number
from canonry_domain.world.state import PAIRED, Cell, NoticeKind, World
from canonry_domain.world.words import as_text, duration, time_of_day


class WorldEntry(Struct, frozen=True, kw_only=True):
    item: Annotated[str, Meta(description="Empty where a part has one value.")]
    text: Annotated[str, Meta(description="The value in words: a state, a stage or a figure.")]
    amount: Annotated[float, Meta(description="For a clock, the hours left.")] | None = None
    note: str = ""
    locked: bool = False
    message_id: Annotated[str, Meta(description="The message that last changed it.")] | None = None
    quote: str = ""
    action_id: Annotated[str, Meta(description="Or the player's act that did.")] | None = None


class WorldPart(Struct, frozen=True, kw_only=True):
    id: str
    kind: Literal["meter", "ledger", "clock", "ladder", "board", "loop"]
    name: str
    description: str
    entries: list[WorldEntry]
    locked: bool
    per: Per | None = None
    least: float | None = None
    most: Annotated[float, Meta(description="A bound, a capacity or a clock's hours.")] | None = (
        None
    )
    unit: str = ""
    states: Annotated[tuple[str, ...], Meta(description="Or a ladder's stages.")] = ()


class WorldEntity(Struct, frozen=True, kw_only=True):
    entry: Annotated[WorldEntry, Meta(description="Its name, and `known`, `visited` or `met`.")]
    fields: Annotated[dict[str, WorldEntry], Meta(description="Each `text` has one line a detail.")]


class WorldClue(Struct, frozen=True, kw_only=True):
    entry: WorldEntry
    found: bool
    red_herring: Annotated[bool, Meta(description="Null while its secret is kept.")] | None


class WorldSecret(Struct, frozen=True, kw_only=True):
    id: str
    entry: Annotated[WorldEntry, Meta(description="Its name; `hidden`, `revealed` or `failed`.")]
    text: str | None
    clues: list[WorldClue]
    can_accuse: bool
    suspects: tuple[str, ...]
    missed: tuple[str, ...]
    guesses_left: int | None


class WorldNotice(Struct, frozen=True, kw_only=True):
    kind: NoticeKind
    text: str
    message_id: str | None


class WorldBoard(Struct, frozen=True, kw_only=True):
    time: Annotated[WorldEntry, Meta(description="Its `amount` is the hours since the start.")]
    here: WorldEntry
    parts: list[WorldPart]
    values: list[WorldEntry]
    places: list[WorldEntity]
    people: list[WorldEntity]
    factions: list[WorldEntity]
    secrets: list[WorldSecret]
    ending: WorldEntry | None
    notices: Annotated[list[WorldNotice], Meta(description="The last few, oldest first.")]


def board_of(world: World, *, remembers: bool, spoilers: bool = False) -> WorldBoard:
    """To one who does not remember them, there are no loops."""
    scenario, nothing = world.scenario, Cell("", "")
    parts = [each for each in scenario.parts if remembers or not isinstance(each, Loop)]
    time = time_of_day(scenario, world.hours)
    endings = (
        _entry(world, ENDINGS, cell, note=each.text)
        for each in scenario.endings
        if (cell := world.cell(ENDINGS, each.name))
    )
    return WorldBoard(
        time=_entry(world, TIME, world.cell(TIME) or nothing, text=time),
        here=_entry(world, HERE, world.cell(HERE) or nothing),
        parts=[_part(world, each) for each in parts],
        values=[_entry(world, VALUES, each) for each in world.items(VALUES)],
        places=_entities(world, PLACES),
        people=_entities(world, PEOPLE),
        factions=_entities(world, FACTIONS),
        secrets=[_secret(world, each, spoilers=spoilers) for each in scenario.secrets],
        ending=next(endings, None),
        notices=[
            WorldNotice(kind=n.kind, text=n.text, message_id=n.cause.message_id)
            for n in world.notices
        ],
    )


def _entry(
    world: World,
    part: str,
    cell: Cell,
    field: str = "",
    *,
    item: str | None = None,
    text: str = "",
    amount: float | None = None,
    note: str = "",
) -> WorldEntry:
    cause, value = cell.cause, cell.value
    if amount is None and isinstance(value, float | int) and not isinstance(value, bool):
        amount = value
    return WorldEntry(
        item=_as_called_now(world, cell.name) if item is None else item,
        text=text or ("\n".join(value) if isinstance(value, tuple) else as_text(value)),
        amount=amount,
        note=note,
        locked=world.is_locked(part, cell.name, field),
        message_id=cause.message_id if cause else None,
        quote=cause.quote if cause else "",
        action_id=cause.record_id if cause and not cause.message_id else None,
    )


def _as_called_now(world: World, item: str) -> str:
    names = {each.id: each.name for each in world.people}
    return PAIRED.join(names.get(world.key(name), name) for name in item.split(PAIRED))


def _part(world: World, part: Part) -> WorldPart:
    entries = [_of_part(world, part, each) for each in world.items(part.id)]
    head = partial(
        WorldPart,
        id=part.id,
        name=part.name,
        description=part.description,
        entries=entries,
        locked=world.is_locked(part.id),
    )
    match part:
        case Meter():
            return head(
                kind="meter", per=part.per, least=part.least, most=part.most, unit=part.unit
            )
        case Ledger():
            return head(kind="ledger", least=part.least, most=part.capacity)
        case Clock():
            return head(kind="clock", most=part.hours, states=CLOCK_STATES)
        case Ladder():
            return head(kind="ladder", per=part.per, states=tuple(s.name for s in part.stages))
        case Board():
            return head(kind="board", states=part.states)
        case Loop():
            return head(kind="loop")


def _of_part(world: World, part: Part, cell: Cell) -> WorldEntry:
    match part:
        case Ledger() if by := next(
            (n for k, n in part.per_day.items() if world.key(k) == world.key(cell.name)), 0
        ):
            return _entry(world, part.id, cell, note=f"{by:+g} a day")
        case Clock() if cell.value == "running":
            left = round(world.amount(part.id, "", "due") - world.hours, 6)
            return _entry(world, part.id, cell, amount=left, note=f"{duration(left)} left")
        case Ladder():
            at, shown = (
                stage_number(part, str(cell.value)) or 0,
                world.lines(part.id, cell.name, "shown"),
            )
            ahead = part.stages[at + 1] if shown and at + 1 < len(part.stages) else None
            note = f'{len(shown)} of {ahead.scenes} scenes toward "{ahead.name}"' if ahead else ""
            return _entry(world, part.id, cell, amount=at, note=note)
    return _entry(world, part.id, cell, note=world.state(part.id, cell.name, "note"))


def _entities(world: World, part: str) -> list[WorldEntity]:
    def field_of(name: str, field: str) -> WorldEntry:
        return _entry(world, part, world.cell(part, name, field) or Cell(name, ()), field)

    return [
        WorldEntity(
            entry=_entry(world, part, each),
            fields={field: field_of(each.name, field) for field in FIELDS[part]},
        )
        for each in world.items(part)
    ]


def _secret(world: World, secret: Secret, *, spoilers: bool) -> WorldSecret:
    cell = world.cell(SECRETS, secret.id) or Cell("", "hidden")
    told, missed = spoilers or cell.value == "revealed", world.lines(SECRETS, secret.id, "missed")
    found = [world.cell(CLUES, f"{secret.id} {number}") for number in range(len(secret.clues))]
    return WorldSecret(
        id=secret.id,
        entry=_entry(world, SECRETS, cell, item=secret.name),
        text=secret.text if told else None,
        clues=[
            WorldClue(
                entry=_entry(world, CLUES, at or Cell("", ""), item="", text=clue.text),
                found=bool(at),
                red_herring=clue.red_herring if told else None,
            )
            for clue, at in zip(secret.clues, found, strict=True)
            if at or spoilers
        ],
        can_accuse=bool(secret.answers) and cell.value == "hidden",
        suspects=secret.suspects,
        missed=missed,
        guesses_left=max(secret.guesses - len(missed), 0) if secret.guesses else None,
    )
