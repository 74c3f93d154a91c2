"""Health, status and signing in."""

from importlib.metadata import version
from typing import Literal

from litestar import Response, get, post
from litestar.params import FromPath, JSONBody
from litestar.response import Redirect
from msgspec import Struct

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheCaller, require_own_page, session_cookie
from canonry_api.http.request import ApiRequest
from canonry_domain.accounts import User
from canonry_engine import accounts, health


class Health(Struct):
    status: Literal["ok"]


class Notice(Struct):
    code: str
    detail: str


class Status(Struct):
    version: str
    user: User
    notices: list[Notice]


class SignIn(Body):
    token: str


@get("/healthz")
async def alive() -> Health:
    """The process answers."""
    return Health("ok")


@get("/readyz")
async def ready(request: ApiRequest) -> Health:
    """Postgres and Redis answer, and the database is migrated. No model is needed."""
    await health.require_ready(request.engine)
    return Health("ok")


@get("/status")
async def get_status(caller: TheCaller) -> Status:
    """Who is signed in, and anything that holds memory back."""
    notices = map(shown_as(Notice), await health.notices(caller.engine))
    return Status(version("canonry"), caller.user, list(notices))


@get("/sign-in/{code:str}", include_in_schema=False)
async def follow_sign_in_link(request: ApiRequest, code: FromPath[str]) -> Redirect:
    if token := await accounts.sign_in_with_code(request.engine, code):
        return Redirect("/", status_code=303, cookies=[session_cookie(request, token)])
    return Redirect("/?sign_in=expired", status_code=303)


@post("/sign-in", status_code=204)
async def sign_in(request: ApiRequest, data: JSONBody[SignIn]) -> Response[None]:
    """Trade a bearer token for the app's cookie."""
    require_own_page(request)
    token = await accounts.sign_in_with_token(request.engine, data.token)
    return Response(None, status_code=204, cookies=[session_cookie(request, token)])
