"""A loopback relay between the browser and the API, which can lose the connection as Wi-Fi does."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

POLL_SECONDS = 0.01


class Relay(ThreadingTCPServer):
    """Drops every connection while `down` is set. An answer that holds `drop_at` sets it."""

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), _Pipe)
        self.target = ("127.0.0.1", urlsplit(url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.down = threading.Event()
        self.drop_at = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[POLL_SECONDS]).start()
        return self

    def __exit__(self, *_):
        self.down.set()
        self.shutdown()
        self.server_close()


class _Pipe(BaseRequestHandler):
    def handle(self):
        relay = self.server
        with suppress(OSError), socket.create_connection(relay.target) as api:
            other = {self.request: api, api: self.request}
            while not relay.down.is_set():
                for side in select.select(list(other), [], [], POLL_SECONDS)[0]:
                    data = side.recv(65536)
                    if side is api and relay.drop_at and relay.drop_at in data:
                        relay.drop_at = None
                        relay.down.set()
                    if not data or relay.down.is_set():
                        return
                    other[side].sendall(data)
