"""Users and their tokens. Only a token's hash is stored."""

import hashlib
from datetime import timedelta
from typing import Literal

from canonry_domain.accounts import User
from canonry_store.database import Db, as_struct

_LIVE = "hash = $1 AND kind = $2 AND coalesce(expires_at > now(), true)"


async def user(db: Db, user_id: str) -> User:
    (row,) = await db.fetch("SELECT * FROM users WHERE id = $1", user_id)
    return as_struct(row, User)


async def add_token(
    db: Db, token: str, user_id: str, kind: Literal["bearer", "sign_in"], life: timedelta | None
) -> None:
    await db.execute(
        "INSERT INTO tokens VALUES ($1, $2, $3, now() + $4::interval)",
        _hash(token),
        user_id,
        kind,
        life,
    )


async def bearer_of(db: Db, token: str) -> User | None:
    query = f"SELECT users.* FROM tokens JOIN users ON users.id = user_id WHERE {_LIVE}"
    row = await db.fetchrow(query, _hash(token), "bearer")
    return as_struct(row, User) if row else None


async def spend_sign_in_code(db: Db, code: str) -> str | None:
    """The id of the user whom it signs in, the first time that it is used."""
    query = f"DELETE FROM tokens WHERE {_LIVE} RETURNING user_id"
    user_id: str | None = await db.fetchval(query, _hash(code), "sign_in")
    return user_id


async def drop_expired(db: Db) -> None:
    await db.execute("DELETE FROM tokens WHERE expires_at < now()")


def _hash(token: str) -> bytes:
    # Tokens are long and random, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).digest()
