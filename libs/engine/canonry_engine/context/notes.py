"""The scene, threads, memories and recalled messages, as lines late in the prompt."""

from collections.abc import Iterable, Mapping

from canonry_domain.context.budget import Budget, estimate_tokens
from canonry_domain.context.manifest import Item, Part
from canonry_domain.memory.knowledge import Known
from canonry_domain.scene.scene import InScene
from canonry_domain.threads.thread import Thread
from canonry_engine.context.frame import PROMPT
from canonry_engine.recall.search import Found


class Notes:
    """Takes each line that the budget has room for."""

    def __init__(self, budget: Budget, names: Mapping[str, str]) -> None:
        self.leaving = 0
        """The tokens that the lines added from now on must leave."""
        self._budget = budget
        self._names = names
        self._lines: dict[Part, list[str]] = {}

    def add_present(self, ids: Iterable[str]) -> None:
        line = PROMPT.render("present", names=[self._names[id_] for id_ in ids])
        self._add("scene", None, line, "who is present")

    def add_scene(self, entry: InScene) -> None:
        line = PROMPT.render("scene_item", item=entry.item)
        self._add("scene", entry.placed.record.id, line, entry.item.kind)

    def add_thread(self, thread: Thread) -> None:
        self._add("thread", thread.id, PROMPT.render("thread", thread=thread), thread.state)

    def add_memory(self, memory: Known, reason: str) -> None:
        settled = memory.tier == "canon"
        told = next((piece for piece in memory.evidence if piece.supports and not settled), None)
        line = PROMPT.render(
            "memory",
            text=memory.text,
            status=memory.status,
            speaker=self._names[told.message.speaker_id] if told and told.message else "",
            mode=told.mode if told else "",
        )
        part: Part = "past" if memory.standing == "past" else "canon" if settled else "heuristic"
        self._add(part, memory.id, line, reason)

    def add_found(self, found: Found) -> None:
        passage, reason = found.hit.passage, ", ".join(found.hit.reasons)
        if found.memory:
            return self.add_memory(found.memory, reason)
        speaker = self._names[passage.speaker_id or ""]
        line = PROMPT.render("recalled", text=found.text, speaker=speaker, at=passage.at)
        return self._add("recalled", found.id, line, reason)

    def render(self, writer_id: str) -> str:
        return PROMPT.render("notes", char=self._names[writer_id], parts=self._lines)

    def _add(self, part: Part, source_id: str | None, line: str, reason: str) -> None:
        item = Item(part=part, id=source_id, tokens=estimate_tokens(f"{line}\n"), reason=reason)
        if line not in self._lines.get(part, ()) and self._budget.take(item, leaving=self.leaving):
            self._lines.setdefault(part, []).append(line)
