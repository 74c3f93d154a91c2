"""For tests of real processes: waiting, finding survivors, and a network that is not there."""

import asyncio
import os
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

import asyncpg
import psutil


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)
    return result


def living(processes):
    alive = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def sql(url, *statements):
    async def run():
        connection = await asyncpg.connect(url)
        try:
            return [await connection.fetchval(statement) for statement in statements][-1]
        finally:
            await connection.close()

    return asyncio.run(run())


class _Gate(socketserver.ThreadingTCPServer):
    def finish_request(self, request, client_address):
        with suppress(OSError):
            self.calls.append(request.recv(4096).partition(b"\r\n")[0].decode())
            if self.stall:
                self.closing.wait()
            request.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")


@contextmanager
def no_network(*, stall=False):
    """A proxy that lets nothing out. A process given its `env` has its tries noted in `calls`."""
    with _Gate(("127.0.0.1", 0), None) as gate:
        gate.calls, gate.stall, gate.closing = [], stall, threading.Event()
        url = f"http://127.0.0.1:{gate.server_address[1]}"
        gate.env = {"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1"}
        gate.env |= {name.lower(): value for name, value in gate.env.items()}
        threading.Thread(target=gate.serve_forever, args=[0.01]).start()
        try:
            yield gate
        finally:
            gate.closing.set()
            gate.shutdown()


@contextmanager
def umask(mask):
    before = os.umask(mask)
    try:
        yield
    finally:
        os.umask(before)
