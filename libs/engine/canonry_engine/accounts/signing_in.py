"""Recognising a caller, and giving a browser a token of its own."""

import os
import secrets
from dataclasses import replace
from datetime import timedelta

from canonry_domain.accounts import User
from canonry_domain.problems import Forbidden, Unauthenticated
from canonry_engine.accounts import passwords
from canonry_engine.accounts.tokens import issue
from canonry_engine.engine import Engine
from canonry_engine.scope import Caller
from canonry_store import accounts, tokens

BROWSER_SESSION_LIFE = timedelta(days=365)

_HOW = (
    "Send `Authorization: Bearer` with a token from the app's settings or from `canonry token`, "
    "or sign in to the app."
)


async def authenticate(
    engine: Engine, secret: str, *, front_ends_too: bool = False
) -> tuple[User, str | None]:
    """With the token's id, unless it is the one from the settings."""
    if not secret:
        raise Unauthenticated("missing_token", f"You are not signed in. {_HOW}")
    admin_token = engine.settings.admin_token
    async with engine.database.connection() as db:
        if admin_token and secrets.compare_digest(secret.encode(), os.fsencode(admin_token)):
            return await accounts.first_admin(db), None
        found = await tokens.bearer_of(db, secret)
    if found is None:
        raise _invalid_token()
    user, token_id, kind = found
    if kind == "front_end" and not front_ends_too:
        raise Forbidden(
            "front_end_token",
            "This token only lets another front end play, as `Authorization: Bearer` under /v1. "
            "For anything else, make an ordinary token in the app's settings.",
        )
    return user, token_id


async def as_now(caller: Caller) -> Caller:
    """For a request that lasts: its token may have been revoked since, or its rights changed."""
    async with caller.engine.database.connection() as db:
        if caller.token_id and not await tokens.is_live(db, caller.token_id):
            raise _invalid_token()
        return replace(caller, user=await accounts.get(db, caller.user.id))


async def with_password(
    engine: Engine, name: str, password: str, address: str, browser: str
) -> str:
    if user := await passwords.whose(engine, name, password, address):
        return await _session(engine, user.id, browser)
    raise Unauthenticated(
        "wrong_password", "That name and password do not match. An admin can set a new password."
    )


async def with_link(engine: Engine, code: str, browser: str) -> str | None:
    """None if the code is spent, expired or unknown."""
    async with engine.database.connection() as db:
        user_id = await tokens.spend_link(db, code)
    return await _session(engine, user_id, browser) if user_id else None


async def with_token(engine: Engine, secret: str, browser: str) -> str:
    user, _ = await authenticate(engine, secret.strip())
    return await _session(engine, user.id, browser)


async def sign_out(caller: Caller) -> None:
    if caller.token_id:
        async with caller.engine.database.connection() as db:
            await tokens.revoke(db, caller.user.id, caller.token_id)


def _invalid_token() -> Unauthenticated:
    return Unauthenticated("invalid_token", f"This token is unknown or has expired. {_HOW}")


async def _session(engine: Engine, user_id: str, browser: str) -> str:
    async with engine.database.connection() as db:
        return (await issue(db, user_id, "browser", browser, BROWSER_SESSION_LIFE)).secret
