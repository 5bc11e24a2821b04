"""The part of a message that is read, with its secrets removed."""

import re

from narrator.text.redact import redact

END_CHARS = 10_000  # Read from each end of a longer message
END_LINES = 200
# Redacted with each end and then dropped, so that a secret cut in two, and so disguised, is never in what is kept.
MARGIN_CHARS = 16_000

_FENCE = "```"
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f\ufeff]")


def excerpt(message: str) -> str:
    reach = END_CHARS + MARGIN_CHARS
    if len(message) > 2 * reach:
        head = _redacted(message[:reach])[:-MARGIN_CHARS]
        tail = _redacted(message[-reach:])[MARGIN_CHARS:]
    else:
        text = _redacted(message)
        if len(text) <= 2 * END_CHARS and text.count("\n") <= 2 * END_LINES:
            return text
        head, tail = text[: len(text) // 2], text[len(text) // 2 :]
    head = _whole_statements("\n".join(head[:END_CHARS].split("\n")[:END_LINES]), keep_start=True)
    tail = _whole_statements("\n".join(tail[-END_CHARS:].split("\n")[-END_LINES:]), keep_start=False)
    ends_in_code = message.count(_FENCE) % 2
    closing = _FENCE * (head.count(_FENCE) % 2)
    opening = _FENCE * ((tail.count(_FENCE) + ends_in_code) % 2)
    return f"{head}\n{closing}\n\n{opening}\n{tail}"


def _redacted(text: str) -> str:
    text = _UNPRINTABLE.sub("", text.encode(errors="ignore").decode())  # JSON can carry half a surrogate pair
    return re.sub(r"\r\n?", "\n", redact(text))


def _whole_statements(text: str, keep_start: bool) -> str:
    """Without the line, sentence or at least the word that the cut went through."""
    for boundary in ("\n", ". ", " "):
        kept = text.rpartition(boundary)[0] if keep_start else text.partition(boundary)[2]
        if len(kept) > len(text) / 2 or (kept and not keep_start):
            return kept
    return ""
