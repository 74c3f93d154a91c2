"""The embedding job."""

from canonry_engine.scope import Scope
from canonry_store import jobs, recall
from canonry_store.jobs import Lease

SOURCES_A_RUN = 32


async def embed(scope: Scope, lease: Lease) -> None:
    database, embeddings = scope.engine.database, scope.engine.embeddings
    async with database.connection() as db:
        owed = await jobs.front(db, lease, SOURCES_A_RUN)
        passages = await recall.passages_of(db, scope.story_id, owed)
    vectors = await embeddings.embed([passage.text for passage in passages])
    async with database.transaction() as db:
        await jobs.finish(db, lease, owed)
        await recall.add_vectors(
            db, scope.story_id, embeddings.model, zip(passages, vectors, strict=True)
        )
