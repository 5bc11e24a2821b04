"""Reads a corpus of agents' messages, which is kept outside the project."""

import json
from pathlib import Path


def rows(file: Path) -> list[dict]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def messages(corpus: Path) -> dict[str, dict]:
    return {row["id"]: row for name in ("labelled", "unlabelled") for row in rows(corpus / f"{name}.jsonl")}
