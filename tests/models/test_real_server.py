"""Three adapters against a real Ollama, which speaks all three, and the smallest real model."""

from contextlib import aclosing
from typing import Literal

import pytest
from msgspec import Struct

from canonry_domain.context.chat import ChatMessage, Samplers
from canonry_domain.limits import Limits
from canonry_domain.problems import Problem
from canonry_models.calls import ChatRequest, Meter, Server
from canonry_models.client import ModelClient
from canonry_models.failures import ModelFailure
from canonry_runtime.local_model import loading, ollama, sources
from canonry_runtime.places import default_cache
from canonry_runtime.supervisor import supervise

pytestmark = pytest.mark.installs

SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = f"{SOURCE}:latest"
NAME = (
    ChatMessage("system", "Your name is Quillon. Answer in one sentence."),
    ChatMessage("user", "What is your name?"),
)
STEADY = Samplers(temperature=0)


class Answer(Struct):
    name: Literal["Quillon", "Wren"]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with supervise(tmp_path_factory.mktemp("ollama")) as supervisor:
        url = ollama.start(supervisor, default_cache()).url
        try:
            loading.load(sources.parse(SOURCE), url, ollama.store(default_cache()))
        except Problem as problem:
            if "HTTP 403" not in problem.detail:
                raise
            pytest.skip(f"Hugging Face does not give out {SOURCE} here.")
        yield url


@pytest.fixture(params=["ollama", "openai", "anthropic"])
def server(request, url):
    return Server(request.param, f"{url}/v1" if request.param == "openai" else url)


@pytest.fixture
async def client():
    async with aclosing(ModelClient(Limits())) as client:
        yield client


def ask(messages=NAME, *, model=MODEL, reply_tokens=60, samplers=STEADY, **fields):
    return ChatRequest(model, messages, 4096, reply_tokens, samplers, **fields)


async def chat(client, server, request):
    meter = Meter()
    *pieces, finish = [item async for item in client.stream(server, request, meter)]
    assert meter.adjusted == {}
    return pieces, finish


async def test_the_model_is_listed(client, server):
    model = next(each for each in await client.list_models(server) if each.id == MODEL)
    told = (8192, 0.135) if server.kind == "ollama" else (None, None)
    assert (model.context_tokens, model.billions) == told


@pytest.mark.parametrize("thinking", [True, False])
async def test_a_reply_streams_follows_the_system_message_and_is_counted(client, server, thinking):
    pieces, finish = await chat(client, server, ask(thinking=thinking))
    assert "Quillon" in "".join(pieces)
    assert finish.reason == "complete"
    assert 1 < len(pieces) <= finish.usage.reply_tokens
    assert 20 < finish.usage.prompt_tokens < 60


async def test_the_reply_limit_and_the_stops_are_kept(client, server):
    _, finish = await chat(client, server, ask(reply_tokens=2))
    assert (finish.reason, finish.usage.reply_tokens) == ("length", 2)
    samplers = Samplers(temperature=0, top_k=40, min_p=0.05, seed=7, stop=("Quillon",))
    pieces, finish = await chat(client, server, ask(samplers=samplers))
    assert "Quillon" not in "".join(pieces)
    assert finish.reason == "complete"


async def test_a_prefill_reaches_the_model(client, server):
    """Whether it is continued is up to the chat template, and this model's begins a new message."""
    asked = (ChatMessage("user", "Count to ten."),)
    _, without = await chat(client, server, ask(asked))
    _, given = await chat(client, server, ask((*asked, ChatMessage("assistant", "One, two,"))))
    assert given.usage.prompt_tokens > without.usage.prompt_tokens


# Ollama's imitation of Anthropic passes over the schema in silence.
@pytest.mark.parametrize("server", ["ollama", "openai"], indirect=True)
async def test_an_answer_keeps_to_its_schema(client, server):
    assert await client.structured(server, ask(), Answer) == Answer("Quillon")


async def test_an_unknown_model_is_told_from_a_wrong_address(client, server):
    with pytest.raises(ModelFailure) as caught:
        await chat(client, server, ask(model="wren"))
    assert caught.value.code == "no_such_model"
    with pytest.raises(ModelFailure) as caught:
        await chat(client, Server(server.kind, f"{server.base_url}/elsewhere"), ask())
    assert caught.value.code == "wrong_address"


@pytest.mark.parametrize("server", ["ollama"], indirect=True)
async def test_an_overflow_is_refused_and_not_cut(client, server):
    with pytest.raises(ModelFailure) as caught:
        await chat(client, server, ask((ChatMessage("user", "tide " * 9000),)))
    assert caught.value.code == "context_overflow"
