import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from canonry_domain.problems import Unavailable

OUTAGE_PATIENCE_SECONDS = 120


async def run_while(work: Coroutine[Any, Any, None], keep: Coroutine[Any, Any, None]) -> bool:
    """Run `work` for as long as `keep` holds its lease, and say whether it came to its end."""
    working, keeping = asyncio.create_task(work), asyncio.create_task(keep)
    try:
        done, _ = await asyncio.wait((working, keeping), return_when=asyncio.FIRST_COMPLETED)
    finally:
        working.cancel()
        keeping.cancel()
        await asyncio.gather(working, keeping, return_exceptions=True)
    finished = working in done
    (working if finished else keeping).result()
    return finished


async def despite_outage(settle: Callable[[], Awaitable[None]]) -> None:
    """Recording how work ended is worth waiting out a restart of Postgres for."""
    for _ in range(OUTAGE_PATIENCE_SECONDS):
        with suppress(Unavailable):
            return await settle()
        await asyncio.sleep(1)
    return await settle()
