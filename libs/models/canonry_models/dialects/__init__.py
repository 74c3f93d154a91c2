"""One module for each kind of server. A dialect only translates: the client makes the calls."""

from canonry_models.calls import ProviderKind
from canonry_models.dialects import anthropic, gemini, ollama, openai
from canonry_models.dialects.dialect import Dialect

DIALECTS: dict[ProviderKind, Dialect] = {
    "openai": openai,
    "ollama": ollama,
    "anthropic": anthropic,
    "gemini": gemini,
}
