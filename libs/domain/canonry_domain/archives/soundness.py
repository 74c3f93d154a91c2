"""Whether a log from outside could have been played. Folds and reads take all this for granted."""

from canonry_domain.archives.references import Revisions, books_in
from canonry_domain.archives.tree import Move, Tree
from canonry_domain.archives.values import Unsound, check_settings, check_structure, require
from canonry_domain.chapters.events import AboutChapter, RecapWritten
from canonry_domain.chapters.spans import FAN
from canonry_domain.company.decide import MAX_CAST
from canonry_domain.company.events import CompanyChanged
from canonry_domain.extraction.events import ExchangeExtracted
from canonry_domain.log.event import ActionUndone, Event, Recorded
from canonry_domain.memory.events import AboutMemory
from canonry_domain.pictures.events import PictureMade
from canonry_domain.problems import Invalid
from canonry_domain.scenarios.checks import check_scenario
from canonry_domain.skills.events import SkillShown
from canonry_domain.stories.events import (
    LibraryRef,
    PersonRevised,
    PolicyReverted,
    PolicySet,
    SettingsChanged,
    StoryCreated,
)
from canonry_domain.stories.story import NARRATOR_ID
from canonry_domain.timeline.events import (
    MessageWritten,
    SessionStarted,
    TurnFailed,
    TurnFinished,
    TurnStarted,
)
from canonry_domain.world.events import ScenarioStarted


class LogCheck:
    """Give it each event in turn, and then call `end`. Both raise Unsound."""

    def __init__(self) -> None:
        self.needs = Revisions()
        """What has to come with the log."""
        self.pictures: dict[str, tuple[int, int]] = {}
        """The width and height of each picture whose file has to come too."""
        self._tree = Tree()
        self._people: set[str] = set()
        self._undoable: dict[str, bool] = {}
        self._things: dict[str, str] = {}
        self._turn_ids: set[str] = set()
        self._open_turn_id: str | None = None
        self._opened_with: set[type[Event]] = set()
        self._has_scenario = False
        self._policies = self._furthest_anchor = 0

    def take(self, event: Event) -> None:
        check_structure(event)
        require(isinstance(event, StoryCreated) != bool(self._people), "a story is created once")
        for book_id, revision in books_in(event):
            self.needs.books[book_id] = max(self.needs.books.get(book_id, 0), revision)
        if isinstance(event, Recorded):
            self._record(event)
        if isinstance(event, Move):
            self._tree.take(event)
        match event:
            case StoryCreated() | CompanyChanged() | PersonRevised():
                self._person(event)
            case MessageWritten():
                self._require_people(event.speaker_id)
            case TurnStarted() | TurnFinished() | TurnFailed():
                self._turn(event)
            case ExchangeExtracted():
                for source in event.sources:
                    self._tree.check_source(source)
            case ActionUndone():  # Its record may have been erased.
                require(self._undoable.get(event.record_id, True), "this cannot be undone")
            case SettingsChanged():
                check_settings(event.settings)
            case PolicySet():
                self._policies += -1 if isinstance(event, PolicyReverted) else 1
                require(self._policies >= 0, "no change of policy is left to revert")

    def end(self) -> None:
        opened = self._opened_with == {CompanyChanged, SessionStarted}
        require(opened, "the story lacks its first cast or its first session")
        require(self._open_turn_id is None, "a turn never ends")
        require(self._furthest_anchor <= self._tree.deepest + 1, "an anchor is past every message")

    def _record(self, event: Recorded) -> None:
        require(event.record_id not in self._undoable, "another record has its id")
        opening = isinstance(event, CompanyChanged | SessionStarted) and not event.message_id
        self._undoable[event.record_id] = event.undoable and not (opening and not event.anchor)
        if opening and not self._undoable[event.record_id]:
            self._opened_with.add(type(event))
        # A fork keeps what a rejected reply showed, without the reply.
        quotes = type(event).quote is not Recorded.quote and not isinstance(event, SkillShown)
        require(event.sources or not quotes, "it quotes no message")
        # The first gives it its place. A fork may lack the others.
        for source in event.sources[:1]:
            self._tree.check_source(source)
        if event.anchor:
            self._tree.check_anchor(event.anchor)
            self._furthest_anchor = max(self._furthest_anchor, event.anchor.position)
        # Records about one thing are read together, as one kind.
        if isinstance(event, AboutMemory | AboutChapter):
            kind = event.recalled_as
            require(self._things.setdefault(event.about, kind) == kind, "two things have one id")
        # The player may also have named someone from a branch that a fork left behind.
        if hasattr(event, "extractor"):
            named = (getattr(event, field, None) for field in ("character_id", "from_id", "to_id"))
            self._require_people(*filter(None, named))
        self._contents(event)

    def _contents(self, event: Recorded) -> None:
        match event:
            case SessionStarted():
                depth = self._tree.node(event.message_id).depth
                require(event.anchor and event.position == depth, "its anchor is out of place")
            case AboutChapter(span=span):
                # A roll-up for someone who missed its last cuts is in a fork that lacks them.
                cuts = self._tree.last_cut + 1
                within = span.start < min(cuts, span.end) and span.end <= FAN * cuts
                require(within, "its span is not in the story")
                require(0 <= event.text.key < 2**63, "`key` is out of range")
            case ScenarioStarted():
                require(not (self._has_scenario or event.message_id), "a story has one scenario")
                self._has_scenario = True
                try:
                    check_scenario(event.text)
                except Invalid as flawed:
                    raise Unsound(flawed.detail) from None
            case PictureMade():
                require(len(event.sources) == 1 and not event.anchor, "it is not of one message")
                earlier = self.pictures.keys() >= set(event.reference_ids)
                require(earlier, "it refers to a picture that was not made before it")
                self.pictures[event.record_id] = event.width, event.height
            case RecapWritten():
                kinds = {cited.kind for sentence in event.citations for cited in sentence}
                require(kinds <= {"chapter", "memory"}, "it cites what cannot be cited")
                require(len(event.text) == len(event.citations), "a sentence has no citations")

    def _person(self, event: StoryCreated | CompanyChanged | PersonRevised) -> None:
        match event:
            case StoryCreated():
                _need(self.needs.personas, event.persona)
                self._people = {event.persona.id, NARRATOR_ID}
            case CompanyChanged():
                ids = {ref.id for ref in event.cast}
                require(1 <= len(ids) == len(event.cast) <= MAX_CAST, "this is no cast")
                require(ids.issuperset(event.present), "someone is present who is not in the cast")
                for ref in event.cast:
                    _need(self.needs.characters, ref)
                    require(event.text.get(ref.id), "someone has no name")
                self._people |= ids
            case PersonRevised():
                require(event.text, "someone has no name")
                for latest in self.needs.characters, self.needs.personas:
                    if event.person.id in latest:  # In a fork, they may never have joined.
                        _need(latest, event.person)

    def _turn(self, event: TurnStarted | TurnFinished | TurnFailed) -> None:
        if not isinstance(event, TurnStarted):
            require(event.turn_id == self._open_turn_id, "it ends a turn that is not open")
            self._tree.node(event.reply_id if isinstance(event, TurnFinished) else None)
            self._open_turn_id = None
            return
        task = event.task
        require(self._open_turn_id is None, "another turn is open")
        require(event.turn_id not in self._turn_ids, "another turn has its id")
        require(task.target_id or task.kind == "reply", "its task has no target")
        for message_id in task.after_id, task.message_id, task.target_id:
            self._tree.node(message_id)
        self._require_people(task.speaker_id)
        self._turn_ids.add(event.turn_id)
        self._open_turn_id = event.turn_id

    def _require_people(self, *ids: str) -> None:
        require(self._people.issuperset(ids), "it names someone who is not in the story")


def _need(latest: dict[str, int], ref: LibraryRef) -> None:
    require(ref.id != NARRATOR_ID and ref.revision >= 1, "it names nobody in a library")
    latest[ref.id] = max(latest.get(ref.id, 0), ref.revision)
