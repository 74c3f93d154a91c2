"""Making, listing and revoking tokens."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from canonry_engine.accounts.users import named_or_first_admin
from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.scope import Caller
from canonry_store import accounts, tokens
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.tokens import Kind, Token

__all__ = ["Kind", "Token"]

_LIVES: dict[Kind, timedelta] = {
    "link": timedelta(hours=24),
    # Long enough to follow a backlog through a slow model.
    "command": timedelta(days=7),
}


@dataclass(frozen=True)
class Issued:
    token: Token
    secret: str


async def issue(
    db: Db, user_id: str, kind: Kind, name: str, life: timedelta | None, token_id: str = ""
) -> Issued:
    secret = secrets.token_hex(24)
    token = await tokens.put(db, token_id or new_id(), secret, user_id, kind, name, life)
    return Issued(token, secret)


async def issue_at_the_console(engine: Engine, kind: Kind, user_name: str | None = None) -> str:
    """Whoever can reach the database may be anyone."""
    async with engine.database.connection() as db:
        user = await named_or_first_admin(db, user_name)
        return (await issue(db, user.id, kind, "canonry token", _LIVES.get(kind))).secret


async def issue_sign_in_path(engine: Engine, user_name: str | None = None) -> str:
    return f"/sign-in/{await issue_at_the_console(engine, 'link', user_name)}"


async def create(
    caller: Caller, user_id: str, kind: Kind, name: str, life: timedelta | None
) -> Issued:
    """No secret is kept, so a repeated request gives the same token a new one."""
    async with caller.engine.database.transaction() as db:
        await accounts.get(db, user_id)
        token_id = await first_id(db, caller.key, new_id())
        return await issue(db, user_id, kind, name, life, token_id)


async def listed(engine: Engine, user_id: str) -> list[Token]:
    async with engine.database.connection() as db:
        return await tokens.of_user(db, (await accounts.get(db, user_id)).id)


async def revoke(engine: Engine, user_id: str, token_id: str) -> None:
    async with engine.database.connection() as db:
        await tokens.revoke(db, user_id, token_id)
