"""A message as sentences that know where they stand: under which heading, above which list."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

from narrator.summary.offline import context, references
from narrator.summary.offline.cues import SPAN, cues_of, opening
from narrator.summary.offline.lines import Line, lines
from narrator.summary.offline.prose import END_SENTENCES, split
from narrator.text.markdown import BlockKind
from narrator.text.readable import readable

UNBREAKABLE = "\xa0"
UNSPOKEN = re.compile(r"\]\([^()]*\)|(?<![\w.-])[\w.-]++/")  # Where a link goes, and a file's folders

T = TypeVar("T")

_UNMARKED_QUESTION = opening(r"(?:and |or |so )?(?:do you want|would you like|want me to|should i|shall i) .*[^:]$")
_QUESTION_MARK = re.compile(r"\?(?: ?[(\[][^()\[\]]{1,30}[)\]])?[^\w§)]*$|^\(.*\?\)$")


@dataclass(eq=False, kw_only=True)
class Sentence:
    markdown: str  # Without the label
    kind: BlockKind
    depth: int
    line: int  # Shared by the sentences of one paragraph or item
    index: int = 0
    opens_line: bool = False
    label: str = ""
    heading: "Sentence | None" = None  # The nearest above
    parent: "Sentence | None" = None  # What introduces its list
    items: list["Sentence"] = field(default_factory=list)  # The first sentence of each item that it introduces
    before_code: bool = False
    hands_over: bool = False  # Its command opens with "!", which Claude Code's user types to run one
    is_stressed: bool = False  # Opens in bold
    number: str = ""
    is_ticked: bool | None = None
    answers: dict[object, Any] = field(default_factory=dict, repr=False)  # Kept by `once`

    @cached_property
    def cues(self) -> str:
        return cues_of(self.markdown)

    @cached_property
    def label_cues(self) -> str:
        return cues_of(self.label) if self.label else ""

    @cached_property
    def full_cues(self) -> str:
        return f"{self.label_cues}: {self.cues}" if self.label else self.cues

    @cached_property
    def words(self) -> int:
        return len(self.cues.split())

    @cached_property
    def title(self) -> str:
        """The cues of the lead-in or heading that it stands directly under."""
        parent, heading = self.parent, self.heading
        if parent and (parent.kind == "heading" or parent.is_lead_in or parent.words < 4):
            return parent.full_cues
        return heading.full_cues if heading and (self.line - heading.line <= 2 or self.is_stressed) else ""

    @cached_property
    def section(self) -> str:
        return self.heading.full_cues if self.heading else ""

    @cached_property
    def plain(self) -> str:
        """As it is shown, but with unbreakable spaces inside code and quotations, where no cut may fall."""
        text = readable(self.markdown).strip()
        for span in SPAN.findall(self.markdown):
            if (" " in span or span[1] == "(" or span[-2] in ":;") and (shown := readable(span)):
                whole = f"{' ' * (shown[0] == '(')}{shown}{' ' * (span[-2:] in (':`', ';`'))}"
                whole = whole if whole in text else shown
                text = text.replace(whole, whole.replace(" ", UNBREAKABLE))
        return text

    @cached_property
    def stems(self) -> frozenset[str]:
        return context.stems(f"{self.label} {UNSPOKEN.sub('', self.markdown)}")

    @cached_property
    def is_question(self) -> bool:
        return bool(_QUESTION_MARK.search(self.cues) or _UNMARKED_QUESTION.match(self.cues))

    @property
    def is_prose(self) -> bool:
        return self.kind == "paragraph" and not self.depth

    @property
    def names_choices(self) -> bool:
        return bool(re.search(r" or\b(?! not\b)", self.cues))

    @property
    def is_lead_in(self) -> bool:
        return self.cues.endswith(":")


def once(judge: Callable[[Sentence], T]) -> Callable[[Sentence], T]:
    """Many rules ask the same of a sentence. The answer is kept with it, and so is freed with it."""

    @wraps(judge)
    def remembered(sentence: Sentence) -> T:
        if judge not in sentence.answers:
            sentence.answers[judge] = judge(sentence)
        answer: T = sentence.answers[judge]
        return answer

    return remembered


def read(message: str) -> list[Sentence]:
    found: list[Sentence] = []
    heading = None
    parents: dict[int, Sentence] = {}  # The latest sentence at each depth
    for number, line in enumerate(lines(message)):
        if line.kind == "code":
            if found:
                _attach(line.text, found[-1])
            continue
        if not (on_line := _sentences(line, number)):
            continue
        parent = parents.get(line.depth - 1)
        for sentence in on_line:
            sentence.parent, sentence.heading = parent, None if line.kind == "heading" else heading
        if parent and line.kind in ("item", "row"):
            parent.items.append(on_line[0])
        if line.kind == "heading":
            heading = on_line[0]
        parents = {depth: other for depth, other in parents.items() if depth < line.depth} | {line.depth: on_line[-1]}
        found += on_line
    del found[END_SENTENCES:-END_SENTENCES]
    for index, sentence in enumerate(found):
        sentence.index = index
    return found


def _sentences(line: Line, number: int) -> list[Sentence]:
    # An odd "**" is emphasis that spanned several sentences.
    texts = (text.replace("**", "") if text.count("**") % 2 else text for text in split(references.in_words(line.text)))
    found = [Sentence(markdown=text, kind=line.kind, depth=line.depth, line=number) for text in texts]
    for first in found[:1]:
        first.opens_line, first.label = True, references.in_words(line.label)
        first.number, first.is_ticked = line.number, line.is_ticked
        first.is_stressed = not line.label and line.text.startswith("**")
    return found


def _attach(code: str, lead_in: Sentence) -> None:
    lead_in.hands_over = code.startswith("! ")
    if finished := references.with_code(lead_in.markdown, code):
        lead_in.markdown = finished
    else:
        lead_in.before_code = True
