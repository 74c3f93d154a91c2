"""The parts of a prompt that come from the cards, and so stay the same from turn to turn."""

from dataclasses import dataclass

from canonry_domain.characters.card import Card
from canonry_domain.characters.macros import expand
from canonry_domain.context.budget import MESSAGE_OVERHEAD_TOKENS, estimate_tokens
from canonry_domain.context.manifest import Item, Part
from canonry_domain.limits import Limits
from canonry_domain.stories.story import Participant
from canonry_engine.prompts import Prompt

PROMPT = Prompt("context/prompt.j2")


@dataclass(frozen=True)
class Frame:
    system: str
    after_history: str
    items: list[Item]


def frame(
    responder: Participant, card: Card, player: Participant, persona: Card, limits: Limits
) -> Frame:
    names = {"char": responder.name, "user": player.name}

    def filled(text: str, original: str = "") -> str:
        return expand(text, limits, char=card.called, user=player.name, original=original).strip()

    main = PROMPT.render("main", **names)
    instructions = PROMPT.render(
        "instructions", **names, main=filled(card.system_prompt, main) or main
    )
    described = PROMPT.render(
        "card",
        char=responder.name,
        description=filled(card.description),
        personality=filled(card.personality),
        scenario=filled(card.scenario),
    )
    played = PROMPT.render("persona", user=player.name, description=filled(persona.description))
    after_history = filled(card.post_history_instructions)
    # Room is kept for every heading and filler, whether or not this turn needs it.
    scaffolding = [
        PROMPT.render("opening"),
        PROMPT.render("go_on", char=responder.name),
        PROMPT.render("notes", char=responder.name, canon=[""], heuristic=[""], recalled=[""]),
    ]
    return Frame(
        system="\n\n".join(filter(None, (instructions, described, played))),
        after_history=after_history,
        items=[
            _item("instructions", None, instructions, *scaffolding),
            _item("card", responder, described, after_history),
            _item("persona", player, played),
        ],
    )


def _item(part: Part, source: Participant | None, *texts: str) -> Item:
    return Item(
        part=part,
        id=source.id if source else None,
        revision=source.revision if source else None,
        tokens=sum(estimate_tokens(text) + MESSAGE_OVERHEAD_TOKENS for text in texts if text),
        reason="always",
    )
