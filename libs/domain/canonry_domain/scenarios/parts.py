"""The typed parts from which every kind of story is built."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_AMOUNT = 1e12
MAX_LISTED = 200

Label = Annotated[str, Meta(min_length=1, max_length=200)]
Prose = Annotated[str, Meta(max_length=8_000)]
Amount = Annotated[float, Meta(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
PartId = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Per = Literal["story", "character", "pair", "faction", "place", "item"]


class Data(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A misspelt field is refused by name."""


class Condition(Data, frozen=True, kw_only=True):
    """Something that is so of a part, or of one of its items.

    With a `state` and no `item`, it counts the items that are in that state.
    """

    part: PartId
    item: Annotated[str, Meta(max_length=200)] = ""
    state: Annotated[str, Meta(max_length=200)] = ""
    at_least: Amount | None = None
    at_most: Amount | None = None


class Change(Data, frozen=True, kw_only=True):
    """An amount moves `by` so much. Anything else is set `to` something."""

    part: PartId
    item: Annotated[str, Meta(max_length=1_000)] = ""
    field: Annotated[str, Meta(max_length=40)] = ""
    by: Amount = 0
    to: Prose = ""


Conditions = Annotated[tuple[Condition, ...], Meta(max_length=20, description="All must hold.")]
Changes = Annotated[tuple[Change, ...], Meta(max_length=20)]
Labels = Annotated[tuple[Label, ...], Meta(max_length=MAX_LISTED)]
Amounts = Annotated[dict[Label, Amount], Meta(max_length=MAX_LISTED)]


class BasePart(Data, frozen=True, kw_only=True, tag_field="kind"):
    id: PartId
    name: Label
    description: Annotated[Prose, Meta(description="What moves it. Models are told this.")] = ""
    rewinds: Annotated[bool, Meta(description="Whether a loop's reset puts it back.")] = True


class Meter(BasePart, frozen=True, kw_only=True, tag="meter"):
    """A number that stays within bounds."""

    least: Amount = 0
    most: Amount = 10
    start: Amount = 0
    stride: Annotated[Amount, Meta(description="The most that one message moves it.")] | None = None
    unit: Annotated[str, Meta(max_length=20)] = ""
    per: Per = "story"
    starts: Annotated[Amounts, Meta(description="For those that do not begin at `start`.")] = {}


class Ledger(BasePart, frozen=True, kw_only=True, tag="ledger"):
    """Balances and stock. What one message does to any ledgers stands or falls together."""

    start: Amounts = {}
    open: Annotated[bool, Meta(description="Whether play can add accounts.")] = False
    least: Amount = 0
    capacity: Annotated[Amount, Meta(description="For all accounts together.")] | None = None
    per_day: Annotated[Amounts, Meta(description="Added at each midnight.")] = {}


class Clock(BasePart, frozen=True, kw_only=True, tag="clock"):
    """A deadline in story time. It is `waiting`, `running`, `due` or `stopped`."""

    hours: Annotated[float, Meta(ge=0, le=1_000_000)]
    starts_when: Conditions = ()
    stops_when: Conditions = ()
    repeats: bool = False
    text: Annotated[Prose, Meta(description="What happens when it falls due.")] = ""
    then: Changes = ()


class Stage(Data, frozen=True, kw_only=True):
    name: Label
    description: Prose = ""
    premature: Annotated[Prose, Meta(description="What is too soon at this stage.")] = ""
    when: Conditions = ()
    scenes: Annotated[int, Meta(ge=1, le=100, description="How many must show it first.")] = 1
    signs: Annotated[Labels, Meta(description="English evidence needs one of these phrases.")] = ()
    then: Changes = ()


class Ladder(BasePart, frozen=True, kw_only=True, tag="ladder"):
    """Stages in order, taken one step at a time."""

    stages: Annotated[tuple[Stage, ...], Meta(min_length=2, max_length=50)]
    per: Per = "story"
    automatic: Annotated[bool, Meta(description="Conditions alone move it, never a model.")] = False
    setbacks: Annotated[Labels, Meta(description="A step back needs one of these phrases.")] = ()


class BoardItem(Data, frozen=True, kw_only=True):
    name: Label
    note: Prose = ""
    state: Annotated[str, Meta(max_length=200, description="By default the board's first.")] = ""
    needs: Annotated[Conditions, Meta(description="Before it leaves the first state.")] = ()
    then: Annotated[Changes, Meta(description="As it does. A cost must be met in full.")] = ()


class Board(BasePart, frozen=True, kw_only=True, tag="board"):
    """Items, each in one of some states."""

    states: Annotated[tuple[Label, ...], Meta(min_length=1, max_length=20)]
    items: Annotated[tuple[BoardItem, ...], Meta(max_length=MAX_LISTED)] = ()
    open: Annotated[bool, Meta(description="Whether play can add items.")] = False
    reversible: Annotated[bool, Meta(description="Whether an item can go back.")] = False
    takes_choices: Annotated[bool, Meta(description="A picked choice is added to it.")] = False


class Loop(BasePart, frozen=True, kw_only=True, tag="loop"):
    """Time that begins again. Only those who remember are told its `description`."""

    when: Conditions = ()
    phrases: Annotated[Labels, Meta(description="A player's line with one resets it at once.")] = ()
    remembered_by: Annotated[Labels, Meta(description="Beside the player and the narrator.")] = ()
    text: Annotated[Prose, Meta(description="How a new loop opens.")] = "Time begins again."


Part = Meter | Ledger | Clock | Ladder | Board | Loop
