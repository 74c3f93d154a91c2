"""Who is calling, and which story they may act on."""

import hashlib
from typing import Any, cast

from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie, UploadFile
from litestar.di import NamedDependency
from litestar.params import FromPath, SkipValidation

from canonry_api.http.request import ApiRequest
from canonry_domain.accounts import User
from canonry_domain.problems import Forbidden, Invalid
from canonry_engine.accounts import signing_in
from canonry_engine.scope import Caller, Scope

COOKIE = "canonry_session"
HAS_PASSWORD = "has_password"
MAX_KEY_CHARS = 255
HASHED_BYTES_A_READ = 1024 * 1024

Connection = ASGIConnection[Any, Any, Any, Any]
TheCaller = NamedDependency[SkipValidation[Caller]]
TheStory = NamedDependency[SkipValidation[Scope]]


def bearer(connection: Connection) -> str | None:
    scheme, _space, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def recognise(connection: Connection, *, front_ends_too: bool) -> User:
    if (token := bearer(connection)) is None:
        token, front_ends_too = connection.cookies.get(COOKIE, ""), False
        if token and (connection.scope.get("method") != "GET" or "origin" in connection.headers):
            require_own_page(connection)
    engine = connection.app.state.engine
    user, token_id = await signing_in.authenticate(engine, token, front_ends_too=front_ends_too)
    connection.state.user, connection.state.token_id = user, token_id
    return user


def require_own_page(connection: Connection) -> None:
    """Browsers send a cookie from any port of the same host, so SameSite is not enough."""
    headers = connection.headers
    if site := headers.get("sec-fetch-site"):
        ours = site in ("same-origin", "none")
    else:
        ours = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get(
            "host"
        )
    if not ours:
        raise Forbidden(
            "cross_origin", "The app's cookie works only from the app's own pages. Use a token."
        )


def session_cookie(request: ApiRequest, token: str) -> Cookie:
    """An empty one takes the cookie away."""
    return Cookie(
        key=COOKIE,
        value=token,
        max_age=int(signing_in.BROWSER_SESSION_LIFE.total_seconds()) if token else 0,
        httponly=True,
        samesite="lax",
        secure=request.scope["scheme"] == "https",
    )


async def provide_caller(request: ApiRequest) -> Caller:
    repeatable_as = None
    if request.method == "POST" and (key := request.headers.get("idempotency-key")):
        if len(key) > MAX_KEY_CHARS:
            raise Invalid(
                "idempotency_key_too_long",
                f"An Idempotency-Key has at most {MAX_KEY_CHARS} characters. Send a UUID.",
            )
        repeatable_as = key, await _fingerprint(request)
    state = request.state
    return Caller(request.engine, state.user, state.correlation_id, repeatable_as, state.token_id)


async def provide_story(caller: TheCaller, story_id: FromPath[str]) -> Scope:
    return await Scope.of_caller(caller, story_id)


async def _fingerprint(request: ApiRequest) -> bytes:
    digest = hashlib.sha256(f"{request.url.path}\n".encode())
    if request.route_handler.opt.get(HAS_PASSWORD) and isinstance(
        body := await request.json(), dict
    ):
        # A quick hash of a password would undo the slow one.
        digest.update(repr(body | {"password": ""}).encode())
    elif not request.takes_upload:
        digest.update(await request.body())
    # An upload is known by its file, since the boundary around it changes each time it is sent.
    elif isinstance(file := cast(object, (await request.form()).get("file")), UploadFile):
        while part := await file.read(HASHED_BYTES_A_READ):
            digest.update(part)
        await file.seek(0)
    return digest.digest()
