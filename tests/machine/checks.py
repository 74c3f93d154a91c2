"""What must hold after every move. `remove_filters.py` names a check by its function."""

import json

from tests.machine.ledger import NARRATOR
from tests.machine.prose import PERSONA, claims, markers
from tests.machine.table import COINS
from tests.support.facts import extractions, narrations

QUESTION = f"Where does {PERSONA} live, and what is on the table?"


def projections_equal_a_rebuild(t):
    rebuilt = t.story.post("/rebuild")
    assert rebuilt["digest_before"] == rebuilt["digest_after"]


def contexts_hold_only_what_is_known(t, people):
    """Gives the manifests."""
    contexts = _contexts(t.story, people, t.pick([QUESTION, None]))
    for person, context in contexts.items():
        _only_known(t, person, t.ledger.timeline, context.decode(), "context")
    return [json.loads(context)["manifest"] for context in contexts.values()]


def prompt_sent_holds_only_what_was_known(t, person, path, direction=""):
    sent = narrations(t.model)[-1].text
    assert direction in sent
    _only_known(t, person, path, sent.replace(direction, "", 1), "prompt")


def reads_hold_only_what_is_known(t, person):
    """These have no budget that might hide a leak."""
    path = t.ledger.timeline
    hits = t.story.recall(QUESTION, viewpoint=person, limit=1_000)
    _only_known(t, person, path, str(hits), "/recall")
    for read in "/scene", "/threads", "/world", "/world/changes":
        _only_known(t, person, path, str(t.story.get(read, viewpoint=person)), read)
    _only_known(t, person, path, str(t.story.memories(viewpoint=person)), "/memories")


def transcript_is_what_was_heard(t, person):
    listed = t.story.items("/messages", viewpoint=person)
    assert [(m["id"], m["text"], set(m["witnesses"])) for m in listed] == [
        (node.id, node.text, node.witnesses) for node in t.ledger.heard(person, t.ledger.timeline)
    ]


def extractor_is_told_only_what_all_witnesses_knew(t):
    """A call may have been made at any time since the last check, so this goes by all times."""
    for person in t.names:
        t.ever_known[person] |= t.ledger.may_know(person, t.ledger.timeline)
    for request in extractions(t.model)[t.requests_checked :]:
        briefing, _, passage = request.messages[-1]["content"].partition("\nPassage:\n")
        for node in (n for n in t.ledger.nodes if markers(n.text) & markers(passage)):
            for person in node.witnesses:
                assert markers(briefing) <= t.ever_known[person], (t.names[person], request.text)
    t.requests_checked = len(extractions(t.model))


def no_balance_is_negative(t, person):
    assert _coins(t, person) >= 0


def the_sums_add_up_for_everyone(t):
    """Once no job is owed."""
    for person in t.persona, NARRATOR, *t.people_of(t.story):
        assert _coins(t, person) == t.ledger.coins(person, t.ledger.timeline, COINS), t.names[
            person
        ]


def _coins(t, person):
    (purse,) = t.story.get("/world", viewpoint=person)["parts"]
    return purse["entries"][0]["amount"]


def last_transitions_are_what_is_listed(t):
    logged = {
        event["payload"]["memory_id"]: event["payload"]["after"]
        for event in t.story.items("/events", limit=1_000)
        if event["type"] == "memory.transitioned"
    }
    assert {id_: mark for id_, mark in logged.items() if mark} == {
        memory["id"]: {field: memory[field] for field in ("tier", "standing", "status")}
        for memory in t.story.items("/memories", hidden=True)
    }


def all_that_the_player_said_is_remembered(t):
    """Once no job is owed. Without this, a product that learned nothing would pass."""
    ruled = {each for act in t.ledger.acts for each in (act.memory, act.merged_into)}
    listed = {
        (piece["message_id"], claim)
        for memory in t.story.items("/memories", hidden=True)
        for piece in memory["evidence"]
        for claim in claims(piece["quote"] + ".")
    }
    said = {
        (node.id, claim)
        for node in t.ledger.heard(t.persona, t.ledger.timeline)
        for claim in claims(node.text) - ruled
        if node.speaker == t.persona
    }
    assert said <= listed


def fork_equals_its_parent_as_of(t, parent, node):
    def known(story, **looking):
        memories = story.items("/memories", hidden=True, **looking)
        for memory in memories:
            memory["actions"] = [action["id"] for action in memory["actions"]]
        reads = [
            story.get(read, **looking) for read in ("/scene", "/threads", "/presence", "/world")
        ]
        return {memory["id"]: memory for memory in memories}, *reads

    for person in t.persona, t.pick(t.people_of(t.story)):
        assert known(t.story, viewpoint=person) == known(parent, viewpoint=person, as_of=node.id)


def unheard_messages_change_no_byte(t, confidants=()):
    """For every character but the `confidants`, who hear the new messages with the narrator.

    It is tried in a fork, whose jobs can finish while those of the story stay held.
    """
    t.extractor.slow = False
    twin = t.api.story_at(t.story.post("/fork", message_id=t.ledger.head.id))
    if len(t.ledger.timeline) == 1:
        twin.say("Hello.")  # A greeting is read only once anything at all follows it.
    twin.settle()
    outsiders = [each for each in t.people_of(twin) if each not in confidants]
    question = t.pick([QUESTION, None])
    before = _contexts(twin, outsiders, question)

    hearers = [*confidants, NARRATOR]
    twin.put("/presence", character_ids=confidants)
    twin.post("/messages", text=t.writer.text(), audience=hearers)
    twin.post("/messages", text=t.writer.text(), speaker_id=t.pick([t.persona, hearers[0]]))
    twin.settle()

    after = _contexts(twin, outsiders, question)
    for person in outsiders:
        assert after[person].split(b"\\n") == before[person].split(b"\\n"), t.names[person]
    t.requests_checked = len(extractions(t.model))


def _contexts(story, people, question):
    asked = {person: {"speaker_id": person, "text": question} for person in people}
    return {
        person: story.send("POST", "/context", body).raise_for_status().content
        for person, body in asked.items()
    }


def _only_known(t, person, path, text, where):
    leaked = markers(text) - t.ledger.may_know(person, path)
    assert not leaked, f"{t.names[person]}'s {where} has {sorted(leaked)}:\n{text}"
