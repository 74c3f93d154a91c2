"""A front end that keeps its own chat, and builds its prompts the way SillyTavern does."""

from dataclasses import dataclass, field
from itertools import groupby

PLAYER = "Wren"
CONTINUE = "[Continue your last message without repeating its original content.]"
IMPERSONATE = f"[Write your next reply from the point of view of {PLAYER}, in their style.]"


def said(role, content, **more):
    return {"role": role, "content": content, **more}


@dataclass
class Line:
    name: str
    text: str
    swipes: list = field(default_factory=list)


@dataclass
class Tavern:
    story: object
    model: object
    members: tuple = ("Mira",)
    window: int = 1_000
    """How many lines of the chat a prompt has room for."""
    note: tuple | None = None
    """Its text, role and depth."""
    closing: str = ""
    names: str = "in groups"
    prefills: bool = False
    joins: str = ""
    marks: bool = True
    body: dict = field(default_factory=dict)
    chat: list = field(default_factory=list)

    def __post_init__(self):
        self.chat = self.chat or [Line(name, f"{name} looks up.") for name in self.members]

    @property
    def lines(self):
        return [(line.name, line.text) for line in self.chat]

    def timeline(self):
        story = self.story.get()
        names = {each["id"]: each["name"] for each in (story["persona"], *story["cast"])}
        messages = self.story.items("/messages")
        return [(names.get(each["speaker_id"], "Narrator"), each["text"]) for each in messages]

    def send(self, text, reply, by=None):
        self.chat.append(Line(PLAYER, text))
        return self.go_on(reply, by)

    def go_on(self, reply, by=None):
        by = by or self.members[0]
        self.chat.append(Line(by, self.ask(self.prompt(by), reply)))
        return self

    def swipe(self, reply):
        old = self.chat.pop()
        self.go_on(reply, old.name).chat[-1].swipes = [*old.swipes, old.text]
        return self

    def swipe_back(self):
        self.chat[-1].text = self.chat[-1].swipes.pop()
        return self

    def carry_on(self, more):
        last = self.chat[-1]
        last.text += " " + self.ask(self.prompt(last.name, continues=True), more)
        return self

    def impersonate(self, reply):
        return self.ask([*self.prompt(None), said("system", IMPERSONATE)], reply)

    def quietly(self, instruction, reply):
        return self.ask([*self.prompt(self.members[0]), said("system", instruction)], reply)

    def ask(self, messages, reply):
        self.model.replies.append(reply)
        response = self.post(messages)
        assert response.status_code == 200, response.text
        return response.json()["choices"][0]["message"]["content"]

    def post(self, messages, **more):
        body = {"model": f"story/{self.story.id}", "messages": self._joined(messages)}
        return self.story.http.post("/v1/chat/completions", json=body | self.body | more)

    def prompt(self, speaker, *, continues=False):
        group, char = len(self.members) > 1, speaker or self.members[0]
        history = [self._message(line) for line in self.chat[-self.window :]]
        partial = [history[-1]] if continues else []
        if self.note:
            text, role, depth = self.note
            history.insert(max(len(history) - depth, 0), said(role, text))
        history = [each for each in history if not (partial and each is partial[0])]
        if group and speaker:
            history.append(said("system", f"[Write the next reply only as {speaker}.]"))
        closing = [said("system", self.closing)] if self.closing else []
        nudge = [said("system", CONTINUE)] if continues else []
        start = f"group chat. Group members: {', '.join(self.members)}" if group else "Chat"
        preset = [
            said(
                "system", f"Write {char}'s next reply in a fictional chat between {char} and Wren."
            ),
            said("system", f"{char} keeps the ferry."),
            said("system", "[Example Chat]"),
            said("system", "Is it far?", name="example_user"),
            said("system", "Only in the dark.", name="example_assistant"),
            said("system", f"[Start a new {start}]"),
        ]
        end = [*closing, *partial] if self.prefills else [*partial, *nudge, *closing]
        return [*(preset if self.marks else preset[1:2]), *history, *end]

    def _message(self, line):
        role = {PLAYER: "user", "Narrator": "system"}.get(line.name, "assistant")
        in_group = role == "assistant" and len(self.members) > 1
        if role != "system" and self.names == "as a field":
            return said(role, line.text, name=line.name.replace(" ", "_"))
        labelled = {"always": role != "system", "in groups": in_group}.get(self.names)
        return said(role, f"{line.name}: {line.text}" if labelled else line.text)

    def _joined(self, messages):
        if not self.joins:
            return messages
        first = next(at for at, each in enumerate(messages) if each["role"] != "system")
        roles = [
            "user" if self.joins == "semi" and at > first and m["role"] == "system" else m["role"]
            for at, m in enumerate(messages)
        ]
        texts = [": ".join(filter(None, (m.get("name"), m["content"]))) for m in messages]
        runs = groupby(zip(roles, texts, strict=True), key=lambda each: each[0])
        return [said(role, "\n\n".join(text for _, text in run)) for role, run in runs]
