"""Calling the model of the `picture` route, under the ratings of those who will see the picture."""

import asyncio
from dataclasses import dataclass
from typing import Self

from canonry_domain.accounts import Caps
from canonry_domain.problems import Conflict, Invalid, Problem, TooLarge
from canonry_domain.ratings import Rating, within
from canonry_engine.calls import Model
from canonry_engine.models.metering import record_call
from canonry_engine.pictures.services import opened
from canonry_engine.prompts import Prompt
from canonry_engine.scope import Scope
from canonry_formats.pictures import make_picture
from canonry_models.calls import Finish, Meter
from canonry_models.failures import ModelFailure
from canonry_models.pictures import failures
from canonry_models.pictures.calls import Answer, PictureRequest, Service, Shape
from canonry_models.pictures.client import Report
from canonry_store import picture_services, players
from canonry_store.calls import Call
from canonry_store.database import Db
from canonry_store.picture_orders import Sending
from canonry_store.picture_services import PictureRoute
from canonry_store.view import View

PROMPT = Prompt("pictures/prompt.j2")
MAX_PROMPT_CHARS = 4_000
SAFE_UP_TO: Rating = "PG-13"


@dataclass(frozen=True)
class Painter:
    scope: Scope
    route: PictureRoute
    service: Service
    caps: Caps
    rating: Rating
    safe: bool

    @classmethod
    async def of_story(cls, scope: Scope, view: View) -> Self:
        caps = await players.caps(view.db, view.story_id)
        return await cls.of(scope, view.db, caps, caps.rating(view.story.settings.rating))

    @classmethod
    async def of(cls, scope: Scope, db: Db, caps: Caps, rating: Rating) -> Self:
        if not (route := await picture_services.route(db, scope.story_id)):
            raise Conflict(
                "no_picture_route",
                "No picture service is connected. An admin can connect one in Settings.",
            )
        service = opened(scope.engine, await picture_services.get(db, route.service_id))
        if caps.has_child and not service.has_safe_mode:
            raise Conflict(
                "safe_mode_needed",
                "A child may see this picture, and the picture service has no safe mode. "
                "An admin can choose one that has.",
            )
        safe = service.has_safe_mode and (caps.has_child or within(rating, SAFE_UP_TO))
        return cls(scope, route, service, caps, rating, safe)

    @property
    def steering(self) -> str:
        return PROMPT.render("rating", level=self.rating)

    @property
    def prompt_chars(self) -> int:
        """What is left for the part that the player can edit."""
        most = self.route.prompt_chars or MAX_PROMPT_CHARS
        return min(most - len(self.steering) - 1, MAX_PROMPT_CHARS)

    def require_fit(self, prompt: str) -> None:
        if not prompt.strip():
            raise Invalid("empty_prompt", "`prompt` is blank. Say what to draw, or leave it out.")
        if len(prompt) > self.prompt_chars:
            raise TooLarge(
                "prompt_too_long",
                f"The prompt has {len(prompt):,} characters, and this model takes "
                f"{self.prompt_chars:,}. Shorten it.",
            )

    async def check(self, prompt: str) -> None:
        self.require_fit(prompt)
        if (cap := self.caps.enforced) != "Unrated":
            rater = await Model.of(self.scope, "rate")
            if await rater.rating_above(cap, [prompt]):
                raise ModelFailure(
                    "over_rating",
                    f"The prompt is not fit for {cap}, so it was not sent. Reword it.",
                )

    def sending(self) -> Sending:
        return Sending(self.scope.engine.now(), self.route.service_id, self.route.model)

    async def draw(
        self,
        prompt: str,
        shape: Shape,
        report: Report,
        references: tuple[bytes, ...] = (),
        of_references: str = "",
    ) -> tuple[bytes, float | None]:
        """A WebP, and its cost. A call that is cancelled is recorded by whoever finds it so."""
        request = PictureRequest(
            model=self.route.model,
            prompt="\n".join(filter(None, (prompt, of_references, self.steering))),
            shape=shape,
            references=references,
            safe=self.safe,
        )
        meter, sending, answer, cost = Meter(), self.sending(), Answer(), None
        try:
            answer = await self.scope.engine.models.pictures.draw(self.service, request, report)
            cost = self.route.price if answer.cost is None else answer.cost
            meter.finish = Finish("complete", answer.usage)
            picture = await asyncio.to_thread(_redrawn, answer)
        except Problem as problem:
            await record(self.scope, sending, problem.code, meter, cost)
            raise
        await record(self.scope, sending, "complete", meter, cost)
        return picture, cost


async def record(
    scope: Scope, sending: Sending, outcome: str, meter: Meter, cost: float | None = None
) -> None:
    usage = meter.finish.usage if meter.finish else None
    call = Call(
        at=sending.at,
        correlation_id=scope.author.correlation_id,
        purpose="picture",
        provider_id=sending.service_id,
        model=sending.model,
        outcome=outcome,
        prompt_tokens=usage.prompt_tokens if usage else None,
        cached_tokens=None,
        reply_tokens=usage.reply_tokens if usage else None,
        first_token_ms=None,
        total_ms=meter.elapsed_ms(),
        cost=cost,
    )
    await record_call(scope, call, meter, None)


def _redrawn(answer: Answer) -> bytes:
    if not answer.picture:
        raise failures.no_picture("Its answer has none, which may be a silent refusal.")
    try:
        return make_picture(answer.picture)
    except Invalid as problem:
        raise failures.no_picture(problem.detail) from None
