"""What models answer, unchecked. Fields are in the order that it writes them."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.memory.memory import Mode
from canonry_domain.preferences.events import PreferenceKind
from canonry_domain.relationships.events import Feeling
from canonry_domain.review.events import FindingKind
from canonry_domain.scene.item import SceneItem, SceneKind
from canonry_domain.skills.events import SkillKind
from canonry_domain.threads.kinds import ThreadKind, ThreadState

MAX_FIELD_CHARS = 500

Refusal = Literal[
    "incomplete",
    "quote_not_found",
    "out_of_character",
    "question",
    "hypothetical",
    "not_in_quote",
    "withdrawn_echo",
    "unknown_subject",
    "wrong_subject",
    "negation_differs",
    "wrong_kind",
    "kept_as_thread",
    "unknown_thread",
    "already_open",
    "no_change",
    "not_in_prompt",
    "not_witnessed",
    "identity_label",
    "too_few_sessions",
    "stock_gesture",
    "already_known",
    "not_in_card",
    "only_attempted",
    "unknown_part",
    "no_sign",
    "no_such_source",
]


class ProposedFact(Struct, frozen=True, kw_only=True):
    quote: str
    subject: str
    fact: str
    attribute: str = "other"
    value: str
    mode: Mode = "claimed"


class ProposedItem(Struct, frozen=True, kw_only=True):
    kind: SceneKind
    value: str
    who: str = ""
    quote: str = ""
    """Empty for an item that has not changed."""


class ProposedStep(Struct, frozen=True, kw_only=True):
    quote: str
    kind: ThreadKind
    text: str
    """For a thread that comes due or closes, the text under which it was listed."""
    state: ThreadState = "open"


class ProposedMove(Struct, frozen=True, kw_only=True):
    quote: str
    who: str
    present: bool


class ProposedShowing(Struct, frozen=True, kw_only=True):
    quote: str
    skill: int
    """Its number in the briefing."""


class ProposedFeeling(Struct, frozen=True, kw_only=True):
    quote: str
    who: str
    toward: str
    feeling: Feeling
    change: Literal["up", "down"]


class ProposedPreference(Struct, frozen=True, kw_only=True):
    quote: str
    text: str
    kind: PreferenceKind = "ordinary"


class ProposedChange(Struct, frozen=True, kw_only=True):
    quote: str
    part: str
    item: str = ""
    field: str = ""
    by: float = 0
    to: str = ""


class ProposedChoice(Struct, frozen=True, kw_only=True):
    action: str
    consequence: str = ""


class ProposedPoint(Struct, frozen=True, kw_only=True):
    who: str = ""
    text: str
    sources: list[int] = []


class ProposedBrief(Struct, frozen=True, kw_only=True):
    aim: list[ProposedPoint] = []
    intent: list[ProposedPoint] = []
    boundary: list[ProposedPoint] = []
    beat: list[ProposedPoint] = []
    fact: list[ProposedPoint] = []
    for_the_player: list[ProposedPoint] = []
    relationship: list[ProposedPoint] = []
    change: list[ProposedPoint] = []


class ProposedFinding(Struct, frozen=True, kw_only=True):
    quote: str
    reason: str
    kind: FindingKind


class ProposedPattern(Struct, frozen=True, kw_only=True):
    quotes: list[str]
    skill: str
    kind: SkillKind = "pattern"


class ProposedLapse(Struct, frozen=True, kw_only=True):
    quote: str
    against: str
    reason: str


class ProposedSelfModel(Struct, frozen=True, kw_only=True):
    text: str


class Answer(Struct, frozen=True, kw_only=True):
    """About one exchange."""

    facts: list[ProposedFact] = []
    scene: list[ProposedItem] = []
    """The whole scene as it stands after the exchange."""
    threads: list[ProposedStep] = []
    presence: list[ProposedMove] = []
    shown: list[ProposedShowing] = []
    feelings: list[ProposedFeeling] = []
    preferences: list[ProposedPreference] = []
    world: list[ProposedChange] = []

    def leaving(self, unseen: Iterable[SceneItem]) -> Self:
        """The gate takes an omission for news, so what the proposer never saw is put back."""
        same = (ProposedItem(kind=item.kind, value=item.value, who=item.who) for item in unseen)
        return replace(self, scene=[*self.scene, *same])


def complete(*fields: str) -> bool:
    return all(0 < len(field.strip()) <= MAX_FIELD_CHARS for field in fields)
