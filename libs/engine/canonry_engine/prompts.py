"""Prompts are Jinja files beside their use cases, with a macro for each piece."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from canonry_domain.text import one_line


class Prompt:
    def __init__(self, template: str) -> None:
        self._template = template

    def render(self, macro: str, **values: Any) -> str:
        return str(getattr(_macros(self._template), macro)(**values)).strip()


@cache
def _macros(template: str) -> object:
    # Prompts are plain text, so nothing is escaped; values are never read as templates.
    environment = Environment(
        loader=PackageLoader("canonry_engine", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["one_line"] = one_line
    return environment.get_template(template).module
