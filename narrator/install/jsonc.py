"""Edits JSON with comments by splicing its text, so that every other byte stays as it was."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Route = tuple[str | int, ...]  # Keys and indexes, from the top down

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\r\n]*|/\*.*?(\*/|\Z)|\A\ufeff', re.DOTALL)
_PUNCTUATION = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Span:
    name: str | int
    start: int  # A member starts at its key
    value_start: int
    end: int


class Document:
    """Edits return a new document. Raises json.JSONDecodeError, which knows the line, for text that does not parse."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._bare = _STRING_OR_COMMENT.sub(_blanked, text)  # Plain JSON, with everything at the same offsets
        self._newline = "\r\n" if "\r\n" in text else "\n"
        if not self._bare.strip():
            separator = self._newline if text.strip("\ufeff") and not text.endswith("\n") else ""
            self.text += f"{separator}{{}}{self._newline}"
            self._bare += self.text[len(text) :]
        self.value: Any = json.loads(self._bare)

    def line_of(self, route: Route) -> int:
        return self.text.count("\n", 0, self._find(route).start) + 1

    def is_vacant(self, route: Route) -> bool:
        """Whether a list or an object holds nothing, not even a comment."""
        span = self._find(route)
        has_comment = self.text[span.start : span.end] != self._bare[span.start : span.end]
        return not has_comment and not self._children(span)

    def add(self, route: Route, value: object, key: str | None = None) -> "Document":
        """Append to the list, or with `key` to the object, at `route`."""
        container = self._find(route)
        siblings = self._children(container)
        closer = container.end - 1
        place = len(self.text[:closer].rstrip())
        label = "" if key is None else f"{json.dumps(key)}: "
        if siblings and "\n" not in self.text[siblings[-1].end : closer]:
            addition = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            outer = self._margin(container.start)
            margin = (self._margin(siblings[-1].start) if siblings else "") or outer + self._indent
            addition = f"{self._newline}{margin}{label}{self._laid_out(value, margin)}"
            if not siblings and "\n" not in self.text[place:closer]:
                addition += self._newline + outer
        text = self.text[:place] + addition + self.text[place:]
        return Document(f"{text[: siblings[-1].end]},{text[siblings[-1].end :]}" if siblings else text)

    def replace(self, route: Route, value: object) -> "Document":
        span = self._find(route)
        laid_out = self._laid_out(value, self._margin(span.start))
        return Document(self.text[: span.value_start] + laid_out + self.text[span.end :])

    def remove(self, route: Route) -> "Document":
        siblings, span = self._children(self._find(route[:-1])), self._find(route)
        before, after = self.text[: span.start], self.text[span.end :]
        if span != siblings[-1]:
            comma = self._bare.index(",", span.end) - span.end
            after = after[:comma] + after[comma + 1 :]
        elif len(siblings) > 1:
            comma = self._bare.rindex(",", 0, span.start)
            before = before[:comma] + before[comma + 1 :]
        # A line break may be what ends a comment, so it goes only if another follows.
        ends_its_line = after.lstrip(" \t").startswith(("\r", "\n"))
        return Document(before.rstrip(None if ends_its_line else " \t") + after)

    def _find(self, route: Route) -> _Span:
        start = len(self._bare) - len(self._bare.lstrip())
        span = _Span("", start, start, len(self._bare.rstrip()))
        for name in route:
            span = {child.name: child for child in self._children(span)}[name]  # Of duplicate keys the last counts
        return span

    def _children(self, container: _Span) -> list[_Span]:
        children: list[_Span] = []
        start = self._skip(container.value_start + 1)
        while start < container.end - 1:
            name, value_start = len(children), start
            if self._bare[container.value_start] == "{":
                name, key_end = _DECODER.raw_decode(self._bare, start)
                value_start = self._skip(key_end)
            end = _DECODER.raw_decode(self._bare, value_start)[1]
            children.append(_Span(name, start, value_start, end))
            start = self._skip(end)
        return children

    def _skip(self, position: int) -> int:
        gap = _PUNCTUATION.match(self._bare, position)
        return gap.end() if gap else position

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    @cached_property
    def _indent(self) -> str:
        first = re.search(r'^([ \t]+)"', self.text, re.MULTILINE)
        return first[1] if first else "  "

    def _laid_out(self, value: object, margin: str) -> str:
        return json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", self._newline + margin)


def _blanked(match: re.Match[str]) -> str:
    is_unclosed_comment = match[2] == ""  # Left for the parser to report
    return match[0] if match[1] or is_unclosed_comment else re.sub(r"[^\n]", " ", match[0])
