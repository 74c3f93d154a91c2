"""One contract for every kind of picture service."""

from base64 import b64encode
from contextlib import aclosing
from typing import get_args

import pytest

from canonry_domain.limits import MB, Limits
from canonry_models.client import ModelClient
from canonry_models.failures import ModelFailure
from canonry_models.pictures import client
from canonry_models.pictures.calls import PictureModel, PictureRequest, Service, ServiceKind
from tests.support.model_server import Hold
from tests.support.picture_server import MODEL, PICTURE, PREFIXES, PictureServer, Raw

KEY = "user:a-secret-key"
every_kind = pytest.mark.parametrize("kind", get_args(ServiceKind))


def service(server, kind):
    return Service(kind, server.url + PREFIXES[kind], KEY, kind in ("venice", "openai"))


async def ignored(_):
    pass


async def drawn(server, kind, *, limits=None, report=ignored, **more):
    request = PictureRequest(model=MODEL, prompt="A héron.", shape="wide", **more)
    async with aclosing(ModelClient(limits or Limits())) as models:
        return await models.pictures.draw(service(server, kind), request, report)


async def failure_of(server, kind, step, **more):
    server.script.append(step)
    before = len(server.asked)
    with pytest.raises(ModelFailure) as raised:
        await drawn(server, kind, **more)
    assert len(server.asked) == before + 1
    assert KEY not in raised.value.quoted().detail
    return raised.value


@every_kind
async def test_a_service_lists_its_models_and_draws(easel, kind):
    async with aclosing(ModelClient(Limits())) as models:
        (listed,) = await models.pictures.list_models(service(easel, kind))
        with pytest.raises(ModelFailure, match="does not answer as a picture service"):
            await models.pictures.list_models(Service(kind, f"{easel.url}/elsewhere"))
    facts = {"openrouter": (4,), "venice": (0, 0.01, 1500), "openai": (16,), "automatic1111": ()}
    assert listed == PictureModel(MODEL, *facts[kind])

    references = (b"one\r\n\xff", b"two")[: listed.references]
    answer, (asked,) = await drawn(easel, kind, references=references), easel.asked
    assert (answer.picture, answer.cost) == (PICTURE, 0.04 if kind == "openrouter" else None)
    assert (asked.fields["prompt"], asked.references) == ("A héron.", list(references))
    if kind == "automatic1111":
        assert asked.fields["override_settings"] == {"sd_model_checkpoint": MODEL}
        assert asked.authorization == f"Basic {b64encode(KEY.encode()).decode()}"
    else:
        assert (asked.fields["model"], asked.authorization) == (MODEL, f"Bearer {KEY}")


@every_kind
async def test_each_failure_has_its_cause_and_is_asked_once(easel, kind):
    small = {"limits": Limits(picture_bytes=100)}
    for code, step, more in [
        ("moderated", Raw(400, {"error": {"code": "moderation_blocked", "message": "No"}}), {}),
        ("moderated", Raw(200, {"error": {"code": 403, "message": "It was flagged"}}), {}),
        ("wrong_key", Raw(401, {"error": f"{KEY} is wrong"}), {}),
        ("no_credit", Raw(402, {"error": "Insufficient USD"}), {}),
        ("rate_limited", Raw(429, {"error": "Slow down"}, {"Retry-After": 0}), {}),
        ("model_error", Raw(500, {"error": f"It broke for {KEY}"}), {}),
        ("wrong_address", Raw(307, b"", {"Location": f"{easel.url}/files/made.png"}), {}),
        ("not_a_picture", Raw(200, b"<html>"), {}),
        ("not_a_picture", Raw(200, {"images": ["!"], "data": [{"b64_json": "!"}]}), {}),
        ("picture_too_large", PICTURE, small),
        ("picture_too_large", Raw(200, bytes(2 * MB)), small),
    ]:
        assert (await failure_of(easel, kind, step, **more)).code == code
    assert easel.fetched == []


@pytest.mark.parametrize(
    ("kind", "name", "on", "off"),
    [("venice", "safe_mode", True, False), ("openai", "moderation", "auto", "low")],
)
async def test_safe_mode_is_sent(easel, kind, name, on, off):
    for safe in True, False:
        await drawn(easel, kind, safe=safe)
    assert [each.fields[name] for each in easel.asked] == [on, off]


async def test_a_picture_that_venice_blurred_is_a_refusal(easel):
    blurred = Raw(200, {"images": [b64encode(PICTURE).decode()]}, {"x-venice-is-blurred": "true"})
    assert (await failure_of(easel, "venice", blurred)).code == "moderated"


async def test_a_link_is_followed_only_on_the_services_own_host(easel):
    easel.script.append(Raw(200, {"data": [{"url": f"{easel.url}/files/made.png"}]}))
    assert (await drawn(easel, "openai")).picture == PICTURE
    with PictureServer() as other:
        elsewhere = Raw(200, {"data": [{"url": f"{other.url}/files/made.png"}]})
        assert "another host" in (await failure_of(easel, "openai", elsewhere)).detail
        assert other.fetched == []


async def test_a_local_server_tells_its_progress(easel, monkeypatch):
    monkeypatch.setattr(client, "PROGRESS_SECONDS", 0.01)
    easel.script.append(hold := Hold())
    told = []

    async def report(share):
        told.append(share)
        hold.release()

    assert (await drawn(easel, "automatic1111", report=report)).picture == PICTURE
    assert told[0] == 0.4
