"""An ordered list of substitutions."""

import re
from collections.abc import Callable

Match = re.Match[str]


class Rewrite:
    def __init__(self, *rules: tuple[str, str | Callable[[Match], str]]) -> None:
        self._rules = [(re.compile(pattern), replacement) for pattern, replacement in rules]

    def __call__(self, text: str) -> str:
        for pattern, replacement in self._rules:
            text = pattern.sub(replacement, text)
        return text


def before(match: Match, chars: int = 40) -> str:
    return match.string[max(0, match.start() - chars) : match.start()]


def after(match: Match, chars: int = 40) -> str:
    return match.string[match.end() : match.end() + chars]
