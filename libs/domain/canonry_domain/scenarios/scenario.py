from typing import Annotated, Literal

from msgspec import Meta

from canonry_domain.scenarios.parts import (
    MAX_LISTED,
    Amount,
    Changes,
    Conditions,
    Data,
    Label,
    Labels,
    Loop,
    Part,
    Prose,
)

Play = Literal["actions", "choices", "storyteller"]
TypeId = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9-]{0,39}$")]

# What every world has. Conditions and changes name these as they name parts.
TIME, HERE, VALUES = "time", "here", "values"
PLACES, PEOPLE, FACTIONS = "places", "people", "factions"
SECRETS, CLUES, ENDINGS = "secrets", "clues", "endings"
BUILT_IN = (TIME, HERE, VALUES, PLACES, PEOPLE, FACTIONS, SECRETS, CLUES, ENDINGS)
FIELDS = {
    PLACES: ("description", "connections", "hazards", "objects"),
    PEOPLE: ("profile", "voice", "goals", "boundaries", "looks", "wearing"),
    FACTIONS: ("description", "goals"),
}
CLOCK_STATES = ("waiting", "running", "due", "stopped")
SECRET_STATES = ("hidden", "revealed", "failed")


class ScenarioPlace(Data, frozen=True, kw_only=True):
    name: Label
    description: Prose = ""
    connections: Annotated[Labels, Meta(description="Each can be walked both ways.")] = ()
    hazards: Labels = ()
    objects: Labels = ()


class ScenarioPerson(Data, frozen=True, kw_only=True):
    """All of this is public. What only they know is a secret."""

    name: Label
    profile: Prose = ""
    voice: Prose = ""
    goals: Prose = ""
    boundaries: Prose = ""
    looks: Prose = ""
    wearing: Prose = ""
    cast: Annotated[
        Literal["no", "away", "present"],
        Meta(description="Whether a story begins with them in its cast, and where."),
    ] = "no"


class ScenarioFaction(Data, frozen=True, kw_only=True):
    name: Label
    description: Prose = ""
    goals: Prose = ""


class ScenarioValue(Data, frozen=True, kw_only=True):
    """It keeps the type that it starts with."""

    name: Label
    start: bool | Amount | Prose
    rewinds: bool = True


class ScenarioLore(Data, frozen=True, kw_only=True):
    name: Label
    keys: Annotated[Labels, Meta(description="With none, it is in every prompt.")] = ()
    text: Prose


class Clue(Data, frozen=True, kw_only=True):
    text: Annotated[Prose, Meta(min_length=1)]
    when: Conditions = ()
    red_herring: bool = False
    then: Changes = ()


class Secret(Data, frozen=True, kw_only=True):
    """No model can change it. Until it is revealed, only its `known_by` are told it."""

    id: Annotated[str, Meta(description="Given when it is saved.")] = ""
    name: Annotated[str, Meta(max_length=200, description="Shown from the start.")] = ""
    text: Annotated[Prose, Meta(min_length=1)]
    known_by: Annotated[Labels, Meta(description="Characters, by id or by name.")] = ()
    clues: Annotated[tuple[Clue, ...], Meta(max_length=MAX_LISTED)] = ()
    answers: Annotated[Labels, Meta(description="An accusation with one of these is right.")] = ()
    suspects: Annotated[Labels, Meta(description="What the player may accuse.")] = ()
    guesses: Annotated[int, Meta(ge=1, le=100, description="Accusations allowed.")] | None = None
    when: Annotated[Conditions, Meta(description="It comes out by itself once these hold.")] = ()


class Ending(Data, frozen=True, kw_only=True):
    name: Label
    text: Prose = ""
    when: Annotated[Conditions, Meta(min_length=1)]


class Setup(Data, frozen=True, kw_only=True):
    """All of a scenario for which its type may have defaults."""

    role: Annotated[Prose, Meta(description="Who the player is.")] = ""
    guidance: Annotated[Prose, Meta(description="How this kind of story is told.")] = ""
    opening: Annotated[Prose, Meta(description="The narrator's first message.")] = ""
    narrator_leads: Annotated[bool, Meta(description="Unless someone is addressed.")] = False
    play: Play = "actions"
    start_hour: Annotated[float, Meta(ge=0, lt=24)] = 8
    start_place: Annotated[str, Meta(max_length=200)] = ""
    bound_to_map: Annotated[bool, Meta(description="A move needs a connection.")] = False
    places: Annotated[tuple[ScenarioPlace, ...], Meta(max_length=MAX_LISTED)] = ()
    people: Annotated[tuple[ScenarioPerson, ...], Meta(max_length=MAX_LISTED)] = ()
    factions: Annotated[tuple[ScenarioFaction, ...], Meta(max_length=MAX_LISTED)] = ()
    values: Annotated[tuple[ScenarioValue, ...], Meta(max_length=MAX_LISTED)] = ()
    lore: Annotated[tuple[ScenarioLore, ...], Meta(max_length=MAX_LISTED)] = ()
    parts: Annotated[tuple[Part, ...], Meta(max_length=50)] = ()
    secrets: Annotated[tuple[Secret, ...], Meta(max_length=50)] = ()
    endings: Annotated[tuple[Ending, ...], Meta(max_length=50)] = ()

    def part(self, part_id: str) -> Part | None:
        return next((each for each in self.parts if each.id == part_id), None)

    @property
    def loop(self) -> Loop | None:
        return next((each for each in self.parts if isinstance(each, Loop)), None)


class Scenario(Setup, frozen=True, kw_only=True):
    """It holds its type's parts, so it plays the same wherever it goes."""

    type: TypeId
    title: Label
    premise: Prose


class ScenarioType(Setup, frozen=True, kw_only=True):
    id: TypeId
    name: Label
    description: Prose = ""
