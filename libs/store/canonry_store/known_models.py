"""What is known of a provider's model: from its server's list, from an admin and from calls."""

from collections.abc import Mapping

from msgspec import Struct

from canonry_domain.context.chat import Prices
from canonry_store.database import Db


class KnownModel(Struct, frozen=True, kw_only=True):
    listed_tokens: int | None = None
    billions: float | None = None
    listed_prices: Prices | None = None
    entered_prices: Prices | None = None
    refused_fields: dict[str, str | None] = {}
    """Each with what is sent instead, if anything."""
    overflows_at: int | None = None
    """The context size that its server named in refusing a prompt."""

    @property
    def prices(self) -> Prices | None:
        return self.entered_prices or self.listed_prices


async def put_listed(
    db: Db,
    provider_id: str,
    model: str,
    context_tokens: int | None,
    billions: float | None,
    prices: Prices | None,
) -> None:
    await _put(
        db,
        provider_id,
        model,
        listed_tokens=context_tokens,
        billions=billions,
        listed_prices=prices,
    )


async def put_prices(db: Db, provider_id: str, model: str, prices: Prices | None) -> None:
    await _put(db, provider_id, model, entered_prices=prices)


async def put_overflow(db: Db, provider_id: str, model: str, context_tokens: int | None) -> None:
    await _put(db, provider_id, model, overflows_at=context_tokens)


async def add_refused(
    db: Db, provider_id: str, model: str, fields: Mapping[str, str | None]
) -> None:
    """Two calls may each have learned of another field."""
    await db.execute(
        """
        INSERT INTO known_models (provider_id, model, refused_fields)
        SELECT id, $2, $3 FROM providers WHERE id = $1 FOR KEY SHARE
        ON CONFLICT (provider_id, model)
        DO UPDATE SET refused_fields = known_models.refused_fields || $3
        """,
        provider_id,
        model,
        dict(fields),
    )


async def forget_refusals(db: Db, provider_id: str, model: str) -> None:
    await _put(db, provider_id, model, refused_fields={}, overflows_at=None)


async def forget_server(db: Db, provider_id: str) -> None:
    """All that the provider's server told. What an admin entered stays."""
    query = """
        UPDATE known_models
        SET (listed_tokens, billions, listed_prices, refused_fields, overflows_at)
            = (NULL, NULL, NULL, DEFAULT, NULL)
        WHERE provider_id = $1
    """
    await db.execute(query, provider_id)


async def listed_tokens(db: Db, provider_id: str, model: str) -> int | None:
    query = "SELECT listed_tokens FROM known_models WHERE (provider_id, model) = ($1, $2)"
    tokens: int | None = await db.fetchval(query, provider_id, model)
    return tokens


async def _put(db: Db, provider_id: str, model: str, **columns: object) -> None:
    """Nothing, if the provider has gone meanwhile."""
    names, values = ", ".join(columns), ", ".join(f"${n + 3}" for n in range(len(columns)))
    await db.execute(
        f"""
        INSERT INTO known_models (provider_id, model, {names})
        SELECT id, $2, {values} FROM providers WHERE id = $1 FOR KEY SHARE
        ON CONFLICT (provider_id, model) DO UPDATE SET ({names}) = ROW({values})
        """,
        provider_id,
        model,
        *columns.values(),
    )
