"""The address that a server will listen on, and whether it answers there."""

import errno
import http.client
import socket
from contextlib import closing
from typing import NamedTuple

from canonry_domain.problems import Conflict, Invalid

LOOPBACK = "127.0.0.1"
PROBE_SECONDS = 2


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def free(cls) -> "Address":
        with socket.create_server((LOOPBACK, 0)) as listener:
            return cls(*listener.getsockname())

    @property
    def netloc(self) -> str:
        """Where a client on this machine reaches it."""
        host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(self.host, self.host)
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.netloc}"

    def check_free(self) -> None:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            with socket.socket(family) as listener:
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                listener.bind((self.host or "(empty)", self.port))
        except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded.
            number = getattr(error, "errno", None)
            if number == errno.EADDRINUSE:
                raise Conflict(
                    "port_in_use",
                    f"Port {self.port} on {self.host} is in use. "
                    "Stop the program that has it, or choose another with --port.",
                ) from None
            if number == errno.EACCES:
                raise Invalid(
                    "port_forbidden",
                    f"This user may not listen on port {self.port}. Give --port one above 1023.",
                ) from None
            raise Invalid(
                "invalid_host",
                f"{self.host!r} is not an address of this machine. Give --host 127.0.0.1 to play "
                "here alone, or 0.0.0.0 to serve your network.",
            ) from None

    def answers(self, path: str) -> bool:
        # Not urllib, which would send this through a proxy named in the environment.
        try:
            with closing(http.client.HTTPConnection(self.netloc, timeout=PROBE_SECONDS)) as server:
                server.request("GET", path)
                return server.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
