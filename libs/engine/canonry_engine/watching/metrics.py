"""The dashboard's figures for Prometheus. Every process reads the same from Postgres."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
    SummaryMetricFamily,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from canonry_domain.owed import DUTIES
from canonry_domain.tallies import BUCKET_SECONDS, Name, Tally
from canonry_engine.engine import Engine
from canonry_engine.settings import Settings
from canonry_engine.watching.readings import Readings, take_readings
from canonry_store import tallies

_COUNTERS: dict[Name, tuple[str, Sequence[str]]] = {
    "turns": ("Turns that have ended: `done`, or the failure's code.", ["outcome"]),
    "model_calls": ("Calls to chat models.", ["model", "purpose", "outcome"]),
    "tokens": ("As servers count them. `cached` is part of `prompt`.", ["model", "sort"]),
    "cost_dollars": ("What the calls in `priced_calls` cost.", ["model", "purpose"]),
    "priced_calls": ("Those of `model_calls` whose cost is known.", ["model", "purpose"]),
    "job_errors": ("Attempts at jobs that went wrong.", ["kind", "code"]),
    "transitions": ("Memories that changed tier. `none` is new or withdrawn.", ["from", "to"]),
    "refusals": ("Proposals that the gate refused.", ["reason"]),
}


async def exposition(engine: Engine) -> bytes:
    async with engine.database.connection() as db:
        totals = await tallies.totals(db)
    return generate_latest(_Figures(totals, await take_readings(engine), engine.settings))


def is_metrics_token(settings: Settings, offered: str) -> bool:
    """A token that opens nothing else, so that Prometheus needs no admin's."""
    try:
        token = settings.metrics_token_file and settings.metrics_token_file.read_bytes().strip()
    except OSError:
        return False
    return bool(token and secrets.compare_digest(offered.encode(), token))


@dataclass(frozen=True)
class _Figures(Collector):
    totals: list[Tally]
    readings: Readings
    settings: Settings

    def collect(self) -> Iterator[Metric]:
        for name, (meaning, labels) in _COUNTERS.items():
            counter = CounterMetricFamily(f"canonry_{name}", meaning, labels=labels)
            for values, amount in self._of(name).items():
                counter.add_metric(values, amount)
            yield counter
        yield self._first_token()
        yield self._job_lag()
        yield from self._jobs()
        yield from self._upkeep()

    def _of(self, name: Name) -> dict[tuple[str, ...], float]:
        return {each.labels: each.amount for each in self.totals if each.name == name}

    def _first_token(self) -> Metric:
        meaning = "The wait for a reply's first word, split into `ours` and the `model`'s."
        family = HistogramMetricFamily("canonry_first_token_seconds", meaning, labels=["part"])
        counts, sums = self._of("first_tokens"), self._of("first_token_seconds")
        for part in "ours", "model":
            up_to = accumulate(counts.get((part, str(most)), 0) for most in BUCKET_SECONDS)
            buckets = list(zip(map(floatToGoString, BUCKET_SECONDS), up_to, strict=True))
            family.add_metric([part], buckets, sums.get((part,), 0))
        return family

    def _job_lag(self) -> Metric:
        meaning = "From when a job was owed until it was done."
        family = SummaryMetricFamily("canonry_job_lag_seconds", meaning, labels=["kind", "lane"])
        sums = self._of("job_lag_seconds")
        for labels, count in self._of("jobs_done").items():
            family.add_metric(labels, int(count), sums[labels])
        return family

    def _jobs(self) -> Iterator[Metric]:
        now, queues = self.readings, self.readings.queues
        states = (
            ((each.kind, state), getattr(each, state))
            for each in queues
            for state in ("waiting", "running", "failed")
        )
        yield _gauge("jobs", "Jobs that are owed.", ["kind", "state"], states)
        for name, meaning, values in (
            ("oldest_job_seconds", "Of those that play is owed.", [q.lag_seconds for q in queues]),
            ("jobs_paused", "1 if an admin has paused them.", [q.paused for q in queues]),
            ("jobs_blocked", "1 with no model.", [q.kind in now.without_a_model for q in queues]),
        ):
            kinds = ([each.kind] for each in queues)
            yield _gauge(name, meaning, ["kind"], zip(kinds, values, strict=True))
        yield _gauge("workers", "Workers alive.", [], [((), len(now.workers))])
        takers = (([kind], now.workers_for(kind)) for kind in DUTIES)
        yield _gauge("workers_for", "Workers alive that take this kind.", ["kind"], takers)

    def _upkeep(self) -> Iterator[Metric]:
        now, made_at = self.readings, self.readings.backup.made_at
        parts = (([part], size) for part, size in now.storage.items())
        yield _gauge("storage_bytes", "Bytes on disk.", ["part"], parts)
        for name, meaning, value in (
            ("disk_free_bytes", "On the home's disk.", now.free_bytes),
            ("disk_reserve_bytes", "Below this, writes are refused.", self.settings.min_free_bytes),
            ("last_backup_timestamp_seconds", "0 if none.", made_at.timestamp() if made_at else 0),
            ("backup_failing", "1 if the last attempt failed.", bool(now.backup.error)),
        ):
            yield _gauge(name, meaning, [], [] if value is None else [((), value)])


def _gauge(
    name: str, meaning: str, labels: list[str], samples: Iterable[tuple[Sequence[str], float]]
) -> Metric:
    family = GaugeMetricFamily(f"canonry_{name}", meaning, labels=labels)
    for values, amount in samples:
        family.add_metric(values, amount)
    return family
