"""A Markdown document as a flat list of blocks, with their inline markup left in."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it import MarkdownIt

BlockKind = Literal["paragraph", "heading", "item", "row", "quote", "code"]

MAX_COLUMNS = 24

# The parser drops all that follows a block nested deeper than maxNesting, and each list counts twice.
_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
_PARSER.enable("table").disable(["inline", "text_join", "lheading"])
# It pads every row to the table's width, at a cost far beyond the text's length. Without this line, a table is prose.
_WIDE_TABLE_RULE = re.compile(rf"(?m)^[ \t>|]*+(?:[ \t:-]++\|){{{MAX_COLUMNS + 1}}}.*")
BOLD_LINE = re.compile(r"\W{0,3}\*\*[^*]+\*\*(?: \([^()]*\))?:?")


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str
    depth: int = 0  # The lists that enclose it
    cells: tuple[str, ...] = ()  # Of a table's row; the header row is left out


def blocks(document: str) -> list[Block]:
    found: list[Block] = []
    enclosing: list[str] = []
    cells: list[str] = []
    opens_item = False
    next_number, list_end = None, 0  # Of the latest numbered list
    for token in _PARSER.parse(_WIDE_TABLE_RULE.sub("", document)):
        if token.type == "list_item_open" and enclosing == ["ol"]:
            if int(token.info) == next_number:
                found[list_end:] = _indented(found[list_end:])
            next_number = int(token.info) + 1
        elif token.type == "list_item_close" and enclosing == ["ol", "li"]:
            list_end = len(found)
        if token.nesting == 1:
            enclosing.append(token.tag)
            opens_item = opens_item or token.tag == "li"
        elif token.nesting == -1:
            enclosing.pop()
            if token.tag == "tr" and cells:
                found.append(Block("row", " | ".join(cells), cells=tuple(cells)))
                cells = []
        elif token.type in ("fence", "code_block"):
            found.append(Block("code", token.content, enclosing.count("li")))
        elif token.type == "inline" and enclosing[-1] == "td":
            cells.append(token.content)
        elif token.type == "inline" and enclosing[-1] != "th":
            kind: BlockKind = "item" if opens_item else "paragraph"
            kind = "quote" if "blockquote" in enclosing else kind if enclosing[-1] == "p" else "heading"
            found.append(Block(kind, token.content, enclosing.count("li")))
            opens_item = False
    return found


def _indented(between_items: list[Block]) -> list[Block]:
    """Writers forget to indent what goes on under a numbered item. A title there starts a group of its own."""
    prose = [block for block in between_items if block.kind != "code"]
    has_title = any(block.kind == "heading" or BOLD_LINE.fullmatch(block.text) for block in prose)
    if has_title or (prose and between_items[-1].text.endswith(":")):
        return between_items
    return [replace(block, depth=block.depth + 1) for block in between_items]
