"""What each server tells of its models."""

import pytest

from canonry_domain.context.chat import Prices, Usage
from canonry_models.calls import ModelInfo
from tests.support.model_server import Raw

openai = pytest.mark.parametrize("kind", ["openai"])

OPENROUTER = {"prompt": "0.000003", "completion": "0.000015", "input_cache_read": "0.0000003"}
VENICE = {"input": {"usd": 0.5, "diem": 5}, "output": {"usd": 2}, "cache_write": {"usd": 1}}


@pytest.mark.parametrize(
    ("kind", "facts", "expected"),
    [
        ("openai", {"context_length": 99, "pricing": OPENROUTER}, (99, Prices(3, 15, 0.3))),
        ("openai", {"pricing": {"prompt": "-1", "completion": "-1"}}, (None, None)),
        ("openai", {"pricing": {"prompt": "nan", "completion": []}}, (None, None)),
        ("openai", {"context_window": 99}, (99,)),
        ("openai", {"max_model_len": 99}, (99,)),
        (
            "openai",
            {"model_spec": {"availableContextTokens": 99, "pricing": VENICE}},
            (99, Prices(0.5, 2, None, 1)),
        ),
        ("ollama", {"details": {"parameter_size": "134.52M"}}, (None, None, 0.135)),
        ("anthropic", {"max_input_tokens": 99}, (99,)),
        ("gemini", {"inputTokenLimit": 99}, (99,)),
    ],
)
async def test_a_listing_gives_sizes_and_prices_where_it_has_them(caller, facts, expected):
    caller.scripted.model_facts["test-model"] = facts
    assert await caller.models() == [ModelInfo("test-model", *expected)]


@openai
@pytest.mark.parametrize("field", ["context_length", "context_window", "max_model_len"])
async def test_a_list_may_come_bare(caller, field):
    caller.scripted.pages["/v1/models"] = [{"id": "aya", field: 32768}]
    assert await caller.models() == [ModelInfo("aya", 32768)]


@pytest.mark.parametrize(
    ("kind", "facts", "path", "page", "billions"),
    [
        (
            "ollama",
            {},
            "/api/show",
            {"model_info": {"general.architecture": "qwen", "qwen.context_length": 99}},
            None,
        ),
        (
            "openai",
            {"owned_by": "llamacpp", "meta": {"n_ctx_train": 8192, "n_params": 8_030_000_000}},
            "/props",
            {"default_generation_settings": {"n_ctx": 99}},
            8.03,
        ),
        (
            "openai",
            {"owned_by": "organization_owner"},
            "/api/v0/models",
            {
                "data": [
                    {"id": "test-model", "max_context_length": 8192, "loaded_context_length": 99}
                ]
            },
            None,
        ),
    ],
    ids=["Ollama", "llama.cpp", "LM Studio"],
)
async def test_a_size_that_is_kept_elsewhere_is_asked_for(caller, facts, path, page, billions):
    caller.scripted.model_facts["test-model"] = facts
    assert await caller.models() == [ModelInfo("test-model", None, None, billions)]
    caller.scripted.pages[path] = page
    assert await caller.models() == [ModelInfo("test-model", 99, None, billions)]


@pytest.mark.parametrize(
    ("kind", "first", "second", "more"),
    [
        ("openai", "/v1/models", "?after=a", {"has_more": True}),
        ("anthropic", "/v1/models?limit=1000", "&after_id=a", {"has_more": True, "last_id": "a"}),
        ("gemini", "/v1beta/models?pageSize=1000", "&pageToken=x%2B", {"nextPageToken": "x+"}),
    ],
)
async def test_every_page_is_read_and_none_for_ever(caller, first, second, more):
    def listing(name):
        return {"data": [{"id": name}], "models": [{"name": f"models/{name}"}]}

    caller.scripted.pages = {first: listing("a") | more, first + second: listing("b")}
    assert [model.id for model in await caller.models()] == ["a", "b"]
    caller.scripted.pages[first + second] = listing("a") | more
    assert [model.id for model in await caller.models()] == ["a"]


@pytest.mark.parametrize("kind", ["gemini"])
async def test_geminis_models_that_cannot_chat_are_left_out(caller):
    caller.scripted.models = ["flash", "embedder"]
    caller.scripted.model_facts["embedder"] = {"supportedGenerationMethods": ["embedContent"]}
    assert [model.id for model in await caller.models()] == ["flash"]


async def test_a_server_with_no_models_lists_none(caller):
    caller.scripted.listings.append(Raw('{"data": null, "models": null}', "application/json"))
    assert await caller.models() == []


def test_cached_tokens_cost_their_own_price_or_else_the_prompts():
    usage = Usage(1_000_000, 100_000, cached_tokens=600_000, cache_written_tokens=200_000)
    assert Prices(3, 15, 0.3, 3.75).cost(usage) == pytest.approx(0.6 + 0.18 + 0.75 + 1.5)
    assert Prices(3, 15).cost(usage) == pytest.approx(3 + 1.5)
    assert Prices(3, 15, 0, 0).cost(usage) == pytest.approx(0.6 + 1.5)
