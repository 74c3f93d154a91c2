"""Choosing the lore for one prompt: keys and meaning, then groups, chance and room, in passes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from canonry_domain.chance import draw
from canonry_domain.characters.card import Card
from canonry_domain.characters.macros import Macros
from canonry_domain.lore import groups
from canonry_domain.lore.keys import Text
from canonry_domain.lore.outlets import pour
from canonry_domain.lore.rules import Playable, Rule, size
from canonry_domain.lore.scanning import Scanner
from canonry_domain.lore.situation import Situation
from canonry_domain.lore.verdicts import Verdict
from canonry_domain.problems import TooLarge

MAX_PASSES = 50
# Text that a later pass brings in may yet change these.
_OPEN = ("no_key", "other_keys", "recursion_rule")


class Activation:
    def __init__(
        self,
        books: Sequence[Playable],
        situation: Situation,
        macros: Macros,
        card: Card,
        room: tuple[int, int],
    ) -> None:
        """Earlier books have the first claim on `room`: the budget, and all that there is."""
        self._books, self._situation, self._story = books, situation, situation.story
        self._macros, self._card = macros, card
        self._budget_left, self._room_left = room
        self._scanner = Scanner(
            [Text(message) for message in situation.messages],
            {name: Text(text) for name, text in situation.fields.items()},
            self._filled_key,
            macros.limits.pattern_seconds,
            situation.clock,
        )
        self._verdicts: dict[Rule, Verdict] = {}
        self._won: dict[str, Rule] = {}
        self._texts: set[str] = set()
        self._spent = Counter[Playable]()
        self._full: set[Playable | None] = set()
        self._run()

    @property
    def fired(self) -> list[Verdict]:
        """In the order of the prompt."""
        fired = (each for each in self._verdicts.values() if each.fired)
        return sorted(fired, key=lambda each: (each.rule.entry.order, self._place(each.rule)))

    @property
    def stopped(self) -> list[Verdict]:
        """Those that the writer knows and that something called for, those without room first."""
        unsaid = ("no_key", "unknown")
        stopped = (v for v in self._verdicts.values() if not v.fired and v.cause not in unsaid)
        known = (each for each in stopped if self._situation.is_known(each.rule))
        return sorted(known, key=lambda each: (each.cause != "no_room", self._place(each.rule)))

    @property
    def fired_at(self) -> dict[str, int]:
        """As `InAStory` has it, for the timers that run on once this reply is written."""
        if not (story := self._story):
            return {}
        at = {rule: story.fired_at[rule.entry.id] for rule in self._timed()}
        at |= {v.rule: story.length - v.age for v in self.fired if not story.is_sticky(v.rule)}
        return {
            rule.entry.id: since
            for rule, since in at.items()
            if story.length - since < rule.entry.sticky + rule.entry.cooldown
            or rule.decorated.keep_activate_after_match
            or rule.decorated.dont_activate_after_match
        }

    def explained(self) -> Iterator[Verdict]:
        """A verdict on every entry, which takes time in proportion to them."""
        for rule in (rule for book in self._books for rule in book.rules):
            verdict = self._verdicts.get(rule)
            if verdict and verdict.cause != "no_key":
                yield verdict
            else:
                _, nearly = self._scanner.near_miss(rule, self._depth(rule))
                plain = "none of its keys is there" if rule.keys else "it has no keys"
                yield self._situation.obstacle(rule) or Verdict(rule, "no_key", nearly or plain)

    def _run(self) -> None:
        waiting = {*self._situation.by_meaning, *self._timed()}
        waiting |= {rule for book in self._books for rule in book.unindexed}
        waiting |= self._suspects(self._scanner.messages)
        level = 0
        for _ in range(MAX_PASSES):
            judged = [self._judge(rule, level) for rule in sorted(waiting, key=self._place)]
            self._verdicts |= {each.rule: each for each in judged}
            brought = self._admit([each for each in judged if each.fired])
            self._scanner.brought += brought
            waiting = {each.rule for each in judged if each.cause in _OPEN}
            waiting |= self._suspects(brought) - self._verdicts.keys()
            later = [n for rule in waiting if (n := rule.entry.delay_until_recursion) > level]
            if None in self._full or not (brought or (later and self._scanner.brought)):
                return
            level = max(level, 1) if brought else min(later)

    def _judge(self, rule: Rule, level: int) -> Verdict:
        """`level` is 0 in the first pass, and then that of the delayed entries whose turn it is."""
        entry, story = rule.entry, self._story
        sticky = story and story.is_sticky(rule)
        if sticky:
            verdict = Verdict(rule, "sticky", "it fired before, and stays")
        elif rule.always and not self._situation.searching:
            verdict = Verdict(rule, "constant", "always")
        else:
            verdict = self._by_text(rule, recursing=level > 0)
        if verdict.cause == "no_key":
            return verdict
        if obstacle := self._situation.obstacle(rule):
            return obstacle
        if verdict.fired and not sticky and entry.delay_until_recursion > level:
            return Verdict(rule, "recursion_rule", "only other entries can fire it")
        if verdict.cause == "recursion" and (entry.exclude_recursion or not _recurses(rule)):
            return Verdict(rule, "recursion_rule", "other entries cannot fire it")
        return verdict

    def _by_text(self, rule: Rule, *, recursing: bool) -> Verdict:
        scanner, depth = self._scanner, self._depth(rule)
        verdict = scanner.test(rule, depth)
        if recursing and verdict.cause in _OPEN:
            verdict = scanner.test(rule, depth, recursing=True)
            if verdict.fired:
                return replace(
                    verdict, cause="recursion", reason=f"{verdict.reason}, in other lore"
                )
        if verdict.cause != "no_key" or not depth:
            return verdict
        # A sticky entry also begins at a key that the writer heard while others did the talking.
        reach = min(self._story.unanswered, rule.entry.sticky) if self._story else 0
        if reach > depth and (heard := scanner.test(rule, reach)).fired:
            deeper = range(depth + 1, reach + 1)
            return replace(heard, age=next(n for n in deeper if scanner.test(rule, n).fired) - 1)
        closeness = self._situation.by_meaning.get(rule)
        if closeness and not scanner.near_miss(rule, depth)[0]:
            return Verdict(rule, "meaning", f"close in meaning ({closeness:.2f})", score=closeness)
        return verdict

    def _admit(self, matched: Sequence[Verdict]) -> list[Text]:
        """Gives the text that they bring in for the next pass."""
        seed = self._story.seed if self._story else ""
        self._verdicts |= {each.rule: each for each in groups.losers(matched, self._won, seed)}
        brought = []
        for each in sorted((v for v in matched if self._verdicts[v.rule].fired), key=self._claim):
            rule, hidden = each.rule, len(self._macros.hidden_keys)
            verdict = self._verdicts[rule] = self._unlucky(each) or self._given_room(each)
            if verdict.fired or verdict.cause == "empty":
                self._won |= {group: self._won.get(group, rule) for group in rule.entry.groups}
                if _recurses(rule) and not (
                    rule.entry.prevent_recursion or self._situation.searching
                ):
                    brought += [verdict.text, *self._macros.hidden_keys[hidden:]]
        return [Text(text) for text in brought if text]

    def _unlucky(self, verdict: Verdict) -> Verdict | None:
        entry, story = verdict.rule.entry, self._story
        luck = 100 * draw(story.seed, entry.id) if story else 0
        if verdict.cause == "sticky" or luck < entry.probability:
            return None
        return Verdict(verdict.rule, "chance", f"it lost its {entry.probability:g}% chance")

    def _given_room(self, verdict: Verdict) -> Verdict:
        rule, entry, book = verdict.rule, verdict.rule.entry, verdict.rule.book
        outlets = self._situation.outlets
        if entry.position == "outlet" and outlets is not None and entry.outlet not in outlets:
            return Verdict(rule, "no_outlet", "no card or note has its outlet")
        try:
            text = pour(self._macros.fill(entry.content, self._card), {}).strip()
        except TooLarge:
            return Verdict(rule, "no_room", "no room; its macros fill in too much")
        if not text:
            return Verdict(rule, "empty", "it has no content")
        if text in self._texts:
            return Verdict(rule, "repeated", "another entry has the same content")
        tokens, own_budget = size(text), book.book.token_budget
        if not entry.ignore_budget:
            # As in SillyTavern, no smaller entry slips in behind one that did not fit.
            if book not in self._full and own_budget and self._spent[book] + tokens > own_budget:
                self._full.add(book)
            elif book not in self._full and tokens > self._budget_left:
                self._full.add(None)
        if tokens > self._room_left or (self._full & {None, book} and not entry.ignore_budget):
            return Verdict(rule, "no_room", f"no room; {verdict.reason}", tokens=tokens)
        self._texts.add(text)
        self._room_left -= tokens
        self._budget_left -= tokens * (not entry.ignore_budget)
        self._spent[book] += tokens * (not entry.ignore_budget)
        return replace(verdict, text=text, tokens=tokens)

    def _claim(self, verdict: Verdict) -> tuple[object, ...]:
        rule, entry = verdict.rule, verdict.rule.entry
        return (
            verdict.cause != "sticky",
            rule.decorated.ignore_on_max_context,
            verdict.cause == "meaning",
            self._books.index(rule.book),
            -(entry.order if entry.priority is None else entry.priority),
            -entry.order,
            rule.place,
        )

    def _suspects(self, texts: Sequence[Text]) -> set[Rule]:
        return {b.rules[at] for b in self._books for text in texts for at in b.index.suspects(text)}

    def _timed(self) -> list[Rule]:
        if not (story := self._story):
            return []
        rules = (book.by_id.get(id_) for id_ in story.fired_at for book in self._books)
        return [rule for rule in rules if rule and story.age(rule) is not None]

    def _depth(self, rule: Rule) -> int:
        return rule.scan_depth(self._situation.scan_depth)

    def _place(self, rule: Rule) -> tuple[int, int]:
        return self._books.index(rule.book), rule.place

    def _filled_key(self, key: str) -> str:
        try:
            return self._macros.fill(key, self._card)
        except TooLarge:
            return ""


def _recurses(rule: Rule) -> bool:
    return rule.book.book.recursive is not False
