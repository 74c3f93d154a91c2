"""An API process."""

import asyncio
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

import structlog
import uvicorn
import uvloop

from canonry_api.app import create_app
from canonry_domain.problems import Unavailable
from canonry_engine.engine import open_engine
from canonry_engine.logs import configure_logs
from canonry_engine.settings import Settings
from canonry_engine.timeline.following import drain

CLOSE_SECONDS = 2
# Longer than clients and proxies keep an idle connection, so that we never close one under them.
KEEP_ALIVE_SECONDS = 125

log = structlog.get_logger()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are `_serve`'s, which ends the turns before their connections are closed."""
        yield


def serve(settings: Settings, host: str, port: int) -> None:
    configure_logs(settings)
    with _listen(host, port) as listener:
        uvloop.run(_serve(settings, listener))


async def _serve(settings: Settings, listener: socket.socket) -> None:
    stop = asyncio.Event()
    for signum in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signum, stop.set)
    async with open_engine(settings) as engine, asyncio.TaskGroup() as tasks:
        engine.embeddings.start_loading()
        config = uvicorn.Config(
            create_app(engine),
            http="httptools",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=ceil(settings.drain_seconds) + CLOSE_SECONDS,
        )
        server = _Server(config)
        serving = tasks.create_task(server.serve([listener]))
        log.info("api.ready", port=listener.getsockname()[1])
        await stop.wait()
        server.should_exit = True
        engine.lookout.close()  # Streams of changes have no end to wait for, and resume elsewhere.
        await drain(engine, settings.drain_seconds)
        await serving
        await drain(engine, 0)  # Those that requests already on their way have begun meanwhile.


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Unavailable(
            "port_unavailable",
            f"Canonry cannot listen on {host}, port {port}: {error.strerror}. "
            "Stop what is using it, or choose another with --host and --port.",
        ) from None
    # Accepted sockets inherit this. Without it each small answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
