"""Generating a character's portrait, which replaces theirs only once it is accepted."""

import asyncio

from canonry_domain.accounts import Caps
from canonry_domain.characters.card import DEFAULT_PERSONA, Card
from canonry_domain.characters.macros import Macros, Occasion
from canonry_domain.pictures.looks import looks_in
from canonry_domain.problems import Conflict, NotFound
from canonry_domain.ratings import strictest
from canonry_engine import library
from canonry_engine.ids import new_id
from canonry_engine.library import Person
from canonry_engine.pictures.painter import PROMPT, SAFE_UP_TO, Painter
from canonry_engine.pictures.prompts import first_of
from canonry_engine.pictures.sight import Figure
from canonry_engine.scope import Caller, Scope
from canonry_formats.portraits import make_portrait
from canonry_models.pictures.failures import MAY_BE_CHARGED, PictureFailure
from canonry_store import library as shelves
from canonry_store import players, portrait_drafts, stories
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.portrait_drafts import Draft

__all__ = ["Draft"]

LOOKS_CHARS = 600


async def preview(caller: Caller, character_id: str) -> tuple[Painter, str]:
    person = await library.get(caller, "character", character_id)
    return await _painter(caller, person), _prompt(caller, person.card)


async def generate(caller: Caller, character_id: str, prompt: str | None) -> Draft:
    """While the caller waits, since a job belongs to a story."""
    person, draft_id = await library.get(caller, "character", character_id), new_id()
    painter = await _painter(caller, person)
    prompt = _prompt(caller, person.card) if prompt is None else prompt
    await painter.check(prompt)
    async with caller.engine.database.transaction() as db:
        # The key is used up before the request leaves, so that repeating it costs nothing.
        if (first := await first_id(db, caller.key, draft_id)) != draft_id:
            if (draft := await portrait_drafts.find(db, person)) and draft.id == first:
                return draft
            raise Conflict("already_sent", f"This was sent before. {MAY_BE_CHARGED} Use a new key.")
    try:
        picture, cost = await painter.draw(prompt, "tall", _unwatched)
    except PictureFailure as failure:
        raise (failure.quoted() if caller.user.sees_up_to == "Unrated" else failure) from None
    draft = Draft(draft_id, painter.safe, cost, await asyncio.to_thread(make_portrait, picture))
    async with caller.engine.database.connection() as db:
        await portrait_drafts.put(db, person, draft)
    return draft


async def get_draft(caller: Caller, character_id: str) -> Draft:
    person = await library.get(caller, "character", character_id)
    async with caller.engine.database.connection() as db:
        return await _draft(caller, db, person)


async def accept(caller: Caller, character_id: str) -> Person:
    async def redrawn(db: Db, person: Person) -> None:
        await shelves.revise(db, person, person.card, (await _draft(caller, db, person)).data)
        await portrait_drafts.drop(db, person)

    return await library.revise(caller, "character", character_id, redrawn)


async def _draft(caller: Caller, db: Db, person: Person) -> Draft:
    draft = await portrait_drafts.find(db, person)
    if not draft or (not draft.safe and (await _caps(caller, db, person)).has_child):
        raise NotFound("portrait", "a character for whom one was generated")
    return draft


async def _painter(caller: Caller, person: Person) -> Painter:
    """A portrait follows its character into any story, so it is always a mild one."""
    async with caller.engine.database.connection() as db:
        caps = await _caps(caller, db, person)
        rating = strictest((caps.steered, SAFE_UP_TO))
        return await Painter.of(Scope.of_no_story(caller), db, caps, rating)


async def _caps(caller: Caller, db: Db, person: Person) -> Caps:
    """Of all who play a story with this character."""
    story_ids = await stories.starring(db, person.owner_id, person.id)
    others = [user for id_ in story_ids for user in await players.of_story(db, id_)]
    return Caps.of([caller.user, *others])


def _prompt(caller: Caller, card: Card) -> str:
    macros = Macros(Occasion(persona=Card(name=DEFAULT_PERSONA)), caller.engine.settings.limits)
    looks, clothes = looks_in([macros.fill(card.description, card)], card.name)
    sitter = Figure(card.name, first_of(looks, LOOKS_CHARS), first_of(clothes, LOOKS_CHARS // 3))
    return PROMPT.render("portrait", sitter=sitter)


async def _unwatched(_: float) -> None:
    pass
