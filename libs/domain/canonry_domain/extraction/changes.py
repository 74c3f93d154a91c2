"""The gate's rules for a change to the world: that narration shows it, and that it has a shape.

Whether it can happen depends on all that came before, and is for the fold to say.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from canonry_domain.extraction import english
from canonry_domain.extraction.amounts import amounts_in, is_counted
from canonry_domain.extraction.briefing import Briefing
from canonry_domain.extraction.findings import Reset, WorldStep
from canonry_domain.extraction.passage import Passage, Place
from canonry_domain.extraction.proposal import MAX_FIELD_CHARS, ProposedChange, Refusal
from canonry_domain.extraction.stages import as_a_step
from canonry_domain.extraction.things import as_called, is_spoken_of
from canonry_domain.recall.terms import has_phrase, normal, terms
from canonry_domain.scenarios.parts import MAX_AMOUNT, Board, Change, Ladder, Ledger, Loop, Meter
from canonry_domain.scenarios.scenario import FIELDS, HERE, PEOPLE, PLACES, TIME, VALUES
from canonry_domain.text import one_line
from canonry_domain.world.consequences import MAX_SKIP_HOURS
from canonry_domain.world.state import World
from canonry_domain.world.words import as_number, is_a_failure

Verdict = Change | Refusal

MAX_NAME_CHARS = 200
HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168}
_A_DAY = "nights?|morning|dawn|sunrise|daybreak|overnight|tomorrow|sleep|slept|days?|fortnight"
_LONGER = english.any_of("days|nights|weeks?|fortnight|months?|seasons?|years?|winter|summer")
_A_WHILE = english.any_of(
    rf"{_A_DAY}|minutes?|hours?|weeks?|months?|years?|later|pass\w*|until|noon|midday|midnight"
    "|afternoon|evening|dusk|sunset|nightfall|while|wait(?:s|ed)?|by the time"
)
_BEGINS_AGAIN = english.any_of(r"again|anew|once more|reset\w*|rewind\w*|rewound|same|back")


def judge_changes(
    proposals: Sequence[ProposedChange], passage: Passage, briefing: Briefing, world: World
) -> Iterator[tuple[ProposedChange, list[WorldStep | Reset] | Refusal]]:
    """It follows the player about, since a passage may end in the place where it began."""
    world = world.copy()
    world.by_player = True  # A lock is for the fold to hold.
    for proposal in proposals:
        verdict = _judge_change(proposal, passage, briefing, world)
        for step in () if isinstance(verdict, str) else verdict:
            if isinstance(step, WorldStep) and step.change.part == HERE:
                world.put(HERE, "", "", step.change.item)
        yield proposal, verdict


def _judge_change(
    proposal: ProposedChange, passage: Passage, briefing: Briefing, world: World
) -> list[WorldStep | Reset] | Refusal:
    item, to = one_line(proposal.item), one_line(proposal.to)
    if (
        len(item) > MAX_NAME_CHARS
        or len(to) > MAX_FIELD_CHARS
        or not abs(proposal.by) <= MAX_AMOUNT
    ):
        return "incomplete"
    ids = {normal(name): each.id for each in world.parts.values() for name in (each.name, each.id)}
    part_id = ids.get(normal(proposal.part), proposal.part.strip().lower())
    change = Change(part=part_id, item=item, field=proposal.field.strip(), by=proposal.by, to=to)
    if not (rule := _rule_for(world, part_id)):
        return "unknown_part"
    players = {each.id for each in briefing.people if each.is_player}

    def check(place: Place) -> WorldStep | Reset | Refusal:
        if place.line.said.speaker_id in players:
            return "only_attempted"
        if isinstance(shown := rule(world, change, place), str):
            return shown
        if isinstance(world.parts.get(part_id), Loop):
            retold = place.message_id in briefing.after_a_reset
            return "no_change" if retold else Reset(message_id=place.message_id, quote=place.quote)
        return WorldStep(message_id=place.message_id, quote=place.quote, change=shown)

    return passage.check(proposal.quote, f"{item} {to}", check)


def _rule_for(world: World, part_id: str) -> Callable[[World, Change, Place], Verdict] | None:
    """There is none for a secret, a clue, an ending or a clock."""
    match part := world.parts.get(part_id):
        case Meter():
            return partial(_of_a_meter, part)
        case Ledger():
            return _of_a_ledger
        case Ladder():
            return partial(as_a_step, part)
        case Board():
            return partial(_of_a_board, part)
        case Loop():
            return partial(_of_a_loop, part)
    rules = {TIME: _of_time, HERE: _of_a_move, VALUES: _of_a_value} | dict.fromkeys(
        FIELDS, _of_an_entity
    )
    return rules.get(part_id)


def _not_done(place: Place, about: str) -> Refusal | None:
    """Why the sentence does not show that it has happened."""
    if refusal := place.sentence.unreal(about):
        return refusal
    if not place.line.english:
        return None
    wanted = frozenset(terms(about)) & place.sentence.terms
    clause = place.sentence.clause_with(wanted).text if wanted else place.sentence.text
    if english.NOT_YET.search(clause):
        return "only_attempted"
    denied = english.NEGATION.search(clause) or english.FAILS.search(clause)
    return "negation_differs" if denied else None


def _of_a_meter(meter: Meter, world: World, change: Change, place: Place) -> Verdict:
    number = as_number(change.to)
    if number is None and not change.by:
        return "no_change"
    if refusal := place.sentence.unreal(change.item):
        return refusal
    if number is not None and place.line.english and number not in amounts_in(place.line.said.text):
        return (
            "not_in_quote"
            if not change.by
            else _of_a_meter(meter, world, replace(change, to=""), place)
        )
    item = "" if meter.per == "story" else as_called(world, meter.id, change.item, meter.per)
    if meter.per != "story" and not (item and is_spoken_of(world, item, place)):
        return "unknown_subject"
    return Change(part=meter.id, item=item, by=change.by, to="" if number is None else change.to)


def _of_a_ledger(world: World, change: Change, place: Place) -> Verdict:
    accounts = world.items(change.part)
    item = as_called(world, change.part, change.item)
    ledger = world.parts[change.part]
    # A purse of one currency has it whether it is called coins, silver or crowns.
    only = (
        accounts[0].name
        if len(accounts) == 1 and isinstance(ledger, Ledger) and not ledger.open
        else ""
    )
    if not change.by or not (item or only):
        return "incomplete"
    if refusal := _not_done(place, f"{item} {abs(change.by):g}"):
        return refusal
    # What an author calls food comes in as so many herring.
    written = isinstance(ledger, Ledger) and item in (*ledger.start, *ledger.per_day)
    brought_in = written and change.by in amounts_in(place.sentence.text)
    if not (only or brought_in or is_spoken_of(world, item, place)):
        return "not_in_quote"
    # A price is often named before it is paid, and one of a thing needs no number.
    said = " . ".join(line.said.text for line in (place.line, place.line.previous) if line)
    amounts = amounts_in(place.sentence.text)
    if is_counted(f"{item} {change.item}", place.sentence.text):
        amounts |= amounts_in(said) - {1}  # A small model gives 1 or -1 for "more" or "less".
    else:
        amounts |= {1, *amounts_in(said)}
    if place.line.english and abs(change.by) not in amounts:
        return "not_in_quote"
    return Change(part=change.part, item=only or item, by=change.by)


def _of_a_board(board: Board, world: World, change: Change, place: Place) -> Verdict:
    item = as_called(world, board.id, change.item)
    known = world.cell(board.id, item) if item else None
    state = next((each for each in board.states if normal(each) == normal(change.to)), "")
    if not item or (change.to and not state):
        return "incomplete"
    if known and state in ("", known.value):
        return "no_change"
    if not (known or board.open):
        return "unknown_subject"
    if not (is_spoken_of(world, item, place) if known else not place.doubts(item)):
        return "not_in_quote"
    # An offer or a guess is enough for the first state, and a denial may show a failure.
    refusal = _not_done(place, item) if state not in ("", board.states[0]) else None
    if refusal and not (refusal == "negation_differs" and is_a_failure(state)):
        return refusal
    return Change(part=board.id, item=item, to=state)


def _of_a_loop(loop: Loop, _: World, change: Change, place: Place) -> Verdict:
    text = place.sentence.text
    signs = _BEGINS_AGAIN.search(text) or any(has_phrase(text, each) for each in loop.phrases)
    return _not_done(place, "") or (change if signs or not place.line.english else "no_sign")


def _of_time(_: World, change: Change, place: Place) -> Verdict:
    unit = next((n for word, n in HOURS.items() if word in f"{change.item} {change.to}".lower()), 0)
    hours, text = round(change.by * unit, 6), place.sentence.text
    if not 0 < hours <= MAX_SKIP_HOURS:
        return "incomplete"
    if refusal := place.sentence.unreal(""):
        return refusal
    if place.line.english and english.NOT_YET.search(text):
        return "only_attempted"
    sign = _LONGER if hours > 24 else _A_WHILE
    return Change(part=TIME, by=hours) if sign.search(text) or not place.line.english else "no_sign"


def _of_a_move(world: World, change: Change, place: Place) -> Verdict:
    name = as_called(world, PLACES, change.to or change.item)
    if not name or world.key(name) == world.key(world.here):
        return "no_change"
    named = is_spoken_of(world, name, place) if world.cell(PLACES, name) else not place.doubts(name)
    return _not_done(place, name) or (Change(part=HERE, item=name) if named else "not_in_quote")


def _of_a_value(world: World, change: Change, place: Place) -> Verdict:
    item = as_called(world, VALUES, change.item)
    if not (item and (known := world.cell(VALUES, item))):
        return "unknown_subject"
    if not (change.to or change.by):
        return "incomplete"
    refusal = place.sentence.unreal(change.to)
    if isinstance(known.value, str):
        refusal = refusal or place.doubts(change.to)
    return refusal or Change(part=VALUES, item=item, by=change.by, to=change.to)


def _of_an_entity(world: World, change: Change, place: Place) -> Verdict:
    part, name = change.part, as_called(world, change.part, change.item)
    known = bool(name and world.cell(part, name))
    if not name or (change.field and (change.field not in FIELDS[part] or not change.to)):
        return "incomplete"
    if part == PEOPLE and world.key(name) in (
        world.people[0].id,
        normal("you"),
        normal("narrator"),
    ):
        return "wrong_subject"
    standing_in = part == PLACES and known and world.key(name) == world.key(world.here)
    named = (
        is_spoken_of(world, name, place)
        if known
        else {*terms(name)} <= place.line.terms and terms(name)
    )
    if not (standing_in or named):
        return "unknown_subject"
    if change.field and (refusal := place.sentence.unreal(change.to) or place.doubts(change.to)):
        return refusal
    to, by = (change.to, min(change.by, 0)) if change.field else ("", 0)
    return Change(part=part, item=name, field=change.field, by=by, to=to)
