"""The pictures that a view shows, and their bytes, which are kept for as long as their records."""

from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.pictures.events import PICTURES, PictureMade, PictureRemoved
from canonry_domain.stories.story import Participant
from canonry_store import records
from canonry_store.database import Db
from canonry_store.view import Arguments, View

_MADE = f"SELECT id FROM records WHERE story_id = $1 AND about = '{PICTURES}' AND revision > 0"


async def kept(db: Db, story_id: str) -> list[Placed[PictureMade]]:
    """On any branch, in the story's order, without those that the player removed."""
    found = await records.about(db, story_id, Recorded, [PICTURES])
    removed = {
        each.event.picture_id
        for each in found
        if isinstance(each.event, PictureRemoved) and not each.record.undone
    }
    return [
        Placed(each.record, each.event, each.at, each.message)
        for each in sorted(found, key=lambda each: each.position)
        if isinstance(each.event, PictureMade) and each.record.id not in removed
    ]


async def replies_unpictured(view: View) -> int:
    """How many a model has written since the last message that a picture was asked of."""
    args = Arguments()
    on_path = view.on_path(args)
    query = f"""
        SELECT count(*) FROM messages WHERE story_id = $1 AND {on_path} AND NOT deleted
        AND generated_at IS NOT NULL AND depth > (
            SELECT coalesce(max(depth), 0) FROM messages WHERE story_id = $1 AND {on_path}
            AND id IN (
                SELECT message_id FROM records WHERE story_id = $1 AND about = '{PICTURES}'
                UNION SELECT message_id FROM picture_orders WHERE story_id = $1
            )
        )
    """
    return int(await view.db.fetchval(query, view.story_id, *args))


async def ids(db: Db, story_id: str) -> list[str]:
    """Removed ones too."""
    return [row[0] for row in await db.fetch(f"{_MADE} ORDER BY version", story_id)]


async def put_file(db: Db, story_id: str, picture_id: str, data: bytes) -> None:
    await db.execute("INSERT INTO picture_files VALUES ($1, $2, $3)", story_id, picture_id, data)


async def file(db: Db, story_id: str, picture_id: str) -> bytes:
    query = "SELECT data FROM picture_files WHERE (story_id, id) = ($1, $2)"
    data: bytes = await db.fetchval(query, story_id, picture_id)
    return data


async def inherit_files(db: Db, story_id: str, parent_id: str) -> None:
    query = f"""
        INSERT INTO picture_files
        SELECT $1, id, data FROM picture_files WHERE story_id = $2 AND id IN ({_MADE})
    """
    await db.execute(query, story_id, parent_id)


async def drop_erased_files(db: Db, story_id: str) -> None:
    query = f"DELETE FROM picture_files WHERE story_id = $1 AND id NOT IN ({_MADE})"
    await db.execute(query, story_id)


async def portrait(db: Db, story_id: str, person: Participant) -> bytes | None:
    """At the revision that the story plays."""
    query = """
        SELECT portrait FROM library_revisions JOIN stories USING (owner_id)
        WHERE (stories.id, library_revisions.id, revision) = ($1, $2, $3)
    """
    data: bytes | None = await db.fetchval(query, story_id, person.id, person.revision)
    return data
