"""A front end's own prompt, with memory added late in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.lines import size
from canonry_domain.context.manifest import FRONT_ENDS_OWN, Item
from canonry_domain.front_ends.gate import TavernGate
from canonry_domain.front_ends.history import History
from canonry_domain.front_ends.lines import Said, Sent
from canonry_domain.front_ends.prompt import in_safe_shape, with_names
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.reply import ReplyGate
from canonry_engine.context.build import Context
from canonry_engine.context.for_turn import Prepared
from canonry_engine.context.wishes import Wishes
from canonry_engine.context.wording import PROMPT
from canonry_engine.front_ends.memory import Window, what_it_lacks
from canonry_engine.plugins.in_play import change_replies
from canonry_engine.plugins.running import enabled
from canonry_engine.routes import Route
from canonry_engine.scope import Scope
from canonry_store import paths, stories
from canonry_store.view import View

# A prompt that fills the route's window still gets this much of the budget. The window may be
# larger than the route says, and if it is not, the server will refuse the prompt.
LEAST_SHARE = 1 / 2
# A longer run of messages than this between two lines is where the window really begins.
WIDEST_GAP = 12


@dataclass(frozen=True, kw_only=True)
class Prompting:
    sent: Sequence[Sent]
    wishes: Wishes
    history: History
    last: Said | None
    """With none, the prompt is no chat and gets no memory."""
    shown: Sequence[tuple[Said, Message]]
    deleted: Sequence[Message]
    continues: bool
    writer_id: str | None
    """With none, it is someone who is not in the story, and who remembers nothing of it."""
    as_of: str | None

    async def prepare(self, scope: Scope, route: Route, scale: float | None) -> Prepared:
        """After an overflow, which gives a `scale`, the oldest of the history makes room."""
        async with scope.engine.database.snapshot() as db:
            story = await stories.head(db, scope.story_id)
            writer_id = self.writer_id or story.persona.id
            writer = story.names[writer_id] if self.writer_id else self.history.speakers.responder
            own = with_names(self.sent, self.history.speakers, writer)
            budget = story.settings.front_end_memory_tokens if self.last and self.writer_id else 0
            reply_tokens = self.wishes.reply_tokens or route.reply_tokens
            window = int((route.context_tokens - reply_tokens) / (scale or 1))
            least = min(int(budget * LEAST_SHARE), max(window, 0) // 4) if scale else None
            kept = self._fitting(own, window - least) if least is not None else range(len(own))
            tokens = sum(size(own[at]) for at in kept)
            room = min(budget, max(window - tokens, 0 if scale else int(budget * LEAST_SHARE)))
            path = await paths.to(db, scope.story_id, self.as_of)
            view = await View.open(db, scope.story_id, story, path, [writer_id])
            shows = self._window(kept, tokens, path.depth)
            plugins = await enabled(scope.engine, db)
            added = await what_it_lacks(scope.engine, view, plugins, shows, room)
        speakers = self.history.speakers
        others = (*speakers.players, *speakers.members)
        return Prepared(
            Context(
                self._joined(own, kept, added.text, writer),
                added.manifest,
                shows.from_depth,
                keeps_secrets=added.keeps_secrets,
                plugins_change_it=change_replies(plugins),
            ),
            writer,
            story.version,
            recipe=None,
            wishes=self.wishes,
            gate=partial(TavernGate, others=others) if self.history.marked else ReplyGate,
        )

    def _fitting(self, own: Sequence[ChatMessage], room_tokens: int) -> Sequence[int]:
        over, dropped = sum(map(size, own)) - room_tokens, set()
        for at in range(self.history.lines[0].sent, self.last.sent) if self.last else ():
            if over > 0:
                over -= size(own[at])
                dropped.add(at)
        return [at for at in range(len(own)) if at not in dropped]

    def _window(self, kept: Sequence[int], tokens: int, depth: int) -> Window:
        places = set(kept)
        shown = [message for line, message in self.shown if line.sent in places]
        starts = [b.depth for a, b in pairwise(shown) if b.depth - a.depth > WIDEST_GAP]
        first_id, last_id = (shown[0].id, shown[-1].id) if shown else (None, None)
        item = Item(
            part="transcript",
            first_id=first_id,
            last_id=last_id,
            tokens=tokens,
            reason=FRONT_ENDS_OWN,
        )
        return Window(
            items=[item],
            message_ids={each.id for each in (*shown, *self.deleted)},
            from_depth=max(starts, default=shown[0].depth if shown else depth + 1),
            query=self.last.text if self.last else "",
        )

    def _joined(
        self, own: Sequence[ChatMessage], kept: Sequence[int], added: str, writer: str
    ) -> tuple[ChatMessage, ...]:
        """Memory goes before the line that is answered or carried on, and otherwise after it."""
        last, messages = self.last, [own[at] for at in kept]
        at = kept.index(last.sent) if last else len(kept) - 1
        if last and len(own) == 1 < len(self.history.lines):
            at += 1  # The whole prompt came as one message.
        elif last and not last.by_player:
            if at == len(kept) - 1:
                asked = PROMPT.render("continuing" if self.continues else "go_on", char=writer)
                messages.append(ChatMessage("user", asked))
            at += not self.continues
        messages.insert(at, ChatMessage("user", added))
        return in_safe_shape(messages, PROMPT.render("opening"))
