from msgspec.structs import replace

from canonry_domain.log.state import State
from canonry_domain.timeline.events import (
    MessageWritten,
    SessionStarted,
    TurnFailed,
    TurnFinished,
    TurnStarted,
)
from canonry_domain.timeline.message import Message, Session
from canonry_domain.timeline.turn import Failure, Turn


def session_started(state: State, event: SessionStarted) -> None:
    story = state.story
    state.sessions[event.session_id] = Session(
        id=event.session_id, number=story.session + 1, anchor_id=event.anchor_id, at=event.at
    )
    state.story = replace(
        story,
        session=story.session + 1,
        session_start=story.length,
        window_start=story.length if event.fresh else story.window_start,
    )


def message_written(state: State, event: MessageWritten) -> None:
    story = state.story
    state.messages[event.message_id] = Message(
        id=event.message_id,
        version=story.version,
        parent_id=event.parent_id,
        depth=story.length + 1,
        session=story.session,
        speaker_id=event.speaker_id,
        witnesses=event.witnesses,
        at=event.at,
        revision=1,
        finish=event.finish,
        text=event.text,
    )
    state.story = replace(
        story, head_id=event.message_id, head_at=event.at, length=story.length + 1
    )


def turn_started(state: State, event: TurnStarted) -> None:
    state.turns[event.turn_id] = Turn(
        id=event.turn_id, message_id=event.message_id, speaker_id=event.speaker_id
    )
    state.story = replace(state.story, open_turn_id=event.turn_id, last_turn_id=event.turn_id)


def turn_finished(state: State, event: TurnFinished) -> None:
    turn = state.turns[event.turn_id]
    state.turns[turn.id] = replace(
        turn, state="done", reply_id=event.reply_id, manifest=event.manifest
    )
    state.story = replace(state.story, open_turn_id=None, last_responder_id=turn.speaker_id)


def turn_failed(state: State, event: TurnFailed) -> None:
    failure = Failure(event.code, event.text.detail, event.text.partial_text)
    turn = state.turns[event.turn_id]
    state.turns[turn.id] = replace(turn, state="failed", failure=failure)
    state.story = replace(state.story, open_turn_id=None)
