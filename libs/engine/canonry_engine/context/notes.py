"""Memories and recalled messages, as lines late in the prompt."""

from collections.abc import Mapping

from canonry_domain.context.budget import Budget, estimate_tokens
from canonry_domain.context.manifest import Item, Part
from canonry_domain.memory.knowledge import Known
from canonry_domain.recall.index import Passage
from canonry_engine.context.frame import PROMPT


class Notes:
    """Takes each line that the budget has room for."""

    def __init__(self, budget: Budget, names: Mapping[str, str]) -> None:
        self._budget = budget
        self._names = names
        self._lines: dict[Part, list[str]] = {"canon": [], "heuristic": [], "recalled": []}

    def add_memory(self, memory: Known, reason: str, *, leaving: int = 0) -> None:
        settled = memory.tier == "canon"
        speaker_id = memory.evidence[0].speaker_id if memory.evidence and not settled else ""
        line = PROMPT.render("memory", text=memory.text, speaker=self._names.get(speaker_id))
        self._add("canon" if settled else "heuristic", memory.id, line, reason, leaving)

    def add_message(self, passage: Passage, reason: str, *, leaving: int) -> None:
        speaker = self._names.get(passage.speaker_id or "")
        line = PROMPT.render("recalled", text=passage.text, speaker=speaker, at=passage.at)
        self._add("recalled", passage.id, line, reason, leaving)

    def render(self, responder_id: str) -> str:
        lines = {str(part): lines for part, lines in self._lines.items()}
        return PROMPT.render("notes", char=self._names[responder_id], **lines)

    def _add(self, part: Part, source_id: str, line: str, reason: str, leaving: int) -> None:
        item = Item(part=part, id=source_id, tokens=estimate_tokens(f"{line}\n"), reason=reason)
        if self._budget.take(item, leaving=leaving):
            self._lines[part].append(line)
