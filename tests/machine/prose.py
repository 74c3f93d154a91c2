"""Text in which every sentence has a marker word of its own, and an extractor that reads it."""

import itertools
import json
import re
import threading

from tests.support import facts
from tests.support.model_server import Hold, Reply

PERSONA = "Wren"
# Few, so that claims often repeat and clash.
TOWNS = ("Dunmere", "Harrow", "Eastwick")
PETS = ("goat", "ferret")

_MARKER = re.compile(r"\bq\d+x\b")
_HOME = re.compile(rf"{PERSONA} (lives|does not live) in (\w+) near q\d+x\.")
_OWNS = re.compile(rf"{PERSONA} owns a (\w+)(?: called q\d+x)?\.")
_PLACE = re.compile(r"The road leads to the (q\d+x) inn\.")
_OBJECT = re.compile(r"A (q\d+x) lies on the table\.")
_DEBT = re.compile(rf"{PERSONA} owes the guild a q\d+x\.")
_PAID = re.compile(r"The oldest debt is paid with a q\d+x\.")
_COINS = re.compile(r"The purse (gains|loses) (\d+) coins by q\d+x\.")
_STRANGER = re.compile(r"A stranger called (q\d+x) nods\.")
_LISTED_DEBT = re.compile(r"^- debt, \w+: (.*)", re.M)


def markers(text):
    return set(_MARKER.findall(text))


def sentences(text):
    return text.replace(". ", ".\n").split("\n")


def chronicle(request):
    """Short enough for a small window. Its markers are what would show a chapter that leaks."""
    found = _MARKER.findall(request.messages[-1]["content"])
    return " ".join(["So:", *found[:: max(len(found) // 3, 1)]])


def claims(text):
    """As (value, denied), which is enough to tell them apart here."""
    homes = {(found[2], found[1] != "lives") for found in _HOME.finditer(text)}
    return homes | {(found[1], False) for found in _OWNS.finditer(text)}


def payments(text):
    """A message says a thing once."""
    return {int(n) * (1 if way == "gains" else -1) for way, n in _COINS.findall(text)}


class Writer:
    def __init__(self, chance):
        self._chance = chance
        self._numbers = itertools.count(1)

    def marker(self):
        return f"q{next(self._numbers)}x"

    def sentence(self):
        mark, town, pet = self.marker(), self._chance.choice(TOWNS), self._chance.choice(PETS)
        weights = {
            f"{PERSONA} lives in {town} near {mark}.": 6,
            f"{PERSONA} does not live in {town} near {mark}.": 1,
            f"{PERSONA} owns a {pet} called {mark}.": 2,
            f"{PERSONA} owns a {mark}.": 2,
            f"The road leads to the {mark} inn.": 1,
            f"A {mark} lies on the table.": 3,
            f"{PERSONA} owes the guild a {mark}.": 2,
            f"The oldest debt is paid with a {mark}.": 1,
            f"The purse gains {self._chance.randint(2, 20)} coins by {mark}.": 3,
            f"The purse loses {self._chance.randint(2, 30)} coins by {mark}.": 4,
            f"A stranger called {mark} nods.": 1,
        }
        return self._chance.choices(list(weights), weights.values())[0]

    def text(self):
        return " ".join(self.sentence() for _ in range(self._chance.randint(2, 4)))


def extract(request):
    briefing, _, passage = request.messages[-1]["content"].partition("\nPassage:\n")
    found = [
        *(
            facts.fact(each[0], PERSONA, each[0], each[2], "home", _mode(each[0]))
            for each in _HOME.finditer(passage)
        ),
        *(facts.fact(e[0], PERSONA, e[0], e[1], "owns") for e in _OWNS.finditer(passage)),
        *(facts.scene(each[0], "place", f"{each[1]} inn") for each in _PLACE.finditer(passage)),
        *(facts.scene(each[0], "object", each[1]) for each in _OBJECT.finditer(passage)),
        *(facts.thread(quote, "debt", quote) for quote in _DEBT.findall(passage)),
        *(
            facts.thread(quote, "debt", debt, "closed")
            for quote, debt in zip(
                _PAID.findall(passage), reversed(_LISTED_DEBT.findall(briefing)), strict=False
            )
        ),
    ]
    world = [
        *(
            {"quote": each[0], "part": "purse", "item": "coins", "by": by}
            for each in _COINS.finditer(passage)
            for by in payments(each[0])
        ),
        *({"quote": e[0], "part": "people", "item": e[1]} for e in _STRANGER.finditer(passage)),
    ]
    return facts.proposing(*found)(request) | {"world": world}


def _mode(sentence):
    return "shown" if sentence[-3] in "02468" else "claimed"


class SlowExtractor:
    """While it is `slow`, an answer is worked out at once but not sent until it is released."""

    def __init__(self):
        self.slow = False
        self.held = None
        """The call of the story being played. A story has one at a time."""
        self._holds = []
        self._lock = threading.Lock()

    def __call__(self, request):
        if "\nPassage:\n" not in request.text:
            return {"same": []}  # The merge job, asking which memories are duplicates.
        answer = extract(request)
        with self._lock:
            if not self.slow:
                return answer
            self.held = Hold()
            self._holds.append(self.held)
            return Reply(self.held, json.dumps(answer))

    def leave_behind(self):
        """Play moves to another story, and this one's call stays held."""
        with self._lock:
            self.held = None

    def release_one(self):
        with self._lock:
            if self.held:
                self.held.release()
            self.held = None

    def release_all(self):
        with self._lock:
            self.slow, self.held = False, None
            while self._holds:
                self._holds.pop().release()
