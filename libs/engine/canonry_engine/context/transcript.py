"""The newest messages that the responder witnessed, unbroken."""

from collections.abc import AsyncIterator

from canonry_domain.context.budget import MESSAGE_OVERHEAD_TOKENS, estimate_tokens
from canonry_domain.context.chat import ChatMessage, Role
from canonry_domain.context.manifest import Item
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message


def as_chat(story: Story, responder_id: str, speaker_id: str, text: str) -> ChatMessage:
    role: Role = "assistant" if speaker_id == responder_id else "user"
    return ChatMessage(role, f"{story.names[speaker_id]}: {text}")


def size(line: ChatMessage) -> int:
    return estimate_tokens(line.content) + MESSAGE_OVERHEAD_TOKENS


class Transcript:
    def __init__(self, story: Story, responder_id: str) -> None:
        self._story = story
        self._responder_id = responder_id
        self.messages: list[Message] = []
        self.lines: list[ChatMessage] = []

    async def fill(self, newest_first: AsyncIterator[Message], room_tokens: int) -> None:
        async for message in newest_first:
            line = as_chat(self._story, self._responder_id, message.speaker_id, message.text)
            room_tokens -= size(line)
            if room_tokens < 0:
                break
            self.messages.append(message)
            self.lines.append(line)
        self.messages.reverse()
        self.lines.reverse()

    def item(self) -> Item:
        return Item(
            part="transcript",
            id=self.messages[0].id,
            last_id=self.messages[-1].id,
            tokens=sum(map(size, self.lines)),
            reason="the newest that fit",
        )
