from contextlib import aclosing

import pytest

from canonry_domain.context.chat import ChatMessage
from canonry_domain.limits import Limits
from canonry_models.calls import ChatRequest, Server
from canonry_models.client import ModelClient
from canonry_models.failures import ModelFailure
from tests.support.model_server import ModelServer

MESSAGES = (ChatMessage("system", "You are Wren."), ChatMessage("user", "Who goes there?"))


class Caller:
    """A client, pointed at a scripted server in one dialect."""

    def __init__(self, kind, scripted):
        self.kind = kind
        self.scripted = scripted
        self.url = scripted.url + ("/v1" if kind == "openai" else "")
        self.key = None
        self.client = ModelClient(Limits())
        self.heard = []

    @property
    def server(self):
        return Server(self.kind, self.url, self.key)

    @property
    def sent(self):
        return self.scripted.requests[-1]

    def limit(self, **limits):
        self.client = ModelClient(Limits(**limits))

    def request(self, **fields):
        defaults = {"model": "test-model", "context_tokens": 4096, "reply_tokens": 200}
        return ChatRequest(**{"messages": MESSAGES, **defaults, **fields})

    def stream(self, *scripts, **fields):
        self.scripted.replies.extend(scripts)
        return aclosing(self.client.stream(self.server, self.request(**fields)))

    async def chat(self, *scripts, **fields):
        """The reply's text and its Finish."""
        self.heard = []
        async with self.stream(*scripts, **fields) as stream:
            async for item in stream:
                self.heard.append(item)
        return "".join(item for item in self.heard if isinstance(item, str)), self.heard[-1]

    async def failure(self, *scripts, **fields):
        with pytest.raises(ModelFailure) as caught:
            await self.chat(*scripts, **fields)
        return caught.value

    async def structured(self, answer, answer_type, schema=None):
        self.scripted.on_structured = lambda request: answer
        return await self.client.structured(self.server, self.request(), answer_type, schema)


@pytest.fixture(params=["openai", "ollama"])
def kind(request):
    return request.param


@pytest.fixture
async def caller(kind):
    with ModelServer() as scripted:
        caller = Caller(kind, scripted)
        yield caller
        await caller.client.aclose()
