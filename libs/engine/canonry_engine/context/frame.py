"""The parts of a prompt that stay the same from turn to turn: cards, limits and traits."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self, get_args

from canonry_domain.characters.card import Card
from canonry_domain.characters.examples import blocks
from canonry_domain.characters.macros import Macros
from canonry_domain.context.budget import MESSAGE_OVERHEAD_TOKENS, Budget, estimate_tokens
from canonry_domain.context.chat import Role
from canonry_domain.context.manifest import Item, Part
from canonry_domain.context.sources import Given
from canonry_domain.lore.outlets import marked_in
from canonry_domain.stories.story import NARRATOR, Participant
from canonry_engine.context.cast import Cast
from canonry_engine.context.growth import Growth
from canonry_engine.context.wording import PROMPT
from canonry_engine.context.world import Told
from canonry_engine.ratings.steering import steering
from canonry_store import players, timeline
from canonry_store.view import View


@dataclass(frozen=True)
class Inserted:
    depth: int
    """How many messages follow it or, with `from_start`, come before it."""
    text: str
    role: Role = "system"
    from_start: bool = False

    @classmethod
    def note(cls, depth: int, text: str, role: Role, *, from_start: bool = False) -> Self:
        """One in the system's role is sent in the user's, and brackets set it apart there."""
        bracketed = PROMPT.render("steering", text=text) if text and role == "system" else text
        return cls(depth, bracketed, role, from_start)


@dataclass(frozen=True)
class Frame:
    before_cards: str
    main: str
    """The main prompt, or the card's in its place. It is part of `before_cards`."""
    cards: str
    after_cards: str
    after_history: str
    depth_prompt: Inserted
    authors_note: Inserted
    examples: list[str]
    items: list[Item]
    """What always goes in."""
    sources: list[Given]
    """Without the writer's secrets, since what is made from these is shown to the player."""

    @property
    def tokens(self) -> int:
        return sum(item.tokens for item in self.items)

    @property
    def outlets(self) -> set[str]:
        system = self.before_cards, self.cards, self.after_cards, *self.examples
        late = self.depth_prompt.text, self.authors_note.text, self.after_history
        return marked_in((*system, *late))

    def without(self, disabled: Collection[str]) -> "Frame":
        """Less what these fields of a card would fill."""
        main = self.main if "system_prompt" in disabled else ""
        late = "" if "post_history_instructions" in disabled else self.after_history
        before_cards = "".join(self.before_cards.rsplit(main, 1)) if main else self.before_cards
        return replace(self, before_cards=before_cards.rstrip(), after_history=late)

    def with_section(self, text: str, item: Item) -> "Frame":
        after_cards = "\n\n".join(filter(None, (self.after_cards, text)))
        return replace(self, after_cards=after_cards, items=[*self.items, item])

    def take_examples(self, budget: Budget, room_tokens: int) -> str:
        """Whole blocks, from the first, in the room that the story has not yet grown into."""
        taken: list[str] = []
        leaving = budget.left - min(room_tokens, budget.left)
        for number, block in enumerate(self.examples, 1):
            text = PROMPT.render("example", text=block, first=number == 1)
            item = Item(
                part="examples", tokens=estimate_tokens(f"{text}\n\n"), reason=f"example {number}"
            )
            if budget.take(item, leaving=leaving):
                taken.append(text)
            else:
                leaving = budget.left
        return "\n\n".join(taken)


async def frame(view: View, cast: Cast, growth: Growth, macros: Macros, world: Told) -> Frame:
    player, writer, present, own = cast.player, cast.writer, cast.present, cast.own
    cards = {person: cast.cards[person.id] for person in (*cast.described, player)}

    def filled(text: str, card: Card, original: str = "") -> str:
        return macros.fill(text, card, original=original).strip()

    others = " and ".join(member.name for member in present) or NARRATOR.name
    names = {"char": writer.name, "user": others if writer == player else player.name}
    directed = view.story.settings.play == "storyteller" and writer != player
    main = PROMPT.render(
        "storytelling" if directed else "narrating" if writer == NARRATOR else "main", **names
    )
    main = filled(own.system_prompt, own, main) or main
    instructions = PROMPT.render("instructions", **names, main=main)
    portraits = {
        person: PROMPT.render(
            "card",
            char=person.name,
            description=filled(cards[person].description, cards[person]),
            personality=filled(cards[person].personality, cards[person]),
            scenario=filled(cards[person].scenario, cards[person]),
        )
        for person in cast.described
    }
    played = PROMPT.render(
        "persona", user=player.name, description=filled(cards[player].description, own)
    )
    renamed = PROMPT.render("renamed", people=await _renamed(view, cast))
    after_history = filled(own.post_history_instructions, own)
    settings = view.story.settings
    depth_prompt = Inserted.note(
        own.depth_prompt_depth, filled(own.depth_prompt, own), own.depth_prompt_role
    )
    authors_note = Inserted.note(
        settings.authors_note_depth, filled(settings.authors_note, own), "system"
    )
    # Room is kept for every heading, whether or not this turn needs it.
    headings = PROMPT.render("notes", char=writer.name, parts={part: [] for part in get_args(Part)})
    grown = grown_sections(growth).values()
    rated = steering(settings, await players.caps(view.db, view.story_id)).text
    notes = {
        "the rating and intensity": rated,
        "the card's depth prompt": depth_prompt.text,
        "the author's note": authors_note.text,
    }
    return Frame(
        # Traits after the card, or under a heading, make a small model recite the card.
        before_cards=_joined(instructions, *(text for text, _ in grown)),
        main=main,
        cards=_joined(world.premise, *portraits.values(), world.secrets),
        after_cards=_joined(played, renamed, rated),
        after_history=after_history,
        depth_prompt=depth_prompt,
        authors_note=authors_note,
        sources=[
            *(Given("limit", each.text, each.id) for each in growth.limits),
            Given("scenario", world.gist),
            *(Given("card", text, person.id) for person, text in portraits.items()),
            Given("persona", played, player.id),
        ],
        examples=blocks(filled(own.examples, own)),
        items=[
            _item(
                "instructions",
                None,
                instructions,
                renamed,
                PROMPT.render("opening"),
                headings,
                PROMPT.render("so_far", chapters=[" "]),
            ),
            *world.items,
            *(
                _item("card", person, text, after_history, world.secrets)
                for person, text in portraits.items()
            ),
            _item("persona", player, played),
            *(item for _, items in grown for item in items),
            *(_item("note", None, text, reason=name) for name, text in notes.items() if text),
        ],
    )


async def _renamed(view: View, cast: Cast) -> list[Participant]:
    """Of those who are with the writer, or whom they have heard, be it before leaving the cast."""
    renamed = [each for each in view.story.people.values() if each.formerly]
    here = {cast.writer.id, cast.player.id, *cast.company.present}
    return [each for each in renamed if each.id in here or await timeline.has_heard(view, each.id)]


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def grown_sections(growth: Growth) -> dict[Part, tuple[str, list[Item]]]:
    """The player's limits, then core traits and the self-model."""
    written = growth.identity.self_model
    parts: dict[Part, dict[str, str]] = {
        "limit": {each.id: each.text for each in growth.limits},
        "trait": {each.id: each.text for each in growth.identity.traits},
        "self_model": {m.record.id: m.event.text for m in [written] if m and m.event.text},
    }
    sections: dict[Part, tuple[str, list[Item]]] = {}
    for part, texts in filter(lambda each: each[1], parts.items()):
        items: list[Item] = []
        sections[part] = PROMPT.render(part, texts=texts.values()), items
        heading = estimate_tokens(PROMPT.render(part, texts=[])) + 1
        for number, (id_, text) in enumerate(texts.items()):
            tokens = estimate_tokens(f"- {text}\n") + (0 if number else heading)
            items.append(Item(part=part, id=id_, tokens=tokens, reason="always"))
    return sections


def _item(part: Part, source: Participant | None, *texts: str, reason: str = "always") -> Item:
    return Item(
        part=part,
        id=source.id if source else None,
        revision=source.revision if source else None,
        tokens=sum(estimate_tokens(text) + MESSAGE_OVERHEAD_TOKENS for text in texts if text),
        reason=reason,
    )
