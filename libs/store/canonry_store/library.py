"""Characters and personas, as revisions that never change."""

from typing import Literal

import msgspec

from canonry_domain.characters.card import Card
from canonry_domain.problems import NotFound
from canonry_domain.stories.story import Participant
from canonry_store.database import Db, as_struct, as_structs

_CHARACTERS = """
    SELECT id, revision, card, portrait IS NOT NULL AS has_portrait
    FROM library JOIN library_revisions USING (id, revision)
    WHERE owner_id = $1 AND kind = 'character'
"""


class Character(msgspec.Struct, frozen=True):
    id: str
    revision: int
    card: Card
    has_portrait: bool

    @property
    def participant(self) -> Participant:
        aliases = (self.card.nickname,) if self.card.nickname else ()
        return Participant(self.id, self.revision, self.card.name, aliases)


async def add(
    db: Db,
    kind: Literal["character", "persona"],
    item_id: str,
    owner_id: str,
    card: Card,
    *,
    portrait: bytes | None = None,
    file: bytes | None = None,
) -> Participant:
    await db.execute(
        "INSERT INTO library (id, owner_id, kind, revision) VALUES ($1, $2, $3, 1)",
        item_id,
        owner_id,
        kind,
    )
    await db.execute(
        "INSERT INTO library_revisions VALUES ($1, 1, $2, $3, $4)", item_id, card, portrait, file
    )
    return Participant(item_id, 1, card.name)


async def character(db: Db, owner_id: str, character_id: str) -> Character:
    if row := await db.fetchrow(f"{_CHARACTERS} AND id = $2", owner_id, character_id):
        return as_struct(row, Character)
    raise NotFound("character", "GET /characters")


async def characters(db: Db, owner_id: str, *, offset: int, limit: int) -> list[Character]:
    """Newest first."""
    query = f"{_CHARACTERS} ORDER BY created_at DESC, id OFFSET $2 LIMIT $3"
    return as_structs(await db.fetch(query, owner_id, offset, limit), Character)


async def card(db: Db, person: Participant) -> Card:
    query = "SELECT card FROM library_revisions WHERE id = $1 AND revision = $2"
    return msgspec.convert(await db.fetchval(query, person.id, person.revision), Card)


async def portrait(db: Db, character: Character) -> bytes | None:
    query = "SELECT portrait FROM library_revisions WHERE id = $1 AND revision = $2"
    picture: bytes | None = await db.fetchval(query, character.id, character.revision)
    return picture


async def with_portraits(db: Db, ids: list[str]) -> set[str]:
    rows = await db.fetch(
        """
        SELECT id FROM library JOIN library_revisions USING (id, revision)
        WHERE id = ANY($1) AND portrait IS NOT NULL
        """,
        ids,
    )
    return {row["id"] for row in rows}
