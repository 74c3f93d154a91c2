"""One story in play, with the ledger that says what it should hold."""

import random
from collections import defaultdict

from tests.machine.ledger import NARRATOR, Ledger, Node
from tests.machine.prose import PERSONA, SlowExtractor, Writer, chronicle
from tests.support.cards import card_json
from tests.support.waiting import wait_until

# So small that the transcript is cut after a few messages, and recall has more than fits.
WINDOW = {"context_tokens": 900, "reply_tokens": 100}
COINS = 20
PURSE = {"kind": "ledger", "id": "purse", "name": "Purse", "start": {"coins": COINS}}


class Table:
    def __init__(self, api, model, seed):
        self.api, self.model, self.chance = api, model, random.Random(seed)
        self.writer = Writer(self.chance)
        self.extractor = model.on_structured = SlowExtractor()
        model.on_summary = chronicle
        self.steps = []
        self.requests_checked = 0
        self.ever_known = defaultdict(set)
        self.written = set()
        """The ids of the memories that the player wrote."""

        api.connect(model, **WINDOW)
        api.connect(model, task="extract", context_tokens=8_192)
        first, *alternates = greetings = [self.writer.text() for _ in range(3)]
        card = card_json(name="Ana", first_mes=first, alternate_greetings=alternates)
        api.ok("POST", "/imports", files={"file": ("ana.json", card)})
        for name in "Bram", "Dara":
            api.post("/characters", name=name)
        ids = {each["name"]: each["id"] for each in api.items("/characters")}
        self.characters = [ids["Ana"], ids["Bram"], ids["Dara"]]

        self.story = api.story_of(self.characters[:2], PERSONA)
        self.story.patch("/settings", narrator=True)
        scenario = api.post(
            "/scenarios", type="test", title="Coins", premise="A road.", parts=[PURSE]
        )
        self.story.post("/scenario", scenario_id=scenario["id"])
        self.persona = self.story[PERSONA]
        self.names = {id_: name for name, id_ in ids.items()}
        self.names |= {self.persona: PERSONA, NARRATOR: "Narrator"}
        self.ledger = Ledger(self.persona, self.characters[:2])
        (shown,) = self.story.items("/messages")
        everyone = self.ledger.stamp(self.persona, None, [])
        for id_, text in reversed(list(zip(shown["alternatives"], greetings, strict=True))):
            self.ledger.write(Node(id_, None, ids["Ana"], everyone, False, text))

    def note(self, *parts):
        """Adds to the account that a failure prints."""
        self.steps[-1] += " " + " ".join(map(self._spelt, parts))

    def pick(self, choices):
        return self.chance.choice(list(choices))

    def some(self, people):
        return [each for each in self.in_order(people) if self.chance.random() < 0.5]

    def in_order(self, people):
        """Ids are random, so an order that came from them would not follow the seed."""
        return sorted(people, key=self.names.get)

    def people_of(self, story):
        told = story.get()
        return self.in_order(each["id"] for each in told["cast"] + told["former_cast"])

    def wait_until_still(self):
        """Until the story can change no more, because its extraction is either held or done."""

        def still():
            owed = {job["kind"] for job in self.story.items("/jobs")}
            return "promote" not in owed and (self.extractor.held or "extract" not in owed)

        wait_until(still)

    def _spelt(self, part):
        if isinstance(part, Node):
            return f"<{len(part.path)}: {self.names[part.speaker]}: {part.text}>"
        if isinstance(part, list):
            return f"[{', '.join(map(self._spelt, part))}]"
        return self.names.get(part, str(part))
