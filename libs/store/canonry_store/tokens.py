"""What lets a caller in. Only a token's hash is stored."""

import hashlib
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from canonry_domain.accounts import User
from canonry_domain.problems import NotFound
from canonry_store import accounts
from canonry_store.database import Db, as_struct, as_structs

Kind = Literal["bearer", "browser", "link", "command", "front_end"]
"""A `link` is spent on a `browser`. A `command` makes its own, and never shows it. A `front_end`
can only play under /v1."""

_LIVE = "coalesce(expires_at > now(), true)"


class Token(Struct, frozen=True):
    id: str
    kind: Kind
    name: str
    created_at: datetime
    expires_at: datetime | None


async def put(
    db: Db, token_id: str, secret: str, user_id: str, kind: Kind, name: str, life: timedelta | None
) -> Token:
    """One that has this id already gets the new secret."""
    (row,) = await db.fetch(
        """
        INSERT INTO tokens (id, hash, user_id, kind, name, expires_at)
        VALUES ($1, $2, $3, $4, $5, now() + $6::interval)
        ON CONFLICT (id) DO UPDATE SET hash = $2 RETURNING *
        """,
        token_id,
        _hash(secret),
        user_id,
        kind,
        name,
        life,
    )
    return as_struct(row, Token)


async def bearer_of(db: Db, secret: str) -> tuple[User, str, Kind] | None:
    """With the token's id and kind."""
    query = f"""
        SELECT {accounts.COLUMNS}, tokens.id AS token_id, kind
        FROM tokens JOIN users ON users.id = user_id WHERE hash = $1 AND kind <> 'link' AND {_LIVE}
    """
    row = await db.fetchrow(query, _hash(secret))
    return (as_struct(row, User), row["token_id"], row["kind"]) if row else None


async def is_live(db: Db, token_id: str) -> bool:
    return bool(await db.fetchval(f"SELECT true FROM tokens WHERE id = $1 AND {_LIVE}", token_id))


async def spend_link(db: Db, code: str) -> str | None:
    """The id of the user whom it signs in, the first time that it is used."""
    query = f"DELETE FROM tokens WHERE hash = $1 AND kind = 'link' AND {_LIVE} RETURNING user_id"
    user_id: str | None = await db.fetchval(query, _hash(code))
    return user_id


async def of_user(db: Db, user_id: str) -> list[Token]:
    """Newest first."""
    query = f"""
        SELECT * FROM tokens WHERE user_id = $1 AND kind NOT IN ('link', 'command') AND {_LIVE}
        ORDER BY created_at DESC, id
    """
    return as_structs(await db.fetch(query, user_id), Token)


async def revoke(db: Db, user_id: str, token_id: str) -> None:
    query = "DELETE FROM tokens WHERE user_id = $1 AND id = $2 RETURNING true"
    if not await db.fetchval(query, user_id, token_id):
        raise NotFound("token", "the account's /tokens")


async def sign_out_browsers(db: Db, user_id: str, but: str | None) -> None:
    query = """
        DELETE FROM tokens
        WHERE user_id = $1 AND kind IN ('browser', 'link') AND id IS DISTINCT FROM $2
    """
    await db.execute(query, user_id, but)


async def drop_expired(db: Db) -> None:
    await db.execute("DELETE FROM tokens WHERE expires_at < now()")


def _hash(secret: str) -> bytes:
    # Tokens are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()
