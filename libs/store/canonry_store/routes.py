"""Which model does each task, for the server and for single stories."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import astuple, replace

from canonry_domain.chapters.cuts import cut_size
from canonry_domain.context.chat import Samplers
from canonry_domain.context.presets import PresetName
from canonry_store.database import Db, as_structs
from canonry_store.known_models import KnownModel

Task = Literal[
    "narrate", "background", "extract", "summarise", "skills", "verify", "rate", "plan", "check"
]

_SETTINGS = """
    provider_id, model, context_tokens, reply_tokens, samplers, preset, thinking,
    fallback_provider_id, fallback_model, fallback_context_tokens
"""


class Target(Struct, frozen=True):
    provider_id: str
    model: str
    context_tokens: int
    known: KnownModel = KnownModel()


class Route(Struct, frozen=True):
    task: Task
    provider_id: str
    model: str
    context_tokens: int
    reply_tokens: int
    samplers: Samplers = Samplers()
    preset: PresetName | None = None
    thinking: bool | None = None
    fallback: Target | None = None
    story_id: str | None = None
    known: KnownModel = KnownModel()

    @property
    def prompt_tokens(self) -> int:
        return self.context_tokens - self.reply_tokens

    def fitted(self) -> "Route":
        """Within what its server has turned out to take."""
        return self._within(self.known.overflows_at or self.context_tokens)

    def fallen_back(self) -> "Route":
        """The same settings, on the fallback's model."""
        if not (to := self.fallback):
            return self
        moved = replace(self, provider_id=to.provider_id, model=to.model, known=to.known)
        return replace(
            moved._within(to.context_tokens), context_tokens=to.context_tokens, fallback=None
        )

    def _within(self, tokens: int) -> "Route":
        if tokens >= self.context_tokens:
            return self
        return replace(
            self, context_tokens=tokens, reply_tokens=min(self.reply_tokens, tokens // 2)
        )


@dataclass(frozen=True)
class Routes:
    """The server's, and those of some stories. A story's id of None means the server's."""

    found: Mapping[tuple[str | None, Task], Route]

    @classmethod
    async def read(cls, db: Db, story_ids: Iterable[str | None] = ()) -> Self:
        query = """
            SELECT r.*, coalesce(to_jsonb(k), '{}') AS known,
                CASE WHEN fallback_provider_id IS NOT NULL THEN jsonb_build_object(
                    'provider_id', fallback_provider_id, 'model', fallback_model,
                    'context_tokens', fallback_context_tokens, 'known', coalesce(to_jsonb(f), '{}')
                ) END AS fallback
            FROM routes r LEFT JOIN known_models k USING (provider_id, model)
            LEFT JOIN known_models f
                ON (f.provider_id, f.model) = (fallback_provider_id, fallback_model)
            WHERE story_id IS NULL OR story_id = ANY($1) ORDER BY task
        """
        routes = as_structs(await db.fetch(query, list(story_ids)), Route)
        return cls({(route.story_id, route.task): route for route in routes})

    def own(self, story_id: str | None) -> list[Route]:
        return [route for route in self.found.values() if route.story_id == story_id]

    def choose(self, story_id: str | None, task: Task) -> Route | None:
        places = _precedence(story_id, task)
        return next((self.found[place] for place in places if place in self.found), None)


def _precedence(story_id: str | None, task: Task) -> Iterator[tuple[str | None, Task]]:
    """A story's own narrator does not take over work that the server has another model for."""
    if task != "narrate":
        for owner in story_id, None:
            yield from ((owner, task), (owner, "background"))
    yield from ((story_id, "narrate"), (None, "narrate"))


async def find(db: Db, story_id: str | None, task: Task, *, fallback: bool = False) -> Route | None:
    """As it is to be called."""
    route = (await Routes.read(db, [story_id])).choose(story_id, task)
    return route and (route.fallen_back() if fallback else route).fitted()


async def cut_tokens(db: Db, story_id: str) -> int:
    """The size of the cuts that are made now, which follows the narrating model's window."""
    route = await find(db, story_id, "narrate")
    return cut_size(route.prompt_tokens if route else None)


async def put(db: Db, route: Route) -> None:
    await db.execute(
        f"""
        INSERT INTO routes (story_id, task, {_SETTINGS})
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT (story_id, task)
        DO UPDATE SET ({_SETTINGS}) = ($3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
        """,
        route.story_id,
        *astuple(route)[:8],
        *(astuple(route.fallback)[:3] if route.fallback else (None, None, None)),
    )


async def remove(db: Db, story_id: str | None, task: Task) -> None:
    query = "DELETE FROM routes WHERE story_id IS NOT DISTINCT FROM $1 AND task = $2"
    await db.execute(query, story_id, task)


async def inherit(db: Db, story_id: str, parent_id: str) -> None:
    query = f"""
        INSERT INTO routes (story_id, task, {_SETTINGS})
        SELECT $1, task, {_SETTINGS} FROM routes WHERE story_id = $2
    """
    await db.execute(query, story_id, parent_id)
