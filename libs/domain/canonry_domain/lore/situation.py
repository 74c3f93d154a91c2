"""The moment for which lore is chosen, as one writer knows it, and what that alone rules out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from canonry_domain.characters.card import Card
from canonry_domain.lore.book import Knowers, Scanned, Trigger
from canonry_domain.lore.rules import Rule
from canonry_domain.lore.verdicts import Verdict
from canonry_domain.text import counted, unaccented


@dataclass(frozen=True)
class Reader:
    id: str
    names: Collection[str]
    tags: Collection[str] = ()

    @classmethod
    def of(cls, person_id: str, card: Card, aliases: Collection[str] = ()) -> Self:
        return cls(person_id, (card.name, card.called, card.file_name, *aliases), card.tags)

    def knows(self, knowers: Knowers) -> bool:
        if not (knowers.people or knowers.tags):
            return True
        # SillyTavern names a character by the card's file.
        people = [name.removesuffix(".png") for name in knowers.people]
        named = self.id in people or _any_shared(people, self.names)
        return (named or _any_shared(knowers.tags, self.tags)) != knowers.excluded


@dataclass(frozen=True, kw_only=True)
class Situation:
    messages: Sequence[str]
    """Newest first, each after its speaker's name."""
    scan_depth: int
    line: str = ""
    """What is being answered. Entries are found by its meaning, less these people's `names`."""
    names: Collection[str] = ()
    fields: Mapping[Scanned, str] = field(default_factory=dict)
    readers: Sequence[Reader] | None = None
    """An entry is known if one of them knows it. With None, all are."""
    by_meaning: Mapping[Rule, float] = field(default_factory=dict)
    outlets: Collection[str] | None = None
    """Those that the prompt has. With None, all."""
    searching: bool = False
    """The text is a search: even a constant entry has to match, and none fires another."""
    clock: Callable[[], float] = lambda: 0
    """In seconds, for the limit on all patterns together."""

    story: "InAStory | None" = None
    """Without one, nothing is left to chance and no timer or count stands in the way."""

    def is_known(self, rule: Rule) -> bool:
        return self.readers is None or any(r.knows(rule.entry.known_by) for r in self.readers)

    def obstacle(self, rule: Rule) -> Verdict | None:
        """What stops an entry whatever the text is."""
        if not rule.entry.enabled:
            return Verdict(rule, "disabled", "it is switched off")
        if not self.is_known(rule):
            return Verdict(rule, "unknown", "the writer does not know it")
        if rule.decorated.dont_activate and not rule.decorated.activate:
            return Verdict(rule, "disabled", "it has @@dont_activate")
        return self.story.obstacle(rule) if self.story else None


@dataclass(frozen=True, kw_only=True)
class InAStory:
    seed: str
    trigger: Trigger
    length: int
    """How many messages the writer knows."""
    unanswered: int
    """How many of those came after their own last reply."""
    replies: int = 0
    """How many are their own."""
    greeting: int | None = None
    fired_at: Mapping[str, int] = field(default_factory=dict)
    """By entry, `length` when it last fired."""

    def age(self, rule: Rule) -> int | None:
        """None if it has not fired."""
        at = self.fired_at.get(rule.entry.id)
        return None if at is None else self.length - at

    def is_sticky(self, rule: Rule) -> bool:
        age = self.age(rule)
        lasting = rule.decorated.keep_activate_after_match
        return age is not None and (age < rule.entry.sticky or lasting)

    def obstacle(self, rule: Rule) -> Verdict | None:
        entry, said, age = rule.entry, rule.decorated, self.age(rule)
        # To swipe past the last reply and to regenerate it are one thing here.
        kinds = {"regenerate" if kind == "swipe" else kind for kind in entry.triggers}
        if kinds and self.trigger not in kinds:
            return Verdict(rule, "other_occasion", "it is for other kinds of reply")
        if said.is_greeting not in (None, self.greeting):
            return Verdict(rule, "other_occasion", "it is for another greeting")
        if self.length < entry.delay:
            return Verdict(rule, "delayed", f"it waits for message {entry.delay:,}")
        if self.replies < said.activate_only_after:
            return Verdict(rule, "delayed", f"it waits for reply {said.activate_only_after:,}")
        if said.activate_only_every and self.replies % said.activate_only_every:
            return Verdict(
                rule, "delayed", f"it fires once in {said.activate_only_every:,} replies"
            )
        if age is None or self.is_sticky(rule):
            return None
        if said.dont_activate_after_match:
            return Verdict(rule, "cooling_down", "it fires only once")
        if (left := entry.sticky + entry.cooldown - age) > 0:
            return Verdict(
                rule, "cooling_down", f"it cools down for {counted(left, 'more message')}"
            )
        return None


def fields_of(card: Card, persona: Card) -> dict[Scanned, str]:
    return {
        "persona": persona.description,
        "description": card.description,
        "personality": card.personality,
        "depth_prompt": card.depth_prompt,
        "scenario": card.scenario,
        "creator_notes": card.creator_notes,
    }


def _any_shared(these: Collection[str], those: Collection[str]) -> bool:
    return not {*map(unaccented, these)}.isdisjoint(map(unaccented, those))
