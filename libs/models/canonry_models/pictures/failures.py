"""Every way in which a picture service fails, each with what to do about it."""

import re
from typing import cast

from canonry_domain.limits import Limits
from canonry_models import refusals
from canonry_models.calls import Server
from canonry_models.errors import read_error
from canonry_models.failures import Code, ModelFailure, quote
from canonry_models.pictures.calls import Service

_REFUSED = re.compile(rf"{refusals.MODERATED.pattern}|safety system|content violation")
MAY_BE_CHARGED = "It may have been charged for."


class PictureFailure(ModelFailure):
    """The service's own words are kept apart in `said`, since no rating has checked them."""

    def __init__(self, code: Code, detail: str, said: str = "") -> None:
        super().__init__(code, detail)
        self.said = said

    def quoted(self) -> "PictureFailure":
        return PictureFailure(cast(Code, self.code), with_quote(self.detail, self.said))


def with_quote(detail: str, said: str) -> str:
    return f"{detail} It said: {said}" if said else detail


def explain(service: Service, status: int, body: str, usual_address: str) -> PictureFailure:
    error = read_error(status, body, {})
    status, words = error.status, f"{error.codes} {error.message}".lower()
    said = quote(error.message, Server("openai", service.base_url, service.api_key))
    if status == 402 or refusals.NO_CREDIT.search(words):
        detail = "The picture service's account has no credit left. Add some there."
        return PictureFailure("no_credit", detail, said)
    if status == 429:
        detail = "The picture service is refusing more calls. Wait a little."
        return PictureFailure("rate_limited", detail, said)
    if status < 500 and _REFUSED.search(words):
        return refused(said)
    if status in (401, 403):  # These messages tend to repeat a part of the key.
        detail = "The picture service wants another API key. An admin can enter it in Settings."
        return PictureFailure("wrong_key", detail)
    if refusals.NO_MODEL.search(words):
        detail = "The picture service has no such model. An admin can choose another in Settings."
        return PictureFailure("no_such_model", detail, said)
    if status in (404, 405) or 300 <= status < 400:
        return wrong_address(service, usual_address)
    if status in (408, 504, 524):
        detail = f"The picture service ran out of time (status {status}). {MAY_BE_CHARGED}"
        return PictureFailure("model_timeout", detail, said)
    return PictureFailure("model_error", f"The picture service failed (status {status}).", said)


def refused(said: str = "") -> PictureFailure:
    detail = "The picture service's content filter refused this picture. Reword the prompt."
    return PictureFailure("moderated", detail, said)


def wrong_address(service: Service, usual_address: str) -> PictureFailure:
    return PictureFailure(
        "wrong_address",
        f"{service.base_url} does not answer as a picture service of kind {service.kind} does. "
        f"Its address is usually {usual_address}.",
    )


def unreachable(service: Service) -> PictureFailure:
    return PictureFailure(
        "model_unreachable",
        f"The picture service at {service.base_url} cannot be reached, or hung up. "
        "Check that it is running and that the address is right.",
    )


def too_slow(limits: Limits) -> PictureFailure:
    return PictureFailure(
        "model_timeout",
        f"No picture came within the limit in seconds of {limits.name('picture_seconds')}. "
        + MAY_BE_CHARGED,
    )


def too_large(limits: Limits) -> PictureFailure:
    return PictureFailure(
        "picture_too_large",
        f"The picture has more bytes than the limit of {limits.name('picture_bytes')}. "
        "Raise the limit, or choose another model.",
    )


def no_picture(why: str) -> PictureFailure:
    return PictureFailure("not_a_picture", f"The picture service sent no usable picture. {why}")
