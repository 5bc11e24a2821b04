"""Splits a paragraph into sentences."""

import re

from narrator.summary.offline.cues import SPAN

MAX_SENTENCE_CHARS = 900
END_SENTENCES = 100  # Read from each end of a longer message

_PROTECTED = re.compile(
    rf"{SPAN.pattern}|\([^()]{{1,300}}\)"
    r"|\b(?:e\.g|i\.e|vs|cf|approx|incl|etc(?=\. [a-z(])|[Nn]o(?=\. \d)|Mr|Ms|Dr)\."
    r"|\b(?:[A-Za-z]\.){2}(?= [a-z\d])|\.\.\.(?= [a-z])|^\W{0,4}\d+\."
)
_SENTENCE_END = re.compile(r"(?:\.|(?<! )[!?])[*_]{0,3}\s+|[.!?][*_\"”')]{1,5}\s+(?![a-z(—–-])|[。！？]")


def split(text: str) -> list[str]:
    masked = _PROTECTED.sub(_masked, text)
    ends = [match.end() for match in _SENTENCE_END.finditer(masked)]
    parts = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    found = [part for part in parts if part]
    del found[END_SENTENCES:-END_SENTENCES]
    return [piece for part in found for piece in _bounded(part)]


def _masked(match: re.Match[str]) -> str:
    """A quotation or an aside may end a sentence, but not hold the end of one."""
    ending = match[0][-2:] if re.fullmatch(r"[.!?][\"”]|[.!]\)", match[0][-2:]) else ""
    return "x" * (len(match[0]) - len(ending)) + ending


def _bounded(sentence: str) -> list[str]:
    """Of a sentence without end only the opening is read, and any last clause."""
    if len(sentence) <= MAX_SENTENCE_CHARS:
        return [sentence]
    opening = sentence[:MAX_SENTENCE_CHARS].rpartition(" ")[0]
    closing = re.split(r"[,;:—] ", sentence[-MAX_SENTENCE_CHARS // 3 :])[1:]
    return [opening, *closing[-1:]] if opening else []
