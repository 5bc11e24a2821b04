"""Reads a JSON file that someone wrote by hand."""

import json
from pathlib import Path
from typing import Any

from narrator.errors import NarratorError


def read_object(path: Path, max_bytes: int) -> dict[str, Any]:
    try:
        if path.stat().st_size > max_bytes:
            raise NarratorError(f"{path} is over the limit of {max_bytes / 2**20:g} MB")
        table = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise NarratorError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise NarratorError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise NarratorError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise NarratorError(f"{path} must hold a JSON object, in braces")
    return table
