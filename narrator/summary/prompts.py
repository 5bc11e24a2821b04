"""What a model is told."""

import re
from pathlib import Path

from narrator import paths
from narrator.config import text_file
from narrator.errors import NarratorError

MAX_BYTES = 2**17


def instructions(name: str, language: str, max_words: int) -> str:
    """The user's prompt of that name, or else the shipped one."""
    own = Path(paths.config_dir(), "prompts", f"{name}.md")
    path = own if own.exists() else Path(paths.shipped("prompts"), own.name)
    if not (template := text_file.read(path, MAX_BYTES).strip()):
        raise NarratorError(f"{path} is empty; write a prompt there, or delete it")
    values = {"language": language, "max_words": str(max_words)}
    return re.sub(r"(?ai)\{ ?(language|max_words) ?\}", lambda found: values[found[1].lower()], template)


def as_data(text: str) -> str:
    """Between tags that the text cannot close."""
    return "<message>\n" + re.sub(r"(?i)<(?=\s{0,8}/?\s{0,8}message)", "&lt;", text) + "\n</message>"
