"""What the extractor is told beside an exchange: only what all of its witnesses know."""

from canonry_domain.extraction.briefing import Briefing, OpenThread, Person
from canonry_domain.memory.claim import Claim
from canonry_domain.stories.story import Participant
from canonry_domain.timeline.message import Message
from canonry_engine.engine import Engine
from canonry_engine.scene import read_scene
from canonry_engine.threads import open_threads
from canonry_engine.world.telling import for_the_extractor
from canonry_store import memory, recall
from canonry_store.view import View

MAX_KNOWN_CLAIMS = 8


async def brief(
    engine: Engine, view: View, first: Message, *, facts_only: bool, talk: str = ""
) -> Briefing:
    """`view` is the witnesses', as of the message before the exchange's `first`."""
    persona = view.story.persona
    cast = await _cast(view, first)
    withheld = await memory.withheld(view)
    scene = [] if facts_only else await read_scene(view, withheld)
    threads = [] if facts_only else await open_threads(view, withheld)
    world = await engine.worlds.read(view) if view.story.scenario and not facts_only else None
    return Briefing(
        world=world,
        parts=for_the_extractor(world, talk, [each.id for each in cast]) if world else (),
        people=(
            Person(id=persona.id, name=persona.name, aliases=persona.aliases, is_player=True),
            *(
                Person(id=m.id, name=m.name, aliases=m.aliases, present=m.id in first.witnesses)
                for m in cast
            ),
        ),
        scene=tuple(each.item for each in scene),
        threads=tuple(
            OpenThread(id=thread.id, kind=thread.kind, state=thread.state, text=thread.text)
            for thread in threads
        ),
        known=await _nearest_claims(engine, view, first.text),
        development=view.story.settings.development and not facts_only,
    )


async def _cast(view: View, first: Message) -> list[Participant]:
    """With whoever was there and has left since: a removal is anchored before their farewell."""
    cast = (await view.company_change()).event.company.cast
    there = (first.speaker_id,) if first.whisper else first.witnesses
    return [*cast, *(p for p in view.story.characters if p.id in there and p not in cast)]


async def _nearest_claims(engine: Engine, view: View, text: str) -> tuple[Claim, ...]:
    if not (await recall.any_memory_vector(view) and await engine.embeddings.ready()):
        return ()
    (vector,) = await engine.embeddings.embed([text])
    ids = await recall.nearest_memory_ids(view, engine.embeddings.model, vector, MAX_KNOWN_CLAIMS)
    known = (await memory.knowledge(view, ids)).memories
    nearest = [known[id_] for id_ in ids if id_ in known]
    return tuple(
        each.claim
        for each in nearest
        if each.claim and (each.standing, each.status) == ("current", "true")
    )
