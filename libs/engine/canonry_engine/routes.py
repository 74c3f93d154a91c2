"""Which model does each task."""

from typing import Literal

from canonry_domain.problems import Conflict
from canonry_engine.engine import Engine
from canonry_store import providers, routes
from canonry_store.providers import Provider
from canonry_store.routes import Route, Routes, Target, Task

__all__ = ["Route", "Target", "Task"]

DEFAULT_CONTEXT_TOKENS = 8_192

Purpose = Literal[
    "reply",
    "impersonate",
    "answer",
    "choices",
    "draft",
    "extract",
    "merge",
    "summarise",
    "recap",
    "learn",
    "verify",
    "self_model",
    "audit",
    "initiate",
    "rate",
    "plan",
    "check",
    "picture",
]

TASKS: dict[Purpose, Task] = {
    "reply": "narrate",
    "impersonate": "narrate",
    "answer": "narrate",
    "choices": "narrate",
    "draft": "narrate",
    "extract": "extract",
    "merge": "background",
    "summarise": "summarise",
    "recap": "summarise",
    "learn": "skills",
    "verify": "verify",
    "self_model": "verify",
    "audit": "verify",
    "initiate": "narrate",
    "rate": "rate",
    "plan": "plan",
    "check": "check",
}


async def list_routes(engine: Engine, story_id: str | None = None) -> list[Route]:
    """The server's, or a story's own."""
    async with engine.database.connection() as db:
        return (await Routes.read(db, [story_id])).own(story_id)


async def resolve(
    engine: Engine, story_id: str | None, task: Task, *, fallback: bool = False
) -> tuple[Route, Provider]:
    async with engine.database.connection() as db:
        route = await routes.find(db, story_id, task, fallback=fallback)
        if route is None:
            raise Conflict(
                "no_route",
                "No model is connected. Connect one in Settings, or with POST /providers and "
                "PUT /routes/narrate, then retry.",
            )
        return route, await providers.get(db, route.provider_id)
