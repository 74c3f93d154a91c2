"""Recent tallies, as the series that the dashboard draws."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from canonry_domain.tallies import Name, Tally
from canonry_engine.engine import Engine
from canonry_store import tallies

Period = Literal["day", "week", "month"]
Labels = tuple[str, ...]

_STEPS: dict[Period, tuple[int, timedelta]] = {
    "day": (24, timedelta(hours=1)),
    "week": (28, timedelta(hours=6)),
    "month": (30, timedelta(days=1)),
}


@dataclass(frozen=True)
class ModelUse:
    model: str
    calls: int
    failed_calls: int
    prompt_tokens: int
    reply_tokens: int
    cache_share: float | None
    cost: float | None
    unpriced_calls: int


@dataclass(frozen=True)
class History:
    step: timedelta
    tallies: Mapping[datetime, list[Tally]]

    def sums(self, name: Name, by: Callable[[Labels], str | None]) -> dict[str, list[float]]:
        """A tally to which `by` gives None is left out."""
        series: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(self.tallies))
        for step, found in enumerate(self.tallies.values()):
            for tally in found:
                if tally.name == name and (key := by(tally.labels)) is not None:
                    series[key][step] += tally.amount
        return dict(sorted(series.items()))

    def means(
        self, total: Name, count: Name, by: Callable[[Labels], str | None]
    ) -> dict[str, list[float | None]]:
        totals = self.sums(total, by)
        return {
            key: [amount / n if n else None for amount, n in zip(totals[key], counts, strict=True)]
            for key, counts in self.sums(count, by).items()
        }

    def models(self) -> Iterable[ModelUse]:
        def total(name: Name, counts: Callable[[Labels], bool]) -> dict[str, int]:
            sums = self.sums(name, lambda labels: labels[0] if counts(labels) else None)
            return {model: int(sum(values)) for model, values in sums.items()}

        failed = total("model_calls", lambda of: of[2] not in ("complete", "length", "cancelled"))
        prompt = total("tokens", lambda of: of[1] == "prompt")
        cached = total("tokens", lambda of: of[1] == "cached")
        reply = total("tokens", lambda of: of[1] == "reply")
        priced = total("priced_calls", lambda _: True)
        costs = self.sums("cost_dollars", lambda labels: labels[0])
        for model, calls in total("model_calls", lambda _: True).items():
            read = prompt.get(model, 0)
            share = cached[model] / read if read and model in cached else None
            yield ModelUse(
                model=model,
                calls=calls,
                failed_calls=failed.get(model, 0),
                prompt_tokens=read,
                reply_tokens=reply.get(model, 0),
                cache_share=share,
                cost=sum(costs[model]) if model in costs else None,
                unpriced_calls=calls - priced.get(model, 0),
            )


async def read_history(engine: Engine, period: Period) -> History:
    steps, step = _STEPS[period]
    async with engine.database.connection() as db:
        return History(step, await tallies.recent(db, steps, step))
