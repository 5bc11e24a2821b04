"""A message as sentences that know where they stand: under which heading, above which list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from narrator.summary.offline.grammar import is_clause, lacks_subject, lower_first
from narrator.text.markdown import Block, BlockKind, blocks
from narrator.text.readable import readable

CODE = "§"  # Stands for inline code and quotations in `cues`
UNBREAKABLE = "\u00a0"
MAX_SENTENCE_CHARS = 900
END_SENTENCES = 150  # Read from each end of a longer message

_SPAN = re.compile(r"``.{1,300}?``|`[^`]{1,300}`|\"[^\"]{1,200}\"|“[^”]{1,200}”")
_PROTECTED = re.compile(
    rf"{_SPAN.pattern}|\([^()]{{1,300}}\)"
    r"|\b(?:e\.g|i\.e|vs|cf|approx|incl|etc(?=\. [a-z(])|[Nn]o(?=\. \d)|Mr|Ms|Dr)\.|\.\.\.(?= [a-z])|^\W*\d+\."
)
_SENTENCE_END = re.compile(r"[.!?][*_]*\s+|[.!?][*_\"”')]+\s+(?![a-z(—–-])|[。！？]")
_BULLET = re.compile(r"(?:[•◦▪‣]|\(?[A-Ea-e1-9]\))\s+|(?=[✅❌⚠✓✔✗✘])")
_NUMBERING = re.compile(r"^(\W{0,4})(?:\d{1,2}[.)]|\(?[A-Ea-e][.)]|\[[ xX]\])(\*\*)?\s+")
_BOLD_LINE = re.compile(r"\W{0,3}\*\*[^*]+\*\*(?: \([^()]*\))?:?")
_SEPARATOR = r"(?::\s+|\s+[—–-]\s+|\s*—\s*)"
_ANNOUNCEMENT = (
    r"(?:one|two|a|an|quick|small|minor|important) [\w' -]{0,40}?"
    r"(?:flag(?:ging)?|not(?:e|ing)|mention(?:ing)?|know(?:ing)?|watch|aware of|caveat|heads-up|catch)(?: \w+){0,3}"
)
_RUN_THIS = re.compile(r"\b(?:(?:re-?)?run|try|use|execute|(?:verified|tested|validated|it) with)(?: this)?:$", re.I)
_COMMAND = re.compile(r"(?:\$ )?(?:env )?(?:[A-Z_]+=\S* )*([a-z][\w.-]*(?: [a-z][\w:-]*(?= |$)){0,2})((?: \S+)*)")
_OPTION_REFERENCE = re.compile(
    r"(?:(?<=\bdo )|(?<=\bup )|(?<=with )|(?<=ment )|(?<=\bor )|(?<=pick )|^)\(([1-5a-e])\)(?= is|[ ?.,]*$|[?.,]| so| or| first| now)"
)
_TICKED = {"[x] ": True, "[ ] ": False}
_COMMITTED_AS = re.compile(r" as `[0-9a-f]{7,40}`( (?:with (?:the )?message:? )?(?=`))?")
_LABELS = (
    re.compile(rf"\W{{0,3}}({_ANNOUNCEMENT}):\**\s+", re.I),
    re.compile(r"\W{0,3}\*\*([^*]{1,90}):\*\*\s+"),
    re.compile(rf"\W{{0,3}}\*\*([^*]{{1,90}})\*\*(?: \([^()]*\))?{_SEPARATOR}"),
    re.compile(rf"(`[^`]+`|\[[^\]]+\]\([^)]*\))(?: \([^()]*\))?{_SEPARATOR}"),
    re.compile(r"(?:[^\w`*]{1,3})?([A-Z][\w;'’/-]*(?: [\w#'’/-]+){0,4}):\s+"),
    re.compile(r"\[(P\d|[A-Za-z]{3,8})\]\s+"),
)


@dataclass(eq=False)
class Sentence:
    markdown: str  # Without the label
    label: str  # "Root cause" in "**Root cause:** the cache is stale."
    kind: BlockKind
    depth: int
    index: int
    line: int  # Shared by the sentences of one paragraph or item
    opens_line: bool
    heading: str  # The cues of the nearest heading above
    heading_line: int
    parent: "Sentence | None" = None  # What introduces its list
    items: list["Sentence"] = field(default_factory=list)  # The first sentence of each item that it introduces
    before_code: bool = False
    is_stressed: bool = False  # Opens in bold
    is_ticked: bool | None = None  # For an item of a checklist

    @cached_property
    def cues(self) -> str:
        return cues_of(self.markdown)

    @cached_property
    def label_cues(self) -> str:
        return cues_of(self.label)

    @cached_property
    def context(self) -> str:
        """The cues of the heading and the lead-in that it falls under."""
        parent = self.parent
        return f"{self.heading} | {parent.label_cues} {parent.cues}" if parent else self.heading

    @cached_property
    def plain(self) -> str:
        """As it is shown, but with unbreakable spaces inside code and quotations, where no cut may fall."""
        text = readable(self.markdown).strip()
        for span in _SPAN.findall(self.markdown):
            if (" " in span or span[1] == "(") and (shown := readable(span)):
                text = text.replace(shown, shown.replace(" ", UNBREAKABLE)).replace(
                    f" ({shown[1:]}", UNBREAKABLE + shown
                )
        return text

    @cached_property
    def spoken(self) -> str:
        """With as much of its label as it needs to stand alone."""
        label = readable(re.sub(r" \([^()]*\)$", "", self.label) if CODE in self.label_cues else self.label).strip(
            " .:"
        )
        if not label or not self.plain or _EMPTY_LABEL.fullmatch(self.label_cues):
            return self.plain
        if (lacks_subject(self.cues) or self.cues.startswith("now ")) and (CODE in self.label_cues or "#" in label):
            return f"{label} {lower_first(self.plain)}"
        if CODE in self.label_cues and is_clause(self.cues) and not re.match(r"\w+ (?:with|to|in|by|for)\b", self.cues):
            return self.plain
        if re.fullmatch(_ANNOUNCEMENT, self.label_cues):
            label = "Note" if re.search(r"\bnot(?:e|ing)\b|mention", self.label_cues) else "Heads-up"
        return f"{label}:{UNBREAKABLE}{lower_first(self.plain)}"

    @property
    def is_question(self) -> bool:
        return self.cues.rstrip(" )'").endswith("?") or bool(_UNMARKED_QUESTION.match(self.cues))

    @property
    def names_choices(self) -> bool:
        return bool(re.search(r" or\b(?! not\b)", self.cues))

    @property
    def is_lead_in(self) -> bool:
        return self.cues.endswith(":")


_UNMARKED_QUESTION = re.compile(r"(?:and |or |so )?(?:do you want|would you like|want me to|should i|shall i) .*[^:]$")
_EMPTY_LABEL = re.compile(
    r"(?:the |my |one |next |final |quick |short |open |key )*"
    r"(?:summary|results?|outcome|answer|status|tl;?dr|notes?|question(?: for you)?|version|bottom line|net|resolution|conclusion"
    r"|after|now|details?|changes?|what changed|in short|update|reason|rationale|p\d|high|medium|low|critical|major|minor|(?:step|phase|fix|change|part|point) [\d.-]+.*)"
)


def cues_of(markdown: str) -> str:
    """The form that rules read: lower case, without markup, and deaf to what is merely quoted."""
    text = _SPAN.sub(lambda span: CODE + "." * (span[0][-2] in ".!?" and span[0][0] != "`"), markdown)
    text = re.sub(r"\[[^\[\]]*\]\([^)]*\)|https?://\S+", CODE, text).replace("’", "'").replace("*", "").lower()
    return text.replace("cannot", "can't").replace("can not", "can't").strip(" _")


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


def read(message: str) -> list[Sentence]:
    found: list[Sentence] = []
    heading, heading_line = "", 0
    parents: dict[int, Sentence] = {}  # The latest sentence at each depth
    for number, line in enumerate(line for block in blocks(message) for line in _lines(block)):
        if line.kind == "code":
            if found:
                _attach(line.text, found[-1])
            continue
        label, text = _labelled(line)
        text = re.sub(r"`([^`]*)`", _briefly, _COMMITTED_AS.sub(lambda match: ": " if match[1] else "", text))
        text = _OPTION_REFERENCE.sub(r"option \1", text)
        parent = parents.get(line.depth - 1)
        for position, markdown in enumerate(split(text)):
            if markdown.count("**") % 2:  # The emphasis spanned several sentences
                markdown = markdown.replace("**", "")
            own_label = "" if position else label
            own_heading = "" if line.kind == "heading" else heading
            sentence = Sentence(
                markdown, own_label, line.kind, line.depth, len(found), number, not position, own_heading, heading_line
            )
            sentence.parent = parent
            sentence.is_stressed = not position and not label and text.startswith("**")
            sentence.is_ticked = None if position else _TICKED.get(line.text[:4].lower())
            if parent and not position and line.kind in ("item", "row"):
                parent.items.append(sentence)
            found.append(sentence)
            parents = {depth: other for depth, other in parents.items() if depth < line.depth} | {line.depth: sentence}
        if line.kind == "heading":
            heading, heading_line = cues_of(line.text), number
    del found[END_SENTENCES:-END_SENTENCES]
    for index, sentence in enumerate(found):
        sentence.index = index
    return found


def _attach(code: str, lead_in: Sentence) -> None:
    """ "Please run:" is finished by the command in the block below it."""
    lines = (line.strip(" \\") for line in code.split("\n", 10))
    first_line = next((line for line in lines if line and not line.startswith(("#", "cd ", "export "))), "")
    if (verb := _RUN_THIS.search(lead_in.markdown)) and (command := _COMMAND.fullmatch(first_line[:300])):
        lead_in.markdown = f"{lead_in.markdown[: verb.end() - 1].removesuffix(' this')} `{command[1]}`."
    else:
        lead_in.before_code = True


def _briefly(span: re.Match[str]) -> str:
    """A long command goes by its first words, as it would in conversation."""
    command = _COMMAND.fullmatch(span[1][:300])
    is_long = command and (command.start(1) or (len(span[1]) > 36 and re.search(r" -|/", command[2])))
    return f"`{command[1]}`" if command and is_long and " " in span[1] else span[0]


def _lines(block: Block) -> Iterator[Block]:
    """Agents put separate statements, headings and whole lists on the lines of one paragraph."""
    if block.kind == "row":
        first, *rest = [cell for cell in block.cells if not cell.strip("#").isdigit()] or [""]
        yield Block("row", f"**{first.replace('**', '')}**: {', '.join(rest)}" if rest else first, block.depth + 1)
        return
    if block.kind in ("code", "heading"):
        yield block
        return
    for position, text in enumerate(_unwrapped(block.text)):
        bullet = _BULLET.match(text)
        if bullet and not (block.kind == "item" and not position):
            yield Block("item", text[bullet.end() :], block.depth + 1)
        elif block.kind == "paragraph" and _BOLD_LINE.fullmatch(text) and not re.search(r"[.?!]\W*$", text):
            yield Block("heading", text, block.depth)
        else:
            yield Block("paragraph" if position and block.kind == "item" else block.kind, text, block.depth)


def _unwrapped(text: str) -> list[str]:
    lines: list[list[str]] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        before = lines[-1][-1] if lines else "."
        runs_on = line[0].islower() or (60 < len(before) < 121 and (line[0].isalnum() or line[0] in "`("))
        if runs_on and before[-1] not in ".!?:*" and not _BULLET.match(line):
            lines[-1].append(line)
        else:
            lines.append([line])
    return [" ".join(parts) for parts in lines]


def _labelled(line: Block) -> tuple[str, str]:
    text = _NUMBERING.sub(lambda match: "" if match[2] else match[1], line.text, count=1)
    for pattern in _LABELS:
        match = pattern.match(text)
        if match and text[match.end() :] and "?" not in match[1]:
            cues = cues_of(match[1])
            is_statement = len(cues.split()) > 2 and is_clause(cues) and not _EMPTY_LABEL.fullmatch(cues)
            is_statement = is_statement and not re.fullmatch(_ANNOUNCEMENT, cues)
            return ("", text) if is_statement else (match[1], text[match.end() :])
    return "", text
