"""What commands share: options, tables, JSON and durations."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from narrator.errors import NarratorError

_verbose = False


def _remember_verbose(wanted: bool) -> bool:
    global _verbose
    _verbose = _verbose or wanted
    return wanted


Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Verbose = Annotated[
    bool, typer.Option("--verbose", "-v", callback=_remember_verbose, help="Show the route, phrase and file chosen.")
]


def is_verbose() -> bool:
    return _verbose


def print_json(value: object) -> None:
    import msgspec

    print(msgspec.json.encode(value).decode(), flush=True)


def note(text: str) -> None:
    print(text, file=sys.stderr)


def printable(text: str) -> str:
    """An agent's words must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip())


def seconds_in(duration: str) -> float:
    """`90s`, `30m`, `1h30m` or `2d`. A bare number is minutes."""
    text = duration.strip().lower()
    part = r"(\d+(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*"
    text += "m" if text.isdecimal() else ""
    if len(text) < 40 and re.fullmatch(f"(?:{part})+", text):
        units = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
        if seconds := sum(float(count) * units[unit[0]] for count, unit in re.findall(part, text)):
            return min(seconds, 3650 * 86_400)
    raise NarratorError(f"{duration!r} is not a length of time; write it as 90s, 30m or 1h30m")
