"""Doing a job again with its route's fallback, under the rules of that model's server."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace

from canonry_domain.problems import Conflict, TooLarge
from canonry_engine.jobs.backlog import hold_on
from canonry_engine.jobs.needs import TASK_OF
from canonry_engine.jobs.precedence import Permit, permit
from canonry_engine.models.fallbacks import another_could_mend, both_failed
from canonry_engine.scope import Scope
from canonry_models.addresses import host_of
from canonry_models.failures import ModelFailure
from canonry_store import providers, routes
from canonry_store.jobs import NextUp


async def on_the_fallback(
    scope: Scope,
    job: NextUp,
    held: Permit,
    failure: ModelFailure,
    attempt: Callable[[Scope, Permit], Awaitable[None]],
) -> None:
    """Raises `failure` if there is no fallback, or if it cannot have the job now."""
    engine, story_id = scope.engine, scope.story_id
    if job.kind not in TASK_OF or not another_could_mend(failure):
        raise failure
    async with engine.database.connection() as db:
        route = await routes.find(db, story_id, TASK_OF[job.kind])
        if not (route and route.fallback):
            raise failure
        first = await providers.get(db, route.provider_id)
        second = await providers.get(db, route.fallback.provider_id)
        if (
            job.backlog
            and job.kind in (await hold_on(engine, db, story_id, {job.kind: second})).kinds
        ):
            raise failure
    same_server = host_of(first.base_url) == host_of(second.base_url)
    async with nullcontext(held) if same_server else permit(engine, job, second) as allowed:
        if not allowed:
            raise failure
        try:
            await attempt(replace(scope, on_fallback=True), allowed)
        except (ModelFailure, TooLarge, Conflict) as again:
            raise both_failed(failure, again) from None
