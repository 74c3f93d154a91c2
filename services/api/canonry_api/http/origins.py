"""Letting pages on other sites call the API, with a token of their own."""

from litestar.config.cors import CORSConfig

from canonry_api.http.envelope import CORRELATION_HEADER
from canonry_engine.settings import Settings


def cors(settings: Settings) -> CORSConfig | None:
    if not (origins := settings.other_origins()):
        return None
    return CORSConfig(
        allow_origins=origins,
        # OpenAI's client sends headers of its own, which differ from release to release.
        allow_headers=["*"],
        allow_credentials=False,
        expose_headers=[CORRELATION_HEADER, "Retry-After", "Content-Disposition"],
    )
