"""Playing a scenario through the API, with its replies and its extractor scripted.

game = Game.bundled(api, model, "merchant")
game.play("I buy salt.", "She shrugs.", ("You pay ten coins.", change("money", "coins", -10)))
assert game["money", "coins"] == 20
"""

from tests.support.api import Story
from tests.support.facts import narrations


def change(part, item="", by=0, to="", field=""):
    """With a `quote` added, it is one of the extractor's `world` proposals."""
    return {"part": part, "item": item, "field": field, "by": by, "to": to}


class Game(Story):
    """A story of Wren's. `game["heat"]` and `game["money", "coins"]` are values on its board."""

    def __init__(self, api, model, scenario, cast=()):
        body = {"scenario_id": scenario["id"], "character_ids": cast, "persona": {"name": "Wren"}}
        super().__init__(api.http, api.post("/stories", title="A test", **body))
        self._ids["Narrator"] = "narrator"
        self.model, self.scenario, self.proposals = model, scenario, []
        model.on_structured = self.extract

    @classmethod
    def bundled(cls, api, model, type_id, cast=()):
        return cls(api, model, api.post(f"/scenarios/bundled/{type_id}"), cast)

    @classmethod
    def of(cls, api, model, cast=(), **document):
        """`cast` has the ids of characters from the library."""
        bare = {"type": "free-form", "title": "A test", "premise": "It is raining."}
        return cls(api, model, api.ok("POST", "/scenarios", bare | document), cast)

    def extract(self, request):
        """Each proposal is made whenever its quote is in the passage."""
        passage = request.messages[-1]["content"].partition("\nPassage:\n")[2]
        return {"world": [each for each in self.proposals if each["quote"] in passage]}

    def script(self, *beats):
        """The next reply. A beat is text, or a tuple of text and the changes that quote it."""
        beats = [(each,) if isinstance(each, str) else each for each in beats]
        self.proposals = [{"quote": text} | each for text, *changes in beats for each in changes]
        if beats:
            self.model.replies.append(" ".join(text for text, *_ in beats))

    def play(self, line, *beats, to=None, **more):
        """A turn, once all that follows from it is done. `line` may be a beat too."""
        line, *claims = (line,) if line is None or isinstance(line, str) else line
        self.script(*beats)
        self.proposals += [{"quote": line} | each for each in claims]
        exchange = self.turn(line, to, **more)
        self.settle()
        return exchange

    @property
    def told(self):
        """The request behind the newest reply."""
        return narrations(self.model)[-1].text

    def world(self, **params):
        return self.get("/world", **params)

    def entries(self, part, **params):
        """Those of a part, or of `values`, `time`, `here` or `ending`, by item."""
        world = self.world(**params)
        if part in ("time", "here", "ending"):
            return {"": world[part]} if world[part] else {}
        listed = {each["id"]: each["entries"] for each in world["parts"]}
        return {each["item"]: each for each in (listed | {"values": world["values"]})[part]}

    def __getitem__(self, key):
        """A number where the text is one, else the text. A person's name gives their id."""
        if key in self._ids:
            return self._ids[key]
        part, item = (key, "") if isinstance(key, str) else key
        if not (entry := self.entries(part).get(item)):
            return None
        is_figure = entry["text"].lstrip("-")[:1].isdigit() and entry["amount"] is not None
        return entry["item"] if part == "ending" else entry["amount" if is_figure else "text"]

    def secret(self, number=0, **params):
        return self.world(**params)["secrets"][number]

    def clues(self, number=0):
        return [each["entry"]["text"] for each in self.secret(number)["clues"]]

    def accuse(self, name, number=0):
        return self.post(f"/secrets/{self.secret(number)['id']}/accuse", text=name)["secret"]

    def refusals(self):
        """The part and the reason of each change that passed the gate and broke a rule."""
        changes = self.items("/world/changes")
        return [(each["change"]["part"], each["refusal"]) for each in changes if each["refusal"]]
