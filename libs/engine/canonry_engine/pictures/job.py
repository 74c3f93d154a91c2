"""The `picture` job. A failure is the order's and ends the job, so only a player sends again."""

from contextlib import suppress
from datetime import timedelta

from canonry_domain.log.event import Event
from canonry_domain.pictures.events import PictureMade, PictureText
from canonry_domain.pictures.owed import UNASKED
from canonry_domain.problems import Problem, Unavailable
from canonry_domain.stories.story import Story
from canonry_engine.ids import new_id
from canonry_engine.leases import despite_outage
from canonry_engine.pictures.orders import place
from canonry_engine.pictures.painter import Painter, record
from canonry_engine.pictures.prompts import build_prompt, references_for
from canonry_engine.scope import Looking, Scope
from canonry_formats.pictures import size_of
from canonry_models.calls import Meter
from canonry_models.pictures.failures import MAY_BE_CHARGED, PictureFailure
from canonry_store import jobs, owed, paths, picture_orders, pictures, timeline
from canonry_store.database import Db
from canonry_store.jobs import Lease, LeaseLost
from canonry_store.picture_orders import Cause, Order
from canonry_store.view import View

WAIT_FOR_READING = timedelta(seconds=1)
_INTERRUPTED = Cause(
    "interrupted", f"The work was interrupted while the service was drawing. {MAY_BE_CHARGED}"
)


async def draw(scope: Scope, lease: Lease) -> None:
    if lease.revision == UNASKED:
        return await _order_if_due(scope, lease)
    async with scope.engine.database.connection() as db:
        order = await picture_orders.find(db, scope.story_id, lease.source_id)
        if not order or order.failure:
            return await jobs.finish(db, lease)
    if order.sending:
        await _fail(scope, lease, _INTERRUPTED)
        return await record(scope, order.sending, _INTERRUPTED.code, Meter())
    try:
        await _fulfil(scope, lease, order)
    except Problem as problem:
        said = problem.said if isinstance(problem, PictureFailure) else ""
        await _fail(scope, lease, Cause(problem.code, problem.detail, said))


async def _order_if_due(scope: Scope, lease: Lease) -> None:
    async def ordered(db: Db, story: Story) -> list[Event]:
        message = await timeline.message(db, scope.story_id, lease.source_id)
        every = story.settings.picture_every
        view = View.bare(db, scope.story_id, story, await paths.to(db, scope.story_id, message.id))
        due = message.live and 0 < every <= await pictures.replies_unpictured(view)
        # What the reply changed in the scene belongs in its picture.
        if due and await owed.is_owed(db, scope.story_id, "extract", message.id):
            await jobs.release(db, lease, None, outage=True, retry_in=WAIT_FOR_READING)
            return []
        await jobs.finish(db, lease)
        if due:
            await place(scope, db, new_id(), message.id, None)
        return []

    await scope.append(ordered)


async def _fulfil(scope: Scope, lease: Lease, order: Order) -> None:
    engine, story_id = scope.engine, scope.story_id
    async with scope.view(Looking(as_of=order.message_id)) as view:
        painter = await Painter.of_story(scope, view)
        message = await timeline.message(view.db, story_id, order.message_id)
        prompt = order.prompt or await build_prompt(painter, view, message)
        references = await references_for(painter, view, message)
    await painter.check(prompt)
    async with engine.database.transaction() as db:
        # An erasure, or a new player's cap, takes the lease away.
        if not await jobs.renew(db, lease, engine.lease_duration):
            raise LeaseLost
        if not await picture_orders.note_sending(db, story_id, order.id, painter.sending()):
            raise LeaseLost

    async def report(share: float) -> None:
        with suppress(Unavailable):
            async with engine.database.connection() as db:
                await picture_orders.note_progress(db, story_id, order.id, share)

    picture, _ = await painter.draw(prompt, "wide", report, references.files, references.explained)
    width, height = size_of(picture)

    async def made(db: Db, _: Story) -> list[Event]:
        await jobs.finish(db, lease)
        await picture_orders.drop(db, story_id, order.id)
        await pictures.put_file(db, story_id, order.id, picture)
        return [
            PictureMade(
                record_id=order.id,
                sources=((await timeline.message(db, story_id, message.id)).source,),
                model=painter.route.model,
                safe=painter.safe,
                width=width,
                height=height,
                reference_ids=references.picture_ids,
                text=PictureText(prompt),
            )
        ]

    async def keep() -> None:
        await scope.append(made)

    await despite_outage(keep)


async def _fail(scope: Scope, lease: Lease, cause: Cause) -> None:
    async with scope.engine.database.transaction() as db:
        await jobs.finish(db, lease)
        await picture_orders.fail(db, scope.story_id, lease.source_id, cause)
