"""Moves on memory, the scene and threads. One that cannot be made just now returns False."""

from functools import wraps

STATUSES = ("true", "dream", "alternate-timeline", "non-canon", "deleted-scene")


def remember(t):
    text, tier = f"The old song is about a {t.writer.marker()}.", t.pick(["canon", "heuristic"])
    evidence = t.pick([[], _a_live_message(t)])
    told = t.pick([None, None, _audience(t)])
    t.note(text, tier, evidence, told)
    memory = t.story.post(
        "/memories", text=text, tier=tier, evidence=[n.id for n in evidence], visible_to=told
    )
    t.written.add(id_ := memory["id"])
    add = t.ledger.act if evidence else t.ledger.anchored
    add(id_, memory=id_, text=text, told=_people(t, told), private=told is not None)
    for node, piece in zip(evidence, memory["evidence"], strict=True):
        t.ledger.act(piece["id"], memory=id_, evidence=node)


def _on_a_memory(move):
    @wraps(move)
    def on_any(t):
        if not (memories := t.story.items("/memories", hidden=True)):
            return False
        memory = t.pick(memories)
        t.note(repr(memory["text"]))
        return move(t, memory, [other for other in memories if other is not memory])

    return on_any


@_on_a_memory
def attach_evidence(t, memory, _):
    had = {piece["message_id"] for piece in memory["evidence"]}
    nodes = [node for node in _a_live_message(t) if node.id not in had]
    if not nodes or memory["standing"] == "forgotten":
        return False
    stance = t.pick(["supports", "supports", "contradicts"])
    t.note(stance, nodes)
    t.story.post(f"/memories/{memory['id']}/evidence", message_id=nodes[0].id, stance=stance)
    if stance == "supports":
        piece = t.story.events("evidence.recorded")[-1]["payload"]["record_id"]
        t.ledger.act(piece, memory=_key(t, memory), evidence=nodes[0], text=memory["text"])
    return True


@_on_a_memory
def pin(t, memory, _):
    _rule(t, memory, "pin")


@_on_a_memory
def demote(t, memory, _):
    _rule(t, memory, "demote")


@_on_a_memory
def forget(t, memory, _):
    _rule(t, memory, "forget")


@_on_a_memory
def retcon(t, memory, _):
    _rule(t, memory, "retcon", {"status": t.pick(STATUSES)})


@_on_a_memory
def keep(t, memory, _):
    _rule(t, memory, "keep", {"both": t.pick([False, True])})


@_on_a_memory
def reword(t, memory, _):
    text = f"Put better, it is all about a {t.writer.marker()}."
    _rule(t, memory, "reword", {"text": text}, text=text)


@_on_a_memory
def share(t, memory, _):
    told = _audience(t)
    _rule(t, memory, "share", {"visible_to": told}, told=_people(t, told))


@_on_a_memory
def merge(t, memory, others):
    if not others:
        return False
    into = t.pick(others)
    t.note("into", repr(into["text"]))
    return _rule(t, memory, "merge", {"into_id": into["id"]}, merged_into=_key(t, into))


def edit_scene(t):
    kept = [item for item in t.story.get("/scene")["items"] if t.chance.random() < 0.7]
    value = t.writer.marker()
    items = [{"kind": item["kind"], "value": item["value"]} for item in kept]
    t.note(value)
    # Those present are also shown what is kept, unless it was whispered.
    whispers = {node.id for node in t.ledger.nodes if node.whisper}
    aloud = [item for item in kept if item["message_id"] not in whispers]
    edited = t.story.put("/scene", items=[*items, {"kind": "hazard", "value": value}])
    t.ledger.anchored(
        edited["action_id"], text=" ".join([value, *(item["value"] for item in aloud)])
    )


def edit_world(t):
    t.note(str(coins := t.chance.randint(0, 40)))
    edited = t.story.post("/world/edits", part="purse", item="coins", to=str(coins))
    t.ledger.anchored(edited["action_id"], coins=coins)


def edit_thread(t):
    if not (threads := t.story.items("/threads")):
        return False
    thread, state = t.pick(threads), t.pick(["open", "due", "closed"])
    t.story.patch(f"/threads/{thread['id']}", state=state)
    t.ledger.anchored(_last_action(t))
    return t.note(thread["text"], state)


def undo(t):
    """Of the changes to the cast and to presence, only the one in force can be undone."""
    acts, newest = (
        {act.id: act for act in t.ledger.acts},
        t.ledger.company_change(t.ledger.timeline),
    )
    actions = [
        each
        for each in t.story.items("/actions")
        if not each["undone"] and (not acts[each["id"]].company or acts[each["id"]] is newest)
    ]
    if not actions:
        return False
    action = t.pick(actions[-4:])
    t.note(action["type"], f"({len(actions) - actions.index(action)} back)")
    t.story.post(f"/actions/{action['id']}/undo")
    acts[action["id"]].undone = True
    return True


def set_policy(t):
    policy = {
        "min_reinforcements": t.pick([1, 2, 3]),
        "min_sessions": t.pick([1, 1, 2]),
        "echo_weight": t.pick([0, 1]),
    }
    t.note(str(policy))
    t.story.put("/policy", **policy)


def _rule(t, memory, verdict, body=None, **meaning):
    t.note(*(each for name, each in (body or {}).items() if name != "into_id"))
    t.story.post(f"/memories/{memory['id']}/{verdict}", **body or {})
    t.ledger.act(_last_action(t), memory=_key(t, memory), **meaning)


def _key(t, memory):
    claim = memory["claim"]
    return memory["id"] if memory["id"] in t.written else (claim["value"], claim["denied"])


def _last_action(t):
    return t.story.get("/actions", order="desc", limit=1)["items"][0]["id"]


def _a_live_message(t):
    live = [node for node in t.ledger.timeline if not node.deleted]
    return t.chance.sample(live, min(len(live), 1))


def _audience(t):
    return t.pick(["everyone", t.some(t.ledger.company(t.ledger.timeline)[0])])


def _people(t, audience):
    return frozenset(t.names if audience == "everyone" else audience or ())
