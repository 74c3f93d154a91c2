"""One log format for our lines and our libraries'. Story text stays out unless it is asked for."""

import logging
import sys
import traceback

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from canonry_engine.settings import Settings


def configure_logs(settings: Settings) -> None:
    steps: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info if settings.verbose_logs else _without_story_text,
    ]
    render: Processor = (
        structlog.processors.JSONRenderer()
        if settings.log_format == "json"
        else structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
    )
    structlog.configure(
        processors=[*steps, render],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(render, foreign_pre_chain=steps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def _without_story_text(_logger: WrappedLogger, _level: str, line: EventDict) -> EventDict:
    """Drop `text`, and an exception's message, which may quote the value that caused it."""
    line.pop("text", None)
    if info := line.pop("exc_info", None):
        error = info[1] if isinstance(info, tuple) else sys.exception() if info is True else info
        frames = traceback.format_tb(error.__traceback__) if error else []
        line["exception"] = "".join([*frames, type(error).__qualname__])
    return line
