"""Reads a small file that a user or another tool has saved."""

import json
from pathlib import Path
from typing import Any

from narrator.errors import NarratorError


def read(path: Path, max_bytes: int) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except OSError as error:
        raise NarratorError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise NarratorError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > max_bytes:
        raise NarratorError(f"{path} is over the limit of {max_bytes / 2**20:g} MB")
    return text


def read_json(path: Path, max_bytes: int) -> dict[str, Any]:
    try:
        table = json.loads(read(path, max_bytes))
    except (ValueError, RecursionError) as error:
        raise NarratorError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise NarratorError(f"{path} must hold a JSON object, in braces")
    return table
