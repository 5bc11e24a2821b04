"""What a model is told."""

import re
from pathlib import Path

from narrator import paths
from narrator.errors import NarratorError


def instructions(name: str, language: str, max_words: int) -> str:
    """The user's prompt of that name, or else the shipped one."""
    own = Path(paths.config_dir(), "prompts", f"{name}.md")
    path = own if own.exists() else Path(paths.shipped("prompts"), own.name)
    try:
        template = path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise NarratorError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise NarratorError(f"{path} is not UTF-8; save it as UTF-8") from None
    if not template:
        raise NarratorError(f"{path} is empty; write a prompt there, or delete it")
    return template.replace("{language}", language).replace("{max_words}", str(max_words))


def as_data(text: str) -> str:
    """Between tags that the text cannot close."""
    return "<message>\n" + re.sub(r"(?i)<(?=\s{0,8}/?\s{0,8}message)", "&lt;", text) + "\n</message>"
