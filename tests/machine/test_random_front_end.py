"""Random play in another front end, set up at random, leaves the timeline equal to its chat."""

import os
from random import Random

import pytest

from tests.support.tavern import PLAYER, Tavern

WORDS = """
anchor bell candle dusk eel fog gull hull inlet jetty keel lantern moss net oar pike quay reed
salt tide urn vane weir yarn amber brine cellar dune ember flint grove heron iron kelp ledger mast
""".split()  # noqa: SIM905
FIRST, _, LAST = os.environ.get("MACHINE_SEEDS", "1-4").partition("-")
MOVES = 22


class Player:
    def __init__(self, seed, story, model):
        self.chance = pick = Random(seed)
        members = pick.choice([("Mira",), ("Mira",), ("Mira", "Old Tom")])
        joins = pick.choice(["", "", "", "merge", "semi"])
        self.tavern = Tavern(
            story,
            model,
            members,
            window=pick.choice([1_000, 9, 12]),
            closing=pick.choice(["", "", "Keep it short, and stay in the past tense."]),
            names=pick.choice(["in groups"] * 3 + ["always"] + ["as a field"] * (not joins)),
            prefills=pick.random() < 0.2,
            joins=joins,
        )
        # Joined to a message, a note with no brackets may look like an edit for good.
        self.plain_notes = pick.random() < 0.4 and not joins
        # Under these, some requests cannot be told from others until the next one comes.
        self.clear = not (self.plain_notes or self.tavern.prefills or joins == "semi")
        self.done = []

    def text(self):
        sentences = [
            " ".join(self.chance.sample(WORDS, self.chance.randint(3, 7))).capitalize() + "."
            for _ in range(self.chance.choice([1, 1, 2, 3]))
        ]
        return self.chance.choice([" ", "\n\n"]).join(sentences)

    def move(self):
        """Gives whether it made a request that was a turn."""
        moves = [self.send] * 5 + [self.swipe, self.swipe_back, self.carry_on, self.go_on]
        moves += [self.edit, self.delete, self.rewind, self.quiet, self.impersonate, self.set_note]
        replied = self.tavern.chat[-1].name != PLAYER and len(self.tavern.chat) > 2
        move = self.chance.choice(moves) if replied else self.send
        self.done.append(move.__name__)
        return move() is self.tavern

    def send(self):
        line = "Go on." if self.chance.random() < 0.25 else self.text()
        return self.tavern.send(line, self.text(), self.chance.choice(self.tavern.members))

    def go_on(self):
        return self.tavern.go_on(self.text(), self.chance.choice(self.tavern.members))

    def swipe(self):
        return self.tavern.swipe(self.text())

    def swipe_back(self):
        self.swipe().swipe_back()

    def carry_on(self):
        return self.tavern.carry_on(self.text())

    def edit(self):
        line = self.tavern.chat[self._in_sight()]
        line.text = self.chance.choice([self.text(), f"So, {line.text}"])

    def delete(self):
        del self.tavern.chat[self._in_sight()]

    def rewind(self):
        if len(self.tavern.chat) > 6 and self.done[-2] not in ("rewind", "delete"):
            del self.tavern.chat[-self.chance.randint(1, 3) :]

    def quiet(self):
        self.tavern.quietly(f"Sum up the {self.chance.choice(WORDS)}.", "A summary.")

    def impersonate(self):
        self.tavern.impersonate("A draft.")

    def set_note(self):
        note = f"Mention the {self.chance.choice(WORDS)} now and then."
        role = self.chance.choice(["system", "user", "assistant"])
        depth = self.chance.choice([0, 1, 2, 4])
        self.tavern.note = (note if self.plain_notes else f"[{note}]", role, depth)

    def _in_sight(self):
        """A line that the next request will show, with one before it."""
        length = len(self.tavern.chat)
        return self.chance.randrange(max(length - 6, min(2, length - 1)), length)


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_the_timeline_follows_a_front_end(story, model, seed):
    player = Player(seed, story, model)
    tavern = player.tavern
    for _ in range(MOVES):
        if player.move() and player.clear:
            assert tavern.timeline() == tavern.lines, (player.done, tavern)
    for _ in range(3):
        player.send()
    assert tavern.timeline() == tavern.lines, (player.done, tavern)
    story.assert_rebuilds()
