"""Telling a reply from the reasoning that a model writes into it, between tags."""

import re
from collections.abc import Iterable, Iterator

from canonry_models import prompts
from canonry_models.calls import ChatRequest, Thought

OPEN, CLOSE = "<think>", "</think>"
# The others count only at the start of a reply: further on, a card may ask for them as story.
TAGS = {
    OPEN: CLOSE,
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>",
}
# After a space or a quotation mark, and within a line, it is a word of the story.
LONE_CLOSE = re.compile(rf"""(?<![ "'`\u201c\u2018]){CLOSE}|{CLOSE}(?=\n)""")
# In `adjusted`: the model's chat template ends on the opening tag, so no reply has one.
OPENING_TAG, ASSUMED = "opening_think_tag", "part of the chat template"


class Sorter:
    """Sorts one reply's pieces. It holds text back only while it cannot tell what it is."""

    def __init__(self, request: ChatRequest) -> None:
        self._structured = request.schema is not None
        self._assumed = request.thinking and request.adjusted.get(OPENING_TAG) == ASSUMED
        self._in_doubt = self._assumed or self._structured
        self._held = self._last_told = ""
        self._closing: str | None = None
        self._thought = False
        self._told_chars = 0
        self.learned: dict[str, str | None] = {}
        self.misread_chars = 0
        self.spoke = False
        start = (prompts.prefill(prompts.shaped(request)) or "").lstrip()
        if start:
            self._assumed = self._in_doubt = False
            tag = next(filter(start.startswith, TAGS), None)
            self._closing = TAGS[tag] if tag and TAGS[tag] not in start else None
            self._thought = self._closing is not None

    def add(self, text: str, thought: str) -> Iterator[str | Thought]:
        if thought:  # A server that has a field for reasoning leaves none unmarked in the text.
            self._thought, self._in_doubt = True, False
            yield Thought(thought)
        self._held += text
        while self._held:
            before = self._held
            yield from self._think(self._closing) if self._closing else self._tell()
            if self._held == before:
                return

    def end(self, *, out_of_tokens: bool) -> Iterator[str | Thought]:
        assumed = self._in_doubt and self._assumed and not self._structured
        if out_of_tokens and self._last_told == "\n" and self._held.startswith(OPEN):
            self._held, self._closing = self._held.removeprefix(OPEN), CLOSE
        if self._closing or (assumed and out_of_tokens):
            yield from self._as_thought(len(self._held))
            return
        if assumed:
            self.learned[OPENING_TAG] = None
        yield from self._as_text(len(self._held))

    def _think(self, closing: str) -> Iterator[Thought]:
        if (at := self._held.find(closing)) < 0:
            yield from self._as_thought(_settled(self._held, [closing]))
        else:
            yield from self._as_thought(at, skip=closing)
            self._closing, self._in_doubt = None, False

    def _tell(self) -> Iterator[str | Thought]:
        if not self._told_chars:
            start = self._held.lstrip()
            if tag := next(filter(start.startswith, TAGS), None):
                self._held, self._closing, self._thought = start.removeprefix(tag), TAGS[tag], True
                return
            if any(tag.startswith(start) for tag in TAGS):
                return
            if self._thought:
                self._held = start
        if self._structured and (self._told_chars or self._held.lstrip().startswith("{")):
            yield from self._as_text(len(self._held))
            return

        opening = self._held.find(OPEN)
        lone = LONE_CLOSE.search(self._last_told + self._held, len(self._last_told))
        at = lone.start() - len(self._last_told) if lone else -1
        if lone and not self._thought and not 0 <= opening < at:
            if not (self._assumed or self._structured) and (at or self._told_chars):
                self.learned[OPENING_TAG] = ASSUMED
            self.misread_chars, self._told_chars, self.spoke = self._told_chars, 0, False
            self._thought, self._in_doubt, self._last_told = True, False, ""
            yield from self._as_thought(at, skip=CLOSE)
        elif self._in_doubt:
            return
        elif opening < 0:
            yield from self._as_text(_settled(self._held, [OPEN, f"{CLOSE}\n"]))
        elif opening:
            yield from self._as_text(opening)
        elif CLOSE in self._held:  # In mid-reply, only its closing tag shows it to be reasoning.
            self._held, self._closing, self._thought = self._held.removeprefix(OPEN), CLOSE, True

    def _as_text(self, length: int) -> Iterator[str]:
        text, self._held = self._held[:length], self._held[length:]
        if text:
            self._told_chars, self._last_told = self._told_chars + length, text[-1]
            self.spoke = self.spoke or not text.isspace()
            yield text

    def _as_thought(self, length: int, skip: str = "") -> Iterator[Thought]:
        text, self._held = self._held[:length], self._held[length + len(skip) :]
        if text:
            yield Thought(text)


def _settled(text: str, tags: Iterable[str]) -> int:
    """The length of the text without an end that may yet become one of the tags."""
    starts = (n for tag in tags for n in range(1, len(tag)) if text.endswith(tag[:n]))
    return len(text) - max(starts, default=0)
