"""The part of a message that is read, with its secrets removed."""

import re

from narrator.text.redact import redacted_ends

END_CHARS = 10_000  # Read from each end of a longer message
END_LINES = 200

_FENCE = "```"
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f\ufeff]")


def excerpt(message: str) -> str:
    printable = _UNPRINTABLE.sub("", message.encode(errors="ignore").decode())  # JSON can carry a lone surrogate
    ends = redacted_ends(printable.replace("\r\n", "\n").replace("\r", "\n"), END_CHARS)
    if len(ends) == 1:
        text = ends[0]
        if len(text) <= 2 * END_CHARS and text.count("\n") <= 2 * END_LINES:
            return text
        ends = [text[: len(text) // 2], text[len(text) // 2 :]]
    head, tail = ends
    head = _whole_statements("\n".join(head[:END_CHARS].split("\n")[:END_LINES]), keep_start=True)
    tail = _whole_statements("\n".join(tail[-END_CHARS:].split("\n")[-END_LINES:]), keep_start=False)
    ends_in_code = message.count(_FENCE) % 2
    closing = _FENCE * (head.count(_FENCE) % 2)
    opening = _FENCE * ((tail.count(_FENCE) + ends_in_code) % 2)
    return f"{head}\n{closing}\n\n{opening}\n{tail}"


def _whole_statements(text: str, keep_start: bool) -> str:
    """Without the line, sentence or at least the word that the cut went through."""
    kept = [text.rpartition(mark)[0] if keep_start else text.partition(mark)[2] for mark in ("\n", ". ", " ")]
    return next((part for part in kept if len(part) > len(text) / 2), next(filter(None, kept), ""))
