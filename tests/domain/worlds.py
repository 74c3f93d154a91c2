"""A small world, and a way to say what its messages show."""

from datetime import UTC, datetime
from itertools import count

import msgspec

from canonry_domain.log.event import Anchor, Source
from canonry_domain.log.record import Placed, Record
from canonry_domain.scenarios.parts import Change
from canonry_domain.scenarios.scenario import Scenario
from canonry_domain.stories.story import Participant
from canonry_domain.timeline.message import MessageState
from canonry_domain.world.beginning import begin
from canonry_domain.world.events import ChangeText, LoopReset, WorldChanged, WorldEdited
from canonry_domain.world.fold import advance

AT = datetime(2030, 1, 1, tzinfo=UTC)
PEOPLE = (Participant("wren", 1, "Wren"), Participant("mira", 1, "Mira Holt", ("the Captain",)))
RESET = object()


def part(kind, id_, **fields):
    return {"kind": kind, "id": id_, "name": id_.capitalize(), **fields}


def world_of(*parts, **fields):
    written = {"type": "test", "title": "A test", "premise": "", "parts": parts, **fields}
    return begin(msgspec.convert(written, Scenario), PEOPLE)


def change(part_id, item="", by=0, to="", field=""):
    return Change(part=part_id, item=item, by=by, to=to, field=field)


class Telling:
    """Folds one message or one edit at a time. Each gives the reasons of what was refused."""

    def __init__(self, *parts, **fields):
        self.world, self._depths, self._versions = world_of(*parts, **fields), count(1), count(1)

    def shows(self, *changes, session=1):
        return self._refusals(self.records(*changes, session=session))

    def records(self, *changes, session=1):
        depth = next(self._depths)
        message = MessageState(
            id=f"m{depth}", born=depth, depth=depth, on_path=True, session=session,
            speaker_id="mira", witnesses=(), whisper=False, at=AT, seen=None,
        )  # fmt: skip
        sourced = {"sources": (Source(message.id, 1),), "record_id": ""}
        events = [
            LoopReset(**sourced, text="")
            if each is RESET
            else WorldChanged(**sourced, extractor=None, text=ChangeText(each, f"Sentence {at}."))
            for at, each in enumerate(changes)
        ]
        return [self._placed(event, depth, message) for event in events]

    def edits(self, wanted, edit="set"):
        event = WorldEdited(record_id="", anchor=Anchor(None, 0, ()), edit=edit, text=wanted)
        return self._refusals([self._placed(event, next(self._depths), None)])

    def __getitem__(self, key):
        cell = self.world.cell(*([key] if isinstance(key, str) else key))
        return cell and cell.value

    def told(self, kind):
        return [each.text for each in self.world.notices if each.kind == kind]

    def _refusals(self, records):
        return [each.reason for each in advance(self.world, records) if each.reason]

    def _placed(self, event, depth, message):
        version = next(self._versions)
        record = Record(
            id=f"r{version}", version=version, type=event.type, about=event.about,
            message_id=event.message_id, revision=message and 1, position=depth,
        )  # fmt: skip
        return Placed(record, event, AT, message)
