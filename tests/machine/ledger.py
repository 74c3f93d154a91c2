"""The tree of messages and who has heard what, kept apart from the product and far simpler."""

from copy import deepcopy
from dataclasses import dataclass

from tests.machine.prose import claims, markers, payments, sentences

NARRATOR = "narrator"
MAX_TRAILING_REPLIES = 3


@dataclass(eq=False)
class Node:
    id: str
    parent: "Node | None"
    speaker: str
    witnesses: set
    whisper: bool
    text: str
    deleted: bool = False
    last_played: "Node | None" = None

    @property
    def path(self):
        return [*path_to(self.parent), self]


def path_to(node):
    return node.path if node else []


@dataclass(eq=False, kw_only=True)
class Act:
    """Something that the player did. Each kind uses only some of the fields."""

    id: str
    undone: bool = False

    anchor: Node | None = None
    position: int = 0
    trailing: tuple = ()
    witnesses: frozenset = frozenset()
    private: bool = False
    """It is known to those `told`, whoever was there."""

    company: tuple | None = None
    """The cast, and who is present."""
    grantee: str | None = None
    granted: list | None = None
    """None is all that was not whispered."""

    memory: object = None
    """A claim, or the id of a memory that the player wrote."""
    merged_into: object = None
    evidence: Node | None = None
    told: frozenset = frozenset()
    text: str = ""
    coins: int | None = None
    """What the player set the purse to."""

    def position_on(self, path):
        kept = sum(node in path for node in self.trailing)
        return min(self.position, len(path_to(self.anchor)) + kept + 1)


class Ledger:
    def __init__(self, persona, cast):
        self.persona, self.opening_company = persona, (frozenset(cast), frozenset(cast))
        self.nodes, self.acts, self.head = [], [], None

    @property
    def timeline(self):
        return path_to(self.head)

    def write(self, node):
        self.nodes.append(node)
        self.select(node)

    def select(self, node):
        for each in node.path[1:]:
            each.parent.last_played = each
        while node.last_played:
            node = node.last_played
        self.head = node

    def act(self, act_id, **fields):
        self.acts.append(Act(id=act_id, **fields))

    def anchored(self, act_id, **fields):
        anchor, trailing = self.head, []
        while anchor and (
            anchor.deleted
            or (
                anchor.speaker != self.persona
                and sum(not node.deleted for node in trailing) < MAX_TRAILING_REPLIES
            )
        ):
            trailing.append(anchor)
            anchor = anchor.parent
        self.act(
            act_id,
            anchor=anchor,
            trailing=tuple(trailing),
            position=len(self.timeline),
            witnesses=frozenset(self.stamp(self.persona, None, self.timeline)),
            **fields,
        )

    def fork(self, node):
        forked, head = deepcopy((self, node))
        forked.nodes, forked.head, head.last_played = head.path, head, None
        forked.select(head)
        forked.acts = [act for act in forked.acts if act.anchor in (None, *head.path)]
        for act in forked.acts:
            act.position = min(act.position, len(head.path))
        return forked

    def company_change(self, path):
        changes = [act for act in reversed(self._holding(path)) if act.company]
        return max(changes, key=lambda act: act.position_on(path), default=None)

    def company(self, path):
        newest = self.company_change(path)
        return newest.company if newest else self.opening_company

    def stamp(self, speaker, audience, path):
        hearers = {*self.company(path)[1], NARRATOR} if audience is None else audience
        return {*hearers, speaker, self.persona}

    def heard(self, person, path):
        grants = [act for act in self._holding(path) if act.grantee == person]
        named = [node for grant in grants for node in grant.granted or ()]
        through = self._told_through(person, path)
        return [
            node
            for depth, node in enumerate(path, 1)
            if not node.deleted
            and (person in node.witnesses or node in named or depth <= through * (not node.whisper))
        ]

    def may_know(self, person, path):
        """Every marker that may reach `person`. Verdicts that only take away are left out."""
        heard, acts = self.heard(person, path), self._holding(path)
        live = [node for node in path if not node.deleted]
        anchored = [act for act in acts if act.position]
        seen = [act for act in anchored if self._sees(person, act, path)]

        def memories_in(nodes, own_acts):
            return (
                {claim for node in nodes for claim in claims(node.text)}
                | {act.memory for act in acts if act.evidence in nodes}
                | {act.memory for act in own_acts}
            ) - {None}

        alive = _with_merged(memories_in(live, anchored), acts)
        told = _with_merged({act.memory for act in acts if person in act.told}, acts)
        direct = memories_in(heard, seen) | (told & alive)
        known = _with_merged(direct, acts)
        # A merge passes on a rewording, but not the words of a `/remember`.
        worded = [act for act in acts if act.memory in (direct if act.memory == act.id else known)]
        scenes = [act for act in seen if act.memory is None]
        shared = [each for node in live for each in sentences(node.text) if claims(each) & told]
        texts = [each.text for each in (*heard, *worded, *scenes)]
        return markers(" ".join([*texts, *shared]))

    def coins(self, person, path, start):
        """As `person` would count them, once every message has been read."""
        heard = self.heard(person, path)
        edits = [
            a for a in self._holding(path) if a.coins is not None and self._sees(person, a, path)
        ]
        for depth, node in enumerate(path, 1):
            paid = sum(payments(node.text)) if node in heard and node.speaker != self.persona else 0
            start += paid if start + paid >= 0 else 0
            start = [start, *(act.coins for act in edits if act.position_on(path) == depth)][-1]
        return start

    def _sees(self, person, act, path):
        if act.private:
            return person == self.persona
        through = self._told_through(person, path, self.acts[self.acts.index(act) :])
        return person in act.witnesses or (through and len(path_to(act.anchor)) <= through)

    def _holding(self, path):
        return [act for act in self.acts if not act.undone and act.anchor in (None, *path)]

    def _told_through(self, person, path, among=None):
        grants = [a for a in self._holding(path) if a.grantee == person and a.granted is None]
        return max((a.position_on(path) for a in grants if a in (among or grants)), default=0)


def _with_merged(memories, acts):
    pairs = [{act.memory, act.merged_into} for act in acts if act.merged_into]
    while more := {each for pair in pairs if pair & memories for each in pair} - memories:
        memories = memories | more
    return memories
