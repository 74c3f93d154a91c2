"""Where a story stands for one viewer: who is there, the scene, the threads and the last lines."""

from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass
from typing import Self

from canonry_domain.company.company import Company
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.recall.chunks import without_quotes
from canonry_domain.reports.opening import suggest_opening
from canonry_domain.reports.parts import Line, OpenThread
from canonry_domain.reports.period import Period
from canonry_domain.scene.scene import InScene
from canonry_domain.threads.thread import threads_of
from canonry_domain.timeline.message import Message
from canonry_engine.company import known_company
from canonry_engine.reports.periods import at_end_of
from canonry_engine.scene import read_scene
from canonry_store import memory, threads
from canonry_store.view import View


@dataclass(frozen=True)
class Standing:
    view: View
    period: Period
    withheld: Withheld
    company: Company
    scene: list[InScene]

    @classmethod
    async def after(cls, period: Period, view: View) -> Self:
        view = await at_end_of(period, view)
        withheld = await memory.withheld(view)
        company = await known_company(view)
        return cls(view, period, withheld, company, await read_scene(view, withheld))

    def unknown_to(self, knowers: Collection[str]) -> list[str]:
        """Who else knows a thing may itself be a secret, so only the player is told."""
        if not self.view.lens.is_players:
            return []
        return [each.name for each in self.company.cast if each.id not in knowers]

    async def threads(self) -> list[OpenThread]:
        lens = self.view.lens
        steps = filter(self.period.last.reaches, await threads.steps_unless_closed(self.view))
        return [
            OpenThread(
                kind=each.kind,
                due=each.state == "due",
                text=each.text,
                unknown_to=self.unknown_to(lens.hearers(each.steps[0])),
            )
            for each in threads_of(steps, lens, self.withheld)
            if each.state != "closed"
        ]

    def opening(self, open_threads: list[OpenThread]) -> str:
        story = self.view.story
        present = [story.names[id_] for id_ in (story.persona.id, *self.company.present)]
        return suggest_opening([each.item for each in self.scene], present, open_threads)

    async def last_lines(self, first_depth: int, last_depth: int) -> AsyncIterator[Line | None]:
        """Newest first, with None for a message that is no part of the story as it is told."""
        async for message in self.view.newest_first(after=first_depth - 1, before=last_depth + 1):
            text = without_quotes(message.text, self.withheld.get(message.id, ())).strip()
            told = text and not message.hidden and (message.roll or not message.aside)
            yield self._line(message, text) if told else None

    def _line(self, message: Message, text: str) -> Line:
        names = self.view.story.names
        # A fork may lack someone who was whispered to from another branch.
        hearers = {*message.witnesses} & names.keys() - {message.speaker_id}
        knowers = {each.id for each in self.company.cast if self.view.lens.knows(each.id, message)}
        return Line(
            speaker=message.byline(names),
            text=text,
            whispered_to=sorted(names[id_] for id_ in hearers) if message.whisper else None,
            unknown_to=[] if message.whisper else self.unknown_to(knowers),
        )
