from msgspec import Struct

from canonry_domain.extraction.events import Extractor
from canonry_domain.log.event import Recorded
from canonry_domain.threads.kinds import ThreadKind, ThreadState

THREADS = "threads"


class AboutThread(Recorded, frozen=True, kw_only=True):
    thread_id: str
    state: ThreadState

    @property
    def about(self) -> str:
        return THREADS


class StepText(Struct, frozen=True):
    quote: str
    thread: str
    """What is left open. Only the step that opens a thread says."""


class ThreadStepped(AboutThread, frozen=True, kw_only=True):
    type = "thread.stepped"
    paraphrase = "thread"

    kind: ThreadKind
    extractor: Extractor
    text: StepText

    @property
    def quote(self) -> str:
        return self.text.quote

    @property
    def gist(self) -> str:
        return self.text.thread


class ThreadEdited(AboutThread, frozen=True, kw_only=True):
    type = "thread.edited"
    undoable = True

    opens: ThreadKind | None = None
    """Set when the player wrote the thread, which is then known to those who were there."""
    text: str = ""
    """The player's wording, if they gave one."""

    @property
    def rewords(self) -> bool:
        """Then its `state` is only what the player saw, and the thread keeps its own."""
        return bool(self.text) and not self.opens
