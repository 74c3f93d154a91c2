"""From a front end's history to the changes that it stands for."""

from collections.abc import Sequence

from msgspec.structs import replace

from canonry_domain.front_ends.comparison import MOST_DELETED, Comparison
from canonry_domain.front_ends.habits import KEPT, Cut, Habits, Unrecorded
from canonry_domain.front_ends.history import History
from canonry_domain.front_ends.lines import Said, trimmed
from canonry_domain.front_ends.plan import Plan
from canonry_domain.front_ends.purpose import Ending
from canonry_domain.front_ends.stretch import Stretch
from canonry_domain.timeline.message import Message

STRAYS_KEPT = 4


def align(history: History, stretch: Stretch, habits: Habits) -> Plan:
    # An extension's own prompt may quote the player, as one that translates does.
    replies = any(each.role == "assistant" for each in history.lines)
    only_quotes = habits.marks and not (history.marked or replies)
    compared = Comparison(history, stretch, habits)
    if stretch.unplayed or (compared.overlaps() and not only_quotes):
        return _plan(compared, habits)
    # Nothing is deleted. It is another chat, or no chat at all, and only the next request tells.
    apart = _plan(Comparison(history, Stretch(story=stretch.story, messages=()), habits), habits)
    lines = apart.written
    answered = max((at for at, each in enumerate(lines) if not each.by_player), default=0)
    if any(each.key in habits.strays for each in lines[:answered]):
        return replace(apart, new_session=True, overlaps=False)
    if apart.kind != "unrecorded":
        habits = replace(habits, strays=(*habits.strays, lines[-1].key)[-STRAYS_KEPT:])
    return Plan(kind="unrecorded", habits=habits, last=apart.last, overlaps=False)


def _plan(compared: Comparison, habits: Habits) -> Plan:
    history, lines, messages = compared.history, compared.lines, compared.messages
    compared.pair_edits()
    shown = [(lines[at], messages[m]) for at, m in sorted(compared.pairs.items())]
    fresh = compared.new_lines()
    last = lines[fresh[-1]] if fresh else shown[-1][0] if shown else None
    if last is None:
        return Plan(kind="unrecorded", habits=habits)
    ending = Ending(history, habits, last)
    if ending.is_quiet(newly_said=bool(fresh)):
        if not history.asks:
            quiet = Unrecorded(last.key, history.speakers.responder, ending.closing)
            habits = replace(habits, unrecorded=quiet)
        deleted, _, _ = _in_the_middle(compared, habits)
        return Plan(kind="unrecorded", habits=habits, last=last, shown=shown, deleted=deleted)

    continues = ending.continues(None if fresh else shown[-1][1])
    rewritten = compared.take_in_what_stayed()
    shown, new = shown[: len(compared.pairs)], compared.new_lines(also=list(rewritten))
    names = compared.stretch.story.names
    written = [
        replace(lines[at], speaker=names[rewritten[at].speaker_id])
        if at in rewritten
        else lines[at]
        for at in new
    ]
    deleted, restored, habits = _in_the_middle(compared, habits)
    end = compared.missing_end
    if not shown and written[0].by_player:
        end = []  # The greeting is a start that the front end lacks.
    swipes = bool(end and not (written or continues or compared.stretch.by_player(end[0])))
    leaves = (
        swipes or len(end) > MOST_DELETED or bool(end and (compared.goes_on or end[0].greeting))
    )
    return Plan(
        kind="continue" if continues else "regenerate" if swipes else "reply",
        habits=_learned(compared, habits, new, None if continues else ending.closing),
        last=last,
        shown=shown,
        select=compared.chosen_alternative(),
        restored=[*restored, *(m for _, m in shown if m.deleted and not m.erased)],
        deleted=[*deleted, *([] if leaves else end)],
        edited=[
            (message, line.text)
            for line, message in shown
            if trimmed(line.text) != trimmed(message.text) and not message.erased
        ],
        left=end[0] if leaves else None,
        written=written,
    )


def _in_the_middle(
    compared: Comparison, habits: Habits
) -> tuple[list[Message], Sequence[Message], Habits]:
    """The messages to delete, and those that were deleted by mistake."""
    lines, gaps = compared.lines, compared.gaps()
    notes = {lines[at].key for at in compared.moved}
    start = compared.missing(gaps[0][1]) if compared.pairs else []
    deleted = [each for each in start[-MOST_DELETED:] if compared.stretch.key(each) in notes]
    restored: Sequence[Message] = ()
    for number, (between, places) in enumerate(gaps[1:-1]):
        missing, after = compared.missing(places), lines[between.start - 1]
        if not 0 < len(missing) <= MOST_DELETED or after.key == habits.pinned:
            continue
        # Some front ends keep the first lines for good, and drop what follows them. That looks
        # like a deletion, until it happens again in the same place.
        may_be_pinned = not compared.history.marked or (number == 0 and after.by_player)
        if may_be_pinned and not deleted and habits.cut and habits.cut.after == after.key:
            restored = [m for m in compared.messages if m.id in habits.cut.message_ids]
            habits = replace(habits, cut=None, pinned=after.key)
            continue
        if may_be_pinned and not deleted:
            habits = replace(habits, cut=Cut(after.key, tuple(each.id for each in missing)))
        deleted += missing
    return deleted, [each for each in restored if each.deleted and not each.erased], habits


def _learned(
    compared: Comparison, habits: Habits, new: Sequence[int], closing: tuple[str, ...] | None
) -> Habits:
    lines, closings = compared.lines, dict(habits.closings)
    if (was := habits.unrecorded) and any(_follows(lines, at, was.after) for at in new):
        closings[was.responder] = was.closing  # Its answer is in the chat, so it was a turn.
    if closing is not None:
        closings.pop(responder := compared.history.speakers.responder, None)
        closings[responder] = closing
    guessed = {*new, *(compared.pairs.keys() - compared.same.keys())}
    left_out = set(range(len(lines))) - compared.pairs.keys() - guessed - compared.moved
    notes = dict.fromkeys((*habits.notes, *(lines[at].key for at in sorted(compared.moved))))
    return replace(
        habits,
        notes=tuple(notes)[-KEPT:],
        sightings=dict([*compared.splices.sightings(guessed, left_out).items()][-KEPT:]),
        closings=dict([*closings.items()][-KEPT:]),
        unrecorded=None,
        strays=(),
        marks=compared.history.marked,
        elsewhere=compared.elsewhere[-KEPT:],
    )


def _follows(lines: Sequence[Said], at: int, key: str) -> bool:
    before = (each for each in reversed(lines[:at]) if not each.doubtful)
    return not lines[at].by_player and any(each.key == key for each in [*before][:1])
