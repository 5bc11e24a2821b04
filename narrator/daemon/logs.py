"""The daemon's log, which holds no message text."""

import logging
import logging.handlers
import traceback
from typing import Any

from narrator import paths

MAX_BYTES = 1024 * 1024


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        # An exception's own message may quote an agent's text or a key.
        return f"{''.join(traceback.format_tb(ei[2]))}{ei[0].__name__}"


def start(also_to_stderr: bool) -> None:
    """Only narrator's own loggers are kept: libraries log requests and their bodies."""
    handlers: list[logging.Handler] = [logging.StreamHandler()] if also_to_stderr else []
    try:
        handlers.append(logging.handlers.RotatingFileHandler(paths.log_file(), "a", MAX_BYTES, 1, "utf-8"))
    except OSError:
        handlers.append(logging.NullHandler())  # A full disk is no reason to stay silent
    logging.raiseExceptions = False
    logger = logging.getLogger("narrator")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    for handler in handlers:
        handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger.addHandler(handler)
