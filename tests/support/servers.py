"""A real Postgres with pgvector and a real Redis, for one run of the tests."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from docker.constants import DEFAULT_UNIX_SOCKET
from docker.errors import DockerException
from testcontainers.community.postgres import PostgresContainer
from testcontainers.community.valkey import ValkeyContainer
from testcontainers.core.container import DockerContainer
from testcontainers.core.docker_client import DockerClient, get_docker_host

from canonry_runtime.embedded import Servers, embedded_servers
from canonry_runtime.places import default_cache

POSTGRES_IMAGE = "pgvector/pgvector:pg18"
VALKEY_IMAGE = "valkey/valkey:9"


@contextmanager
def real_servers() -> Iterator[Servers]:
    """Empty servers, gone on exit. `database_url` names a superuser."""
    with _in_containers() if docker_answers() else _embedded() as servers:
        yield servers


def docker_answers() -> bool:
    default_socket = Path(DEFAULT_UNIX_SOCKET.removeprefix("http+unix://"))
    if not get_docker_host() and not default_socket.exists():
        return False
    try:
        with closing(DockerClient(timeout=5).client) as client:
            return client.ping()
    except (DockerException, OSError):
        return False


@contextmanager
def _in_containers() -> Iterator[Servers]:
    with (
        _on_loopback(PostgresContainer(POSTGRES_IMAGE, driver=None)) as postgres,
        _on_loopback(ValkeyContainer(VALKEY_IMAGE)) as valkey,
    ):
        yield Servers(
            database_url=postgres.get_connection_url(),
            # The container's own URL begins with valkey://, which redis-py refuses.
            redis_url=f"redis://{valkey.get_host()}:{valkey.get_exposed_port()}/0",
        )


def _on_loopback(container: DockerContainer) -> DockerContainer:
    """Docker publishes ports on every interface, which only a remote engine needs."""
    if container.get_docker_client().host() == "localhost":
        container.ports = dict.fromkeys(container.ports, ("127.0.0.1", None))
    return container


@contextmanager
def _embedded() -> Iterator[Servers]:
    # Under root, Postgres runs as another user, who could not enter pytest's private tmp_path.
    with tempfile.TemporaryDirectory(prefix="canonry-") as folder:
        Path(folder).chmod(0o711)
        with embedded_servers(Path(folder) / "home", default_cache()) as servers:
            yield servers
