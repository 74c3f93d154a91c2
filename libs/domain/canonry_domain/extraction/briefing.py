"""What the extractor and the gate are given: only what all of an exchange's witnesses know."""

from msgspec import Struct

from canonry_domain.memory.claim import Claim
from canonry_domain.scene.item import SceneItem
from canonry_domain.threads.kinds import ThreadKind, ThreadState
from canonry_domain.world.state import World


class Said(Struct, frozen=True, kw_only=True):
    """One message of an exchange."""

    message_id: str
    speaker_id: str
    speaker: str
    text: str
    withdrawn: frozenset[str] = frozenset()
    """For a reply: the terms since edited out of, or deleted with, what it answered."""
    session: int = 0
    skill_ids: frozenset[str] = frozenset()
    """For a reply as a model wrote it: the skills and traits that were in its prompt."""


class Person(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    present: bool = True
    """Whether they witnessed the exchange."""
    is_player: bool = False


class OpenThread(Struct, frozen=True, kw_only=True):
    id: str
    kind: ThreadKind
    state: ThreadState
    text: str


class ListedSkill(Struct, frozen=True, kw_only=True):
    id: str
    number: int
    who: str
    text: str


class Briefing(Struct, frozen=True, kw_only=True):
    people: tuple[Person, ...]
    """The persona and the cast. The narrator may speak, but is nobody's "I" or "you"."""
    scene: tuple[SceneItem, ...] = ()
    threads: tuple[OpenThread, ...] = ()
    known: tuple[Claim, ...] = ()
    """The known claims nearest in meaning, so that a fact told again can be told the same way."""
    skills: tuple[ListedSkill, ...] = ()
    development: bool = False
    """Whether relationships and preferences are asked for."""
    world: World | None = None
    parts: tuple[str, ...] = ()
    """A line on each part of the world that a model may move."""
    after_a_reset: frozenset[str] = frozenset()
    """The messages that would be telling of the last reset, and not of another."""
