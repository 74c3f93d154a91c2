"""A story's cuts and chapters as one viewer knows them.

A chapter is found by the fingerprint of what it retells: the messages that the viewer knows in its
span, at their revisions, less what is withheld from them. So a swipe, an edit, a grant or a verdict
needs no bookkeeping. The old chapter stops matching, and matches again if the change is undone.
"""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from canonry_domain.chapters.events import ChapterReworded
from canonry_domain.chapters.outline import KEY_BITS, Outline, Written, fingerprint
from canonry_domain.chapters.spans import FAN, Span, blocks_around
from canonry_domain.context.budget import estimate_tokens
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.timeline.lens import Lens

# A transcript begins a few cuts back, so the newest opening is not the one that it needs.
OPENINGS_KEPT = 3


class Chapter(Struct, frozen=True):
    id: str
    span: Span
    key: int
    tokens: int
    reworded: ChapterReworded | None

    @property
    def record_id(self) -> str:
        """The record that has its text."""
        return self.reworded.record_id if self.reworded else self.id


class Reading:
    def __init__(
        self,
        outline: Outline,
        lens: Lens,
        version: int,
        withheld: Withheld,
        rewordings: Iterable[ChapterReworded],
    ) -> None:
        """`rewordings` are oldest first. Chapters written after `version` are not seen."""
        self._outline, self._version, self.withheld = outline, version, withheld
        known, depths = np.flatnonzero(outline.roster.known(lens)), outline.roster.depths()
        self._slots = known[np.argsort(depths[known], kind="stable")]
        self._depths = depths[self._slots]
        cuts = np.array(outline.cuts)[self._slots]
        self.cuts = int(cuts[-1]) + 1 if len(cuts) else 0
        """How many there are, up to the last that the viewer knows anything of."""
        self._bounds: list[int] = np.searchsorted(
            cuts, np.arange(self.cuts + 1, dtype=cuts.dtype)
        ).tolist()

        prints = np.array(outline.prints)
        for message_id, quotes in withheld.items():
            if (slot := outline.roster.find(message_id)) is not None:
                prints[slot] ^= np.uint64(fingerprint(message_id, sorted(set(quotes))))
        self._prints = self._totals(prints)
        self.tokens_before = self._totals(np.array(outline.tokens, np.int64))
        """For each cut, and then for the end: the size of the transcript up to there."""

        self._reworded: dict[int, ChapterReworded] = {}
        for each in sorted(rewordings, key=lambda each: self.count(each.span)):
            if self.key(each.span) == each.text.key:
                self._reworded[each.text.key] = each

    def count(self, span: Span) -> int:
        """How many messages the viewer knows in it."""
        first, end = self._rows(span)
        return end - first

    def tokens(self, span: Span) -> int:
        before = self.tokens_before
        return before[min(span.end, self.cuts)] - before[min(span.start, self.cuts)]

    def key(self, span: Span) -> int:
        """Rewording a chapter changes the key of its roll-ups, which are then written again."""
        key = self._prints[min(span.end, self.cuts)] - self._prints[min(span.start, self.cuts)]
        first, end = rows = self._rows(span)
        for each in self._reworded.values():
            inner = self._rows(each.span)
            if first <= inner[0] and inner[1] <= end and inner != rows:
                key += fingerprint(each.record_id)
        return int(key % 2**KEY_BITS)

    def chapter(self, span: Span) -> Chapter | None:
        written = self._outline.by_key.get(self.key(span))
        return self._as_read(written, span) if written else None

    def with_id(self, chapter_id: str) -> Chapter | None:
        written = self._outline.by_id.get(chapter_id)
        holds = written and self.key(written.span) == written.key
        return self._as_read(written, written.span) if written and holds else None

    def retelling(self, cuts: Collection[int]) -> list[Chapter]:
        """Every chapter and roll-up that has any of these cuts, the smallest first."""
        ids = [c.id for c in self._outline.by_id.values() if any(cut in c.span for cut in cuts)]
        found = (chapter for id_ in ids if (chapter := self.with_id(id_)) is not None)
        return sorted(found, key=lambda chapter: (len(chapter.span), chapter.span))

    def with_text_in(self, record_id: str) -> Chapter | None:
        """The chapter whose present wording is this record's."""
        ids = (each.chapter_id for each in self._reworded.values() if each.record_id == record_id)
        chapter = self.with_id(next(ids, record_id))
        return chapter if chapter and chapter.record_id == record_id else None

    def parts(self, span: Span) -> list[Span]:
        """Those that the viewer knows anything of. None for a span with only one such cut."""
        return [self.narrowed(part) for part in self.narrowed(span).parts() if self.count(part)]

    def narrowed(self, span: Span) -> Span:
        """A roll-up of one part is that part."""
        while len(parts := [part for part in span.parts() if self.count(part)]) == 1:
            (span,) = parts
        return span

    def may_have_chapters(self, span: Span) -> bool:
        return self._outline.any_chapter_in(span)

    def wanted(self, cut: int, closed: int) -> Iterator[Span]:
        """The spans with this cut that should have a chapter, smallest first."""
        openings = (each for each in self._openings(closed) if cut in each)
        return map(self.narrowed, filter(self.count, (*blocks_around(cut, closed), *openings)))

    def is_ready(self, span: Span) -> bool:
        """Whether its chapter is missing, and could be written now."""
        return not self.chapter(span) and all(map(self.chapter, self.parts(span)))

    def ends(self, span: Span) -> tuple[str, str]:
        """The ids of its first and last message."""
        first, end = self._rows(span)
        return self._outline.ids[self._slots[first]], self._outline.ids[self._slots[end - 1]]

    def depths(self, span: Span) -> tuple[int, int]:
        """Those of its first and last message."""
        first, end = self._rows(span)
        return int(self._depths[first]), int(self._depths[end - 1])

    def all_depths(self) -> list[int]:
        """Those of every message that the viewer knows, in order."""
        depths: list[int] = self._depths.tolist()
        return depths

    def first_cut_after(self, depth: int) -> int:
        """The first of which the viewer knows nothing up to this depth."""
        row = int(np.searchsorted(self._depths, np.int32(depth), "right"))
        return self._outline.cuts[self._slots[row - 1]] + 1 if row else 0

    def _openings(self, closed: int) -> list[Span]:
        openings: list[Span] = []
        last = min(closed // FAN, -(-self.cuts // FAN))
        for end in range(last * FAN, 0, -FAN):
            if len(openings) == OPENINGS_KEPT:
                break
            if self.count(Span(end - FAN, end)):
                openings.append(Span(0, end))
        return openings[::-1]

    def _as_read(self, written: Written, span: Span) -> Chapter | None:
        if written.version > self._version:
            return None
        reworded = self._reworded.get(written.key)
        tokens = estimate_tokens(reworded.text.summary) if reworded else written.tokens
        return Chapter(written.id, span, written.key, tokens, reworded)

    def _rows(self, span: Span) -> tuple[int, int]:
        return self._bounds[min(span.start, self.cuts)], self._bounds[min(span.end, self.cuts)]

    def _totals(self, by_slot: NDArray[np.integer]) -> list[int]:
        totals = np.zeros(len(self._slots) + 1, by_slot.dtype)
        np.cumsum(by_slot[self._slots], out=totals[1:])
        at_cuts: list[int] = totals[self._bounds].tolist()
        return at_cuts
