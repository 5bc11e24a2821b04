"""A message as the lines that its writer meant: each one paragraph, title or item, apart from its label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from narrator.summary.offline import grammar
from narrator.summary.offline.cues import ASIDE, cues_of
from narrator.text.markdown import BOLD_LINE, Block, BlockKind, blocks

# "One thing worth flagging", "A quick note"
ANNOUNCEMENT = re.compile(
    r"(?:one|two|a|an|quick|small|minor|important) [\w' -]{0,40}?"
    r"(?:flag(?:ging)?|not(?:e|ing)|mention(?:ing)?|know(?:ing)?|watch|aware of|caveat|heads-up|catch)(?: \w+){0,3}"
)

# Directives, tags, drawn rules and bare links, each on a line of its own.
_FOR_THE_CLIENT = re.compile(r"(?m)^(?:::[\w-]+\{.*|:[\w-]+\{[^{}\n]*\}|</?[a-z_-]+>|.{0,20}─{5}.*|(?:URL|Link): \S+)$")
_SIDEBAR = re.compile(r"(?ms)^`?★ Insight ─.{1,3000}?^`?─{5}[^\n]*")  # Claude Code's explanatory style
_BULLET = re.compile(r"(?:[•◦▪‣]|\(?[A-Ea-e1-9]\))\s+|(?=[✅❌⚠✓✔✗✘])")
_TYPED_COMMAND = re.compile(r"[!$] [a-z]")
_QUOTED_COMMAND = re.compile(r"`[a-z][\w.-]* [^`]+`")
_BOLD_VERDICT = re.compile(r"\W{0,3}\*\*((?:Verdict|Result|Status|Conclusion|Answer|Bottom line): [^*]+)\*\*")
_NUMBERING = re.compile(
    r"(\W{0,4}?)(?:\d{1,2}(?:[.)]| ·)|\d\.\d(?= [A-Z][a-z]+ )|\(?[A-Ea-e][.)]|\[[ xX]\]"
    r"|(?:Part|Step|Phase|Change|Fix|Task|Bug|Issue) #?\d{1,2}(?::| [—–-]))(\*\*)?\s+"
)
_HASH_BEFORE_TITLE = re.compile(
    r"^(\*\*(?!`?\w+`?\*)|)\**`?(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,12}`?\**(?: [—–-])? (?![a-z]+s\b|is\b)"
)
_SEPARATOR = r"(?::\s+|\s+[—–-]\s+|\s*—\s*)"
_LABELS = (
    re.compile(rf"\W{{0,3}}({ANNOUNCEMENT.pattern}):\**\s+", re.I),
    re.compile(r"\W{0,3}\*\*([^*]{1,90}):\*\*\s+"),
    re.compile(rf"\W{{0,3}}\*\*([^*]{{1,90}})\*\*(?: \([^()]*\))?{_SEPARATOR}"),
    re.compile(rf"(`[^`]+`|\[[^\]]+\]\([^)]*\))(?: \([^()]*\))?{_SEPARATOR}"),
    re.compile(r"(?:[^\w`*]{1,3})?([A-Z][\w;'’/-]*(?: [\w#'’/-]+){0,4}):\s+"),
    re.compile(r"\[(P\d|[A-Za-z]{3,8})\]\s+"),
)
_TICKED = {"[x] ": True, "[ ] ": False}


class Line(NamedTuple):
    kind: BlockKind
    depth: int
    text: str
    label: str = ""  # "Root cause" in "**Root cause:** the cache is stale."
    number: str = ""  # By its own text: "2" in "## 2. Caching", and "b" in "**B)** Wait"
    is_ticked: bool | None = None  # For an item of a checklist


def lines(message: str) -> Iterator[Line]:
    for block in blocks(_SIDEBAR.sub("", message)):
        if block.kind == "code" or block.text.startswith(('{"', '[{"', "{\n")):
            yield Line("code", block.depth, block.text)
        else:
            yield from map(_labelled, _statements(block))


def _statements(block: Block) -> Iterator[Block]:
    """Agents put separate statements, headings and whole lists on the lines of one paragraph."""
    if block.kind == "row":
        first, *rest = [cell for cell in block.cells if not cell.strip("#").isdigit()] or [""]
        yield Block("row", f"**{first.replace('**', '')}**: {', '.join(rest)}" if rest else first, block.depth + 1)
        return
    for position, text in enumerate(_unwrapped(_FOR_THE_CLIENT.sub("", block.text))):
        bullet = _BULLET.match(text)
        if _TYPED_COMMAND.match(text):
            yield Block("code", text, block.depth)
        elif block.kind == "paragraph" and _QUOTED_COMMAND.fullmatch(text):
            yield Block("code", text.strip("`"), block.depth)
        elif bullet and block.kind != "heading" and (position or block.kind != "item"):
            yield Block("item", text[bullet.end() :], block.depth + 1)
        elif verdict := _BOLD_VERDICT.fullmatch(text):
            yield Block("paragraph", verdict[1], block.depth)
        elif block.kind == "paragraph" and BOLD_LINE.fullmatch(text) and not text.rstrip("*").endswith((*".?!",)):
            yield Block("heading", text, block.depth)
        else:
            yield Block("paragraph" if position and block.kind == "item" else block.kind, text, block.depth)


def _unwrapped(text: str) -> list[str]:
    found: list[list[str]] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        before = found[-1][-1] if found else "."
        runs_on = line[0].islower() or (60 < len(before) < 121 and (line[0].isalnum() or line[0] in "`("))
        if runs_on and before[-1] not in ".!?:*" and not _BULLET.match(line):
            found[-1].append(line)
        else:
            found.append([line])
    return [" ".join(parts) for parts in found]


def _labelled(block: Block) -> Line:
    text, label = block.text, ""
    if number := _NUMBERING.match(text):
        text = ("" if number[2] else number[1]) + text[number.end() :]
    text, is_commit = _HASH_BEFORE_TITLE.subn(r"\1", text)  # A commit goes by what it does
    match = next(filter(None, (pattern.match(text) for pattern in _LABELS)), None)
    if match and text[match.end() :] and (_is_label(match[1]) or _is_status_of(match[0], text[match.end() :])):
        label, text = match[1], text[match.end() :]
    elif is_commit and not grammar.opens_with_deed(cues_of(text)):
        label = "Commit"
    key = (re.findall(r"\w+", number[0].lower()) or ["x"])[-1] if number else ""
    return Line(block.kind, block.depth, text, label, key, _TICKED.get(block.text[:4].lower()))


def _is_status_of(opening: str, rest: str) -> bool:
    """As in "**Written but not tested:** the new parser", whose subject comes last."""
    names_a_thing = re.match(r"(?:the|an?) ", rest) and not grammar.is_clause(cues_of(rest).split(", ")[0])
    return bool(names_a_thing) and opening.rstrip().endswith(":**")


def _is_label(text: str) -> bool:
    """As against the first clause of a sentence: "**The cache is stale**: it is never cleared."."""
    cues = ASIDE.sub("", cues_of(text))
    if ANNOUNCEMENT.fullmatch(cues) or re.match(r"(?:what|why|how) ", cues):
        return "?" not in cues
    if re.fullmatch(r"(?:\w+ )?(?:issue|problem|bug|cause)s? (?:found|identified|detected)", cues):
        return True
    if cues.startswith("please "):
        return False
    return "?" not in cues and (len(cues.split()) < 3 or grammar.is_title_case(text) or not grammar.is_clause(cues))
