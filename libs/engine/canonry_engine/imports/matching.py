"""Finding a chat's speakers, player and book in the library, and adding the people it lacks."""

import unicodedata
from collections.abc import Collection, Sequence

from canonry_domain.characters.card import Card
from canonry_domain.company.decide import MAX_CAST
from canonry_domain.imports.casting import Casting, Links
from canonry_domain.imports.chat import Chat
from canonry_domain.stories.story import Participant
from canonry_engine.ids import new_id
from canonry_formats.loose import UNNAMED, file_stem
from canonry_store import library, lorebooks
from canonry_store.database import Db
from canonry_store.library import Kind, Person


async def match(db: Db, owner_id: str, chat: Chat, links: Links) -> Casting:
    search = _Search(db, owner_id)
    cast = await _cast(search, chat, links)
    if links.persona_id:
        persona = (await library.get(db, "persona", owner_id, links.persona_id)).participant
    else:
        persona = await search.person("persona", [chat.player])
    book_ids = links.lorebook_ids or await search.book(chat.lorebook)
    return Casting(
        cast=cast,
        absent=frozenset(links.characters.get(avatar, "") for avatar in links.muted),
        persona=persona,
        lorebook_ids=tuple(dict.fromkeys(book_ids)),
        warnings=tuple(dict.fromkeys(search.warnings)),
    )


async def character_called(db: Db, owner_id: str, name: str) -> Participant:
    return await _Search(db, owner_id).person("character", [name])


class _Search:
    def __init__(self, db: Db, owner_id: str) -> None:
        self._db, self._owner_id = db, owner_id
        self.warnings: list[str] = []

    async def character(self, character_id: str) -> Participant:
        return (await library.get(self._db, "character", self._owner_id, character_id)).participant

    async def person(
        self, kind: Kind, names: Sequence[str], taken: Collection[str] = ()
    ) -> Participant:
        """By the first of the names that anyone has. Failing that, a new one with the first."""
        # On a Mac, a file's name has its accents apart from their letters.
        spellings = (s for name in names for s in (name, unicodedata.normalize("NFC", name)))
        for name in dict.fromkeys(() if names[0].startswith(UNNAMED) else spellings):
            named = await library.named(self._db, kind, self._owner_id, name)
            if found := [each for each in named if not each.demo and each.id not in taken]:
                # One with only a name is what an earlier chat left, for want of a card.
                best, *others = list(filter(_is_described, found)) or found
                self._doubt(kind, name, others)
                return best.participant
        return await library.add(self._db, kind, new_id(), self._owner_id, Card(name=names[0]))

    async def book(self, name: str) -> tuple[str, ...]:
        found = await lorebooks.named(self._db, self._owner_id, name) if name else []
        self._doubt("lorebook", name, found[1:])
        if name and not found:
            self.warnings.append(
                f'The chat uses the lorebook "{name}", which is not in your library. '
                "Import it, and attach it to the story."
            )
        return tuple(each.id for each in found[:1])

    def _doubt(self, kind: str, name: str, others: Sequence[object]) -> None:
        if others:
            self.warnings.append(
                f'{len(others) + 1:,} of your {kind}s are called "{name}". '
                "The story has the newest."
            )


async def _cast(search: _Search, chat: Chat, links: Links) -> tuple[Participant, ...]:
    """No character stands for two speakers, and what is surer is settled first."""
    member_ids = [links.characters[each] for each in links.members if each in links.characters]
    members = [await search.character(id_) for id_ in dict.fromkeys(member_ids)]
    speakers = dict(enumerate(zip(chat.characters, chat.avatars, strict=False)))
    found: dict[int, Participant] = {}

    def unclaimed(people: Sequence[Participant]) -> list[Participant]:
        return [each for each in people if all(each.id != one.id for one in found.values())]

    def claim(place: int, people: Sequence[Participant]) -> None:
        if place not in found and (free := unclaimed(people)):
            found[place] = free[0]

    for place, (_, avatar) in speakers.items():
        if avatar in links.characters:
            claim(place, [await search.character(links.characters[avatar])])
    for place, (name, _) in speakers.items():
        claim(place, [each for each in members if each.name.casefold() == name.casefold()])
    for place, (name, avatar) in speakers.items():
        if len(links.members) == 1 and not avatar:  # A solo chat's character was renamed since.
            claim(place, members)
        if place not in found:
            names = [name, *filter(None, [file_stem(avatar)])]
            taken = {each.id for each in found.values()}
            found[place] = await search.person("character", names, taken)
    cast = (*(found[place] for place in speakers), *unclaimed(members))[:MAX_CAST]
    return cast or (await search.person("character", chat.characters),)


def _is_described(person: Person) -> bool:
    return person.has_portrait or person.card != Card(name=person.card.name)
