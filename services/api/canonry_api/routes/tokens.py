"""Bearer tokens and signed-in browsers."""

from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Literal

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct, convert
from msgspec.structs import asdict

from canonry_api.http.bodies import Body, Name, as_name
from canonry_api.http.callers import TheCaller
from canonry_api.http.pages import Page, ThePage, page_within
from canonry_engine.accounts import tokens
from canonry_engine.scope import Caller


class NewToken(Body):
    name: Annotated[Name, Meta(description="What it is for.")] = "A token"
    days: Annotated[int, Meta(ge=1, le=36_500, description="By default, until revoked.")] | None = (
        None
    )
    kind: Annotated[
        Literal["bearer", "front_end"], Meta(description="A `front_end` works only under /v1.")
    ] = "bearer"


class Token(Struct):
    id: str
    kind: Literal["bearer", "front_end", "browser"]
    name: Annotated[str, Meta(description="For a browser, its User-Agent.")]
    created_at: datetime
    expires_at: datetime | None
    current: Annotated[bool, Meta(description="This request came with it.")]


class IssuedToken(Token):
    token: Annotated[str, Meta(description="It is shown only this once.")]


def show(caller: Caller, token: tokens.Token) -> Token:
    return convert(asdict(token) | {"current": token.id == caller.token_id}, Token)


async def _create(caller: Caller, user_id: str, data: NewToken | None) -> IssuedToken:
    asked = data or NewToken()
    life = timedelta(days=asked.days) if asked.days else None
    issued = await tokens.create(caller, user_id, asked.kind, as_name(asked.name, "name"), life)
    return IssuedToken(**asdict(show(caller, issued.token)), token=issued.secret)


@post("/users/{user_id:str}/tokens")
async def create_token(
    caller: TheCaller, user_id: FromPath[str], data: JSONBody[NewToken | None] = None
) -> IssuedToken:
    """It has that account's rights."""
    return await _create(caller, user_id, data)


@get("/users/{user_id:str}/tokens")
async def list_tokens(caller: TheCaller, user_id: FromPath[str], page: ThePage) -> Page[Token]:
    return page_within(await tokens.listed(caller.engine, user_id), page, partial(show, caller))


@delete("/users/{user_id:str}/tokens/{token_id:str}")
async def revoke_token(caller: TheCaller, user_id: FromPath[str], token_id: FromPath[str]) -> None:
    await tokens.revoke(caller.engine, user_id, token_id)


@post("/account/tokens")
async def create_own_token(
    caller: TheCaller, data: JSONBody[NewToken | None] = None
) -> IssuedToken:
    return await _create(caller, caller.user.id, data)


@get("/account/tokens")
async def list_own_tokens(caller: TheCaller, page: ThePage) -> Page[Token]:
    found = await tokens.listed(caller.engine, caller.user.id)
    return page_within(found, page, partial(show, caller))


@delete("/account/tokens/{token_id:str}")
async def revoke_own_token(caller: TheCaller, token_id: FromPath[str]) -> None:
    await tokens.revoke(caller.engine, caller.user.id, token_id)


router = Router(
    "/",
    tags=["Accounts"],
    route_handlers=[
        create_token,
        list_tokens,
        revoke_token,
        create_own_token,
        list_own_tokens,
        revoke_own_token,
    ],
)
