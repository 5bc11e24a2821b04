"""A route's regular expression, which can stall neither when it is compiled nor when it is matched."""

import regex

from narrator.errors import NarratorError

MAX_PATTERN_CHARS = 2000
MAX_UNROLLED_ITEMS = 20_000
MAX_TEXT_CHARS = 8000
MATCH_LIMIT_S = 0.05
MAX_OVERRUNS = 3
_TOKEN = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(\d[\d\s]*)[,\d\s]*\}|.", regex.DOTALL)


class Pattern:
    def __init__(self, source: str, case_sensitive: bool) -> None:
        if len(source) > MAX_PATTERN_CHARS or _unrolled_size(source) > MAX_UNROLLED_ITEMS:
            raise NarratorError("is too long, or repeats too much")
        try:
            self._compiled = regex.compile(source, 0 if case_sensitive else regex.IGNORECASE)
        except Exception as error:  # The parser also lets ValueError, KeyError and RecursionError out
            raise NarratorError(f"does not compile: {error}") from None
        self._overruns = 0

    def search(self, text: str) -> str | None:
        """What matched. Looks at the start and end of a long text. Raises NarratorError when the time runs out."""
        if not text or self._overruns >= MAX_OVERRUNS:
            return None
        if len(text) > MAX_TEXT_CHARS:
            text = f"{text[: MAX_TEXT_CHARS // 2]}\n{text[-MAX_TEXT_CHARS // 2 :]}"
        try:
            found = self._compiled.search(text, timeout=MATCH_LIMIT_S)
        except (TimeoutError, MemoryError):
            self._overruns += 1
            raise NarratorError(f"was cut off after {MATCH_LIMIT_S * 1000:g} ms; simplify it") from None
        return found[0] if found else None


def _unrolled_size(source: str) -> int:
    """`regex` writes counted repeats out in full as it compiles, with no time limit, and nested ones multiply."""
    groups = [0]
    last_item = 1
    for token in _TOKEN.finditer(source):
        if token[0] == "(":
            groups.append(0)
        elif token[0] == ")" and len(groups) > 1:
            last_item = groups.pop()
            groups[-1] += last_item
        elif token[0] == "+" or token[1]:
            copies = int("".join(token[1].split())) if token[1] else 1
            groups[-1] += last_item * copies
            last_item *= copies + 1
        elif not token[0].isspace():
            last_item = 1
            groups[-1] += 1
    return sum(groups)
