"""Who a prompt says is speaking."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Self

from msgspec import Struct

from canonry_domain.front_ends import tavern
from canonry_domain.front_ends.lines import Sent
from canonry_domain.stories.story import Story
from canonry_domain.text import one_line


class Speakers(Struct, frozen=True, kw_only=True):
    characters: dict[str, str]
    """For each name that the front end may use, the story's own. A newcomer keeps theirs."""
    players: tuple[str, ...]
    """The player's name in the front end, and in the story."""
    members: tuple[str, ...]
    """The front end's group, if it has one."""
    responder: str
    """Empty if the prompt does not tell."""

    @classmethod
    def of(cls, sent: Sequence[Sent], story: Story) -> Self:
        ours = {
            name: person.name
            for person in story.people.values()
            if person != story.persona
            for name in (*person.aliases, person.name)
        }
        folded = {name.casefold(): own for name, own in ours.items()}
        nudged = _told(tavern.SPEAKER, "speaker", sent[::-1])
        main = _told(tavern.MAIN, "char", sent)
        group = _members(_told(tavern.START, "members", sent), [*ours, nudged, main])
        group += [nudged] if nudged else []
        characters = ours | {name: folded.get(name.casefold(), name) for name in group}
        if main and not group:  # One character is the story's own, whatever it is called there.
            characters[main] = folded.get(main.casefold(), "")
        responder = nudged or main or _called_on(sent, group, characters)
        players = _told(tavern.PLAYER, "player", sent), story.persona.name
        return cls(
            characters=characters,
            players=tuple(dict.fromkeys(filter(None, players))),
            members=tuple(dict.fromkeys(characters[name] for name in group)),
            responder=characters.get(responder, ""),
        )

    def label(self, text: str) -> str:
        """The name before the colon that a text opens with, if it is anyone's."""
        names = (name for name in (*self.players, *self.characters) if text.startswith(f"{name}:"))
        return max(names, key=len, default="")

    def spelt_out(self, field: str) -> str:
        """The name that a message's `name` stands for, unless it could be several."""
        names = [n for n in (*self.players, *self.characters) if field in (n, tavern.as_field(n))]
        return names[0] if len({self.characters.get(name) for name in names}) == 1 else ""


def _told(pattern: re.Pattern[str], group: str, sent: Sequence[Sent]) -> str:
    found = (pattern.search(each.text) for each in sent if each.role != "assistant")
    return next((one_line(match[group] or "") for match in found if match), "")


def _called_on(sent: Sequence[Sent], group: Sequence[str], known: Iterable[str]) -> str:
    """In a group, whom the last closing instruction to name just one of its members names."""
    replies = [each.text for each in sent if each.role == "assistant"]
    members = {*group, *(n for n in known if any(text.startswith(f"{n}:") for text in replies))}
    if len(members) < 2:
        return ""
    names = "|".join(map(re.escape, sorted(members, key=len, reverse=True)))
    # Only Latin letters end a name, since Chinese and Japanese put no space around one.
    pattern = re.compile(rf"(?<![A-Za-z])(?:{names})(?![A-Za-z])")
    closing = takewhile(lambda each: each.role == "system", reversed(sent))
    named = ({*pattern.findall(each.text)} for each in closing)
    return next((each.pop() for each in named if len(each) == 1), "")


def _members(listed: str, known: Sequence[str]) -> list[str]:
    """They are parted by commas, which a name may have too."""
    whole = [re.escape(name) for name in sorted(known, key=len, reverse=True) if "," in name]
    names = re.findall("|".join([*whole, r"[^,\s][^,]*"]), listed)
    return [name.strip() for name in names]
