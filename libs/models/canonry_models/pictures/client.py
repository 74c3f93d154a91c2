"""Calls to picture services. A picture costs money, so no call is ever made again from here."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any

import httpx
import msgspec
from msgspec.structs import replace

from canonry_domain.limits import MB, Limits
from canonry_domain.text import clean
from canonry_models.calls import Server
from canonry_models.connections import Connections
from canonry_models.pictures import failures
from canonry_models.pictures.automatic1111 import AUTOMATIC1111
from canonry_models.pictures.calls import (
    Answer,
    Dialect,
    PictureModel,
    PictureRequest,
    Service,
    ServiceKind,
)
from canonry_models.pictures.failures import PictureFailure
from canonry_models.pictures.openai import OPENAI
from canonry_models.pictures.openrouter import OPENROUTER
from canonry_models.pictures.venice import VENICE

DIALECTS: dict[ServiceKind, Dialect] = {
    "openrouter": OPENROUTER,
    "venice": VENICE,
    "openai": OPENAI,
    "automatic1111": AUTOMATIC1111,
}
LISTING_SECONDS = 20
PROGRESS_SECONDS = 1

Report = Callable[[float], Awaitable[None]]


class _Progress(msgspec.Struct):
    progress: Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Failed(msgspec.Struct):
    error: Any = None


class PictureClient:
    """Every method raises ModelFailure and nothing else."""

    def __init__(self, limits: Limits, connections: Connections) -> None:
        self._limits, self._connections = limits, connections

    async def list_models(self, service: Service) -> list[PictureModel]:
        dialect = DIALECTS[service.kind]
        try:
            async with asyncio.timeout(LISTING_SECONDS):
                body, _ = await self._fetch(service, service.base_url + dialect.models_path)
            listed = dialect.read_models(body)
        except TimeoutError:
            raise failures.unreachable(service) from None
        except (ValueError, RecursionError):
            raise failures.wrong_address(service, dialect.usual_address) from None
        return sorted((replace(m, id=clean(m.id)) for m in listed), key=lambda model: model.id)

    async def draw(self, service: Service, request: PictureRequest, report: Report) -> Answer:
        """The answer's bytes are as they came. Whether they are a picture is for the caller."""
        watcher = asyncio.create_task(self._watch(service, report))
        try:
            async with asyncio.timeout(self._limits.picture_seconds):
                answer = await self._ask(service, request)
        except TimeoutError:
            raise failures.too_slow(self._limits) from None
        finally:
            watcher.cancel()
            await asyncio.gather(watcher, return_exceptions=True)
        if len(answer.picture or b"") > self._limits.picture_bytes:
            raise failures.too_large(self._limits)
        return answer

    async def _ask(self, service: Service, request: PictureRequest) -> Answer:
        dialect = DIALECTS[service.kind]
        call = dialect.call(service, request)
        files = [
            (name, (f"{n}.webp", data, "image/webp")) for n, (name, data) in enumerate(call.files)
        ]
        sent = {"data": call.fields, "files": files} if files else {"json": call.fields}
        body, headers = await self._fetch(service, service.base_url + call.path, **sent)
        try:
            if msgspec.json.decode(body, type=_Failed).error:
                raise _explain(service, 200, body)
            answer = dialect.read_answer(body, headers)
        except (ValueError, RecursionError):
            raise failures.no_picture("Its answer cannot be read.") from None
        if answer.filtered:
            raise failures.refused()
        if answer.link and not answer.picture:
            picture, _ = await self._fetch(service, _on_its_own_host(service, answer.link))
            return replace(answer, picture=picture)
        return answer

    async def _watch(self, service: Service, report: Report) -> None:
        while path := DIALECTS[service.kind].progress_path:
            await asyncio.sleep(PROGRESS_SECONDS)
            with suppress(PictureFailure, ValueError):  # The picture may come all the same.
                body, _ = await self._fetch(service, service.base_url + path)
                await report(msgspec.json.decode(body, type=_Progress).progress)

    async def _fetch(self, service: Service, url: str, **sent: Any) -> tuple[bytes, httpx.Headers]:
        client = self._connections.client_for(Server("openai", service.base_url))
        key, body = service.api_key, bytearray()
        headers = {"Authorization": DIALECTS[service.kind].authorization(key)} if key else {}
        # Base64 is a third longer, and comes with some JSON around it.
        most_bytes = self._limits.picture_bytes * 4 // 3 + MB
        try:
            async with client.stream(
                "POST" if sent else "GET", url, headers=headers, **sent
            ) as got:
                async for part in got.aiter_bytes():
                    body += part
                    if len(body) > most_bytes:
                        raise failures.too_large(self._limits)
        except httpx.RequestError:
            raise failures.unreachable(service) from None
        if got.status_code != 200:
            raise _explain(service, got.status_code, bytes(body))
        return bytes(body), got.headers


def _explain(service: Service, status: int, body: bytes) -> PictureFailure:
    usual_address = DIALECTS[service.kind].usual_address
    return failures.explain(service, status, body.decode(errors="replace"), usual_address)


def _on_its_own_host(service: Service, link: str) -> str:
    """Any other would have the server fetch from an address that nobody chose."""
    own = httpx.URL(service.base_url)
    with suppress(httpx.InvalidURL, ValueError):
        url = own.join(link)
        if (url.scheme, url.netloc, url.userinfo) == (own.scheme, own.netloc, b""):
            return str(url)
    raise failures.no_picture("It sent a link to another host, which is not followed.")
