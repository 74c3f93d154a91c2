import asyncio
from collections.abc import Coroutine
from typing import Any

RENEWALS_A_LEASE = 3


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
