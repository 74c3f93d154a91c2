"""Reading a story through a lens. Here the lens's rules are put as SQL, to read few rows."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from msgspec import structs

from canonry_domain.company.company import Company
from canonry_domain.company.events import COMPANY, GRANTS, CompanyChanged, PastGranted
from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.stories.story import NARRATOR_ID, Story
from canonry_domain.timeline.events import FRESH_SESSIONS, IDLE_SESSIONS, SessionStarted
from canonry_domain.timeline.lens import Lens, Loops, Path
from canonry_domain.timeline.message import Message, Spoken
from canonry_domain.timeline.moment import TAIL_MESSAGES, Moment, on_this_path
from canonry_domain.world.events import RESETS, SCENARIO
from canonry_store import paths, records, routes
from canonry_store.database import Db
from canonry_store.log.tables import MESSAGES
from canonry_store.paging import Range

E = TypeVar("E", bound=Recorded)

MESSAGES_A_READ = 64


class Arguments(list[Any]):
    """Calling it adds a value and gives its placeholder. $1 is the story's id."""

    def __call__(self, value: Any) -> str:
        self.append(value)
        return f"${len(self) + 1}"


@dataclass(frozen=True)
class View:
    db: Db
    story_id: str
    story: Story
    lens: Lens

    @classmethod
    def bare(cls, db: Db, story_id: str, story: Story, path: Path | None = None) -> Self:
        """The player's view, for reading the timeline alone, which costs nothing to open."""
        persona_id = story.persona.id
        lens = Lens(
            path=path or paths.timeline(story), persona_id=persona_id, viewers=(persona_id,)
        )
        return cls(db, story_id, story, lens)

    @classmethod
    async def open(
        cls,
        db: Db,
        story_id: str,
        story: Story,
        path: Path | None = None,
        viewers: Sequence[str] = (),
        *,
        continuing: bool = False,
    ) -> Self:
        """By default the timeline, as the player sees it.

        One who is `continuing` the path's last message has not lost it to its own reset.
        """
        view = cls.bare(db, story_id, story, path)
        loops, grants = await view._loops(), await view.holding(PastGranted, GRANTS)
        if loops and continuing and not loops.remembering.issuperset(viewers):
            loops = loops.before(view.lens.path.depth)
        if loops:  # What someone was told in a past loop is lost with it.
            grants = [
                g for g in grants if loops.outlasts(g) or g.event.character_id in loops.remembering
            ]
        view = view.looking(
            grants=tuple(grants), loops=loops, viewers=tuple(viewers) or view.lens.viewers
        )
        return view.looking(played_depth=await view.played_depth())

    def looking(self, **changes: Any) -> Self:
        return replace(self, lens=structs.replace(self.lens, **changes))

    async def of(self, person_id: str) -> Self:
        """The same path, as one person knows it."""
        view = self.looking(viewers=(person_id,))
        return view.looking(played_depth=await view.played_depth())

    async def played_depth(self, but: Sequence[str] = ()) -> int:
        """A message that a character wrote unasked is no sign that the player played on."""
        args = Arguments()
        query = f"""
            SELECT depth FROM messages WHERE story_id = $1 AND NOT deleted AND {self.known(args)}
            AND id <> ALL({args(but)}) AND NOT EXISTS (
                SELECT FROM records WHERE story_id = $1 AND message_id = messages.id
                AND type = 'thread.raised' OFFSET 0
            ) ORDER BY depth DESC LIMIT 1
        """
        return int(await self.db.fetchval(query, self.story_id, *args) or 0)

    async def messages(
        self, depths: Range, *, deleted: bool = False, after: int = 0
    ) -> list[Message]:
        args = Arguments()
        condition = (
            f"{self.known(args)} AND (NOT deleted OR {args(deleted)}) AND depth > {args(after)}"
        )
        return await MESSAGES.where(
            self.db, self.story_id, f"{condition} AND {depths.sql('depth')}", *args
        )

    async def newest_first(
        self, *, after: int = 0, before: int | None = None
    ) -> AsyncIterator[Message]:
        """The messages between two depths, read only as far as they are wanted."""
        limit = 2
        while found := await self.messages(
            Range(limit=limit, after=before, descending=True), after=after
        ):
            for message in found:
                yield message
            if len(found) < limit:
                return
            before, limit = found[-1].depth, MESSAGES_A_READ

    async def between(self, first_depth: int, last_depth: int) -> list[Message]:
        args = Arguments()
        condition = self._between(args, first_depth, last_depth)
        return await MESSAGES.where(self.db, self.story_id, condition, *args)

    async def transcript(self, first_depth: int, last_depth: int) -> list[Spoken]:
        args = Arguments()
        query = f"""
            SELECT id, depth, speaker_id, text FROM messages WHERE story_id = $1 AND NOT hidden
            AND {self._between(args, first_depth, last_depth)}
        """
        return [Spoken(*row) for row in await self.db.fetch(query, self.story_id, *args)]

    async def newest_spoken(self, limit: int) -> list[Spoken]:
        """The end of the transcript, newest first."""
        args = Arguments()
        query = f"""
            SELECT id, depth, speaker_id, text FROM messages WHERE story_id = $1 AND NOT hidden
            AND NOT deleted AND {self.known(args)} ORDER BY depth DESC LIMIT {args(limit)}
        """
        return [Spoken(*row) for row in await self.db.fetch(query, self.story_id, *args)]

    async def last_responder_id(self) -> str | None:
        args = Arguments()
        query = f"""
            SELECT speaker_id FROM messages WHERE story_id = $1 AND NOT deleted
            AND {self.known(args)} AND speaker_id <> {args(self.story.persona.id)}
            ORDER BY depth DESC LIMIT 1
        """
        speaker_id: str | None = await self.db.fetchval(query, self.story_id, *args)
        return speaker_id

    async def holding(self, kind: type[E], *about: str) -> list[Placed[E]]:
        found = await records.about(self.db, self.story_id, kind, about)
        return await self.positioned([each for each in found if self.lens.path.holds(each)])

    async def positioned(self, found: list[Placed[E]]) -> list[Placed[E]]:
        """With the position that each of the player's acts has on this path."""
        # Whether its last trailing message was replaced makes no difference to an act.
        ids = {id_ for p in found if p.event.anchor for id_ in p.event.anchor.trailing[:-1]}
        if not ids:
            return found
        args = Arguments()
        condition = f"id = ANY({args(list(ids))}) AND {self.on_path(args)}"
        query = f"SELECT id FROM messages WHERE story_id = $1 AND {condition}"
        on_path = {row["id"] for row in await self.db.fetch(query, self.story_id, *args)}
        return [on_this_path(each, on_path) for each in found]

    async def newest(
        self, kind: type[E], abouts: Sequence[str], limit: int, *, but_at: range = range(0)
    ) -> list[Placed[E]]:
        """For each thing, the last records derived from the messages that the viewers know."""
        args = Arguments()
        apart = (
            f"position NOT BETWEEN {args(but_at[0])} AND {args(but_at[-1])}" if but_at else "true"
        )
        condition = f"""
            id = ANY(ARRAY(SELECT last.id FROM unnest({args(abouts)}::text[]) wanted, LATERAL (
                SELECT id FROM records r WHERE story_id = $1 AND about = wanted
                AND {apart} AND {self.sees(args)}
                ORDER BY position DESC, version DESC LIMIT {args(limit)}
            ) last))
        """
        return await records.where(self.db, self.story_id, kind, condition, *args)

    async def moment(self) -> Moment:
        end_id = self.lens.path.end_id
        head = await MESSAGES.with_ids(self.db, self.story_id, [end_id] if end_id else [])
        latest = await self._latest(Recorded, FRESH_SESSIONS, IDLE_SESSIONS, COMPANY)
        session = next(e for each in latest if isinstance(e := each.event, SessionStarted))
        change = next(e for each in latest if isinstance(e := each.event, CompanyChanged))
        return Moment(
            story=self.story,
            head=head[0] if head else None,
            session=session,
            company=change.among(self.story.people).company,
            cut_tokens=await routes.cut_tokens(self.db, self.story_id),
        )

    async def moment_to_act(self) -> Moment:
        """One that can give an anchor."""
        tail = await self.messages(Range(limit=TAIL_MESSAGES, descending=True), deleted=True)
        return structs.replace(await self.moment(), tail=tuple(tail))

    async def window_start(self) -> int:
        """How many messages came before the last session that the player asked for."""
        sessions = await self._latest(SessionStarted, FRESH_SESSIONS)
        return sessions[0].event.position if sessions else 0

    async def company_change(self) -> Placed[CompanyChanged]:
        # Every story opens with one, which cannot be undone.
        change, *_ = await self._latest(CompanyChanged, COMPANY)
        return structs.replace(change, event=change.event.among(self.story.people))

    async def company_around(self, character_id: str) -> Company | None:
        """As it was when they were last present: they know nothing of what changed after."""
        changes = await self._latest(CompanyChanged, COMPANY, present=character_id)
        return changes[0].event.among(self.story.people).company if changes else None

    async def before_the_scenario(self) -> int:
        """How many of the path's messages came before it: fewer, on a branch that parts earlier."""
        if not (most := self.story.scenario.after_depth if self.story.scenario else 0):
            return 0
        args = Arguments()
        query = f"""
            SELECT depth FROM messages WHERE story_id = $1 AND depth <= {args(most)}
            AND {self.on_path(args)} AND born < (
                SELECT version FROM records WHERE story_id = $1 AND about = {args(SCENARIO)}
            ) ORDER BY depth DESC LIMIT 1
        """
        return int(await self.db.fetchval(query, self.story_id, *args) or 0)

    def on_path(self, args: Arguments) -> str:
        path = self.lens.path
        shared = f"on_path AND depth <= {args(path.shared_depth)}"
        return f"({shared} OR messages.id = ANY({args(path.branch)}))" if path.branch else shared

    def known(self, args: Arguments) -> str:
        """The condition that a message is on the path and that the viewers know it."""
        conditions = [self.on_path(args)]
        for viewer in self.lens.viewers if not self.lens.is_players else ():
            through, granted = self.lens.granted(viewer)
            witnessed = f"{args(viewer)} = ANY(witnesses)"
            if lost := self.lens.forgotten(viewer):
                witnessed += f" AND depth NOT BETWEEN {args(lost[0])} AND {args(lost[-1])}"
            conditions.append(
                f"({witnessed} OR depth <= {args(through)} AND NOT whisper "
                f"OR messages.id = ANY({args(list(granted))}))"
            )
        return " AND ".join(conditions)

    def sees(self, args: Arguments) -> str:
        """The condition that the record `r` has a live source that the viewers know."""
        return f"""(
            SELECT NOT deleted AND revision = r.revision AND {self.known(args)} FROM messages
            WHERE story_id = $1 AND id = r.message_id
        )"""

    async def _loops(self) -> Loops | None:
        story, playing = self.story, self.story.scenario
        if not playing or playing.remembered_by is None:
            return None
        remembering = frozenset(
            {story.persona.id, NARRATOR_ID, *story.playing(playing.remembered_by)}
        )
        if not (resets := tuple(await self.holding(Recorded, RESETS))):
            return None
        after_depth = await self.before_the_scenario()
        return Loops(after_depth=after_depth, resets=resets, remembering=remembering)

    def _between(self, args: Arguments, first_depth: int, last_depth: int) -> str:
        depths = f"depth BETWEEN {args(first_depth)} AND {args(last_depth)}"
        return f"NOT deleted AND {self.known(args)} AND {depths} ORDER BY depth"

    async def _latest(self, kind: type[E], *abouts: str, present: str = "") -> list[Placed[E]]:
        """Latest first. It has at least the last that stands on the path about each thing."""
        args = Arguments()
        was_there = f"""(
            SELECT payload -> 'present' ? {args(present) if present else ""} FROM events
            WHERE story_id = $1 AND version = r.version
        )"""
        standing = f"""
            SELECT one.* FROM unnest({args(abouts)}::text[]) wanted, LATERAL (
                SELECT * FROM records r WHERE story_id = $1 AND about = wanted AND NOT undone
                AND {was_there if present else "true"}
                AND (message_id IS NULL OR (
                    SELECT {self.on_path(args)} FROM messages
                    WHERE story_id = $1 AND id = r.message_id
                ))
                ORDER BY position DESC, version DESC
        """

        async def read(limit: str) -> list[Placed[E]]:
            among = f"({standing} LIMIT {limit}) one)"
            return await records.where(self.db, self.story_id, kind, "true", *args, among=among)

        last = await read("1")
        if await self.positioned(last) != last:  # It stands earlier here, so another may be later.
            last = await self.positioned(await read("ALL"))
        return sorted(last, key=lambda each: (each.position, each.record.version), reverse=True)
