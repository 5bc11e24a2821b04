"""Inline Markdown as a summary shows it: plain words, with names and numbers in their own spelling."""

import html
import re

from narrator.text import references
from narrator.text.rewrite import Match, Rewrite, after, before

MAX_PASSES = 8
MAX_CHECK_WORDS = 4  # What has more before a cross is a clause, and no subject for "failed"

_SIGN_NAMES = {
    "*": "star", "**": "double star", "->": "arrow", "=>": "arrow", "?.": "optional chaining", "?": "question mark",
    "!": "exclamation mark", ".": "dot", "..": "dot dot", "...": "ellipsis", ",": "comma", ";": "semicolon",
    ":": "colon", "/": "slash", "//": "double slash", "\\": "backslash", "_": "underscore", "-": "dash",
    "--": "double dash", "#": "hash", "~": "tilde", "|": "pipe", "$": "dollar sign", "@": "at sign", "^": "caret",
    "[]": "empty list", "{}": "empty braces", '""': "empty string", "''": "empty string", "\\n": "newline",
    "\\t": "tab", "\\r\\n": "CRLF", "??": "nullish coalescing",
}  # fmt: skip
_HTML = (
    "a|b|i|u|s|p|em|strong|code|kbd|br|hr|sub|sup|span|div|img|details|summary|del|ins|mark|small|pre|ul|ol|li|h[1-6]"
    "|table|thead|tbody|tr|td|th|blockquote"
)
_GOOD, _BAD = "✅✔✓☑🟢", "❌✗✘✖🔴⛔🚫"
_EMOJI = (
    "[\u2022\u2023\u203c\u2049\u20e3\u2139\u2196-\u21ff\u2300-\u23ff\u2500-\u27bf\u2900-\u297f\u2b00-\u2bff\u3030\u303d"
    "\U0001f000-\U0001faff]"
)
_INVISIBLE = (
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufe00-\ufe0f"
    "\ufeff\ufffd\U000e0000-\U0010ffff]"
)
_SAYS_BAD = re.compile(r"(?i)fail|error|\bnot?\b|n['’]t|cannot|missing|broke|unable|block|denied|wrong|timed out")
_SPOKEN_OF = r"\b(?:(?:[Tt]he|a)(?: red| green)?|[Cc]lick|[Tt]ap) "
_ARROW = r"(?:-{1,2}>|={1,2}>|[→⇒⟶⟹➔➜➡↦])"


def _code(match: Match) -> str:
    code = match[2].strip()
    if code in _SIGN_NAMES:
        return _SIGN_NAMES[code]
    if re.fullmatch(r"[A-Z]:(?:\\[\w.()]+(?:[ -][\w.()]+)*)+", code):  # Its spaces do not end a Windows path
        return code.rpartition("\\")[2]
    code = re.sub(r"(?<=[-/'\"])<([A-Za-z][\w-]*)>(?![\w<])", r"\1", code.removeprefix("* "))  # A placeholder
    code = re.sub(r"(?<![\w>])</?([A-Za-z][\w.-]*)(?: [^<>]*)?/?>|</[A-Za-z][\w.-]*>", r" \1 ", code).strip()
    code = re.sub(r"(?<=\w) ?\*\* ?(?=\d)", "^", code)
    code = re.sub(r"(?<=\w)\*(?=\w)", " × ", code)
    code = re.sub(r"(?<=[\"':=])\*(?=[\"']|$)", "star", code)
    if not after(match).startswith(" file"):  # Which says as much as the star of a glob does
        code = re.sub(r"\*(?=\.[a-z])|(?<=\w[._-])\*(?!\*)", "star", code.replace("**/", ""))
    code = re.sub(r"(?<==)\.\.\.", "something", code)
    code = re.sub(r"(?<=[a-z)]) / (?=[\w(])", " ÷ ", code)
    code = re.sub(r"(?<=[\w)])->(?=\w)", "." if re.match(r"\$|(?:this|self|obj|ptr|ctx)\b", code) else "->", code)
    code = re.sub(r"(?<=\w)\?(?=: ?\w)| \./\.\.\.$", "", code)  # An optional field; all of a Go module
    return re.sub(r" \.$", " dot", code)


def _label(match: Match) -> str:
    is_call = re.search(r"\w$", before(match, 1)) and not re.search(r"[/.#]", match[2])  # handlers[name](event)
    return match[0] if is_call else match[1] or match[2]


def _status(match: Match) -> str:
    """A tick or a cross becomes a word when no word beside it says the same."""
    left, right = re.split(r"[.,;|!] ", before(match, 80))[-1], re.split(r"[.,;|!] ", after(match, 80))[0]
    closes = left.strip() and not re.match(r" ?[^\W_]", right)
    if match[0] in _GOOD:
        is_cell = len(left.split()) == 1 and re.match(" ?[,|]", after(match))
        is_verdict = is_cell or left.rstrip(" *").endswith(":")
        return " OK" if closes and is_verdict else " "
    if _SAYS_BAD.search(left + right):
        return " "
    if closes and len(left.split()) > MAX_CHECK_WORDS:
        return ": failed "
    return " failed " if left.strip() else "Failed: " if right.strip() else "Failed"


_strip_markup = Rewrite(
    (r"\x1b\[[\d;]{0,20}[A-Za-z]", ""),
    (_INVISIBLE, ""),
    (r"\s+", " "),
    (r"(?<!`)(`{1,3}+)(?!`)([^`]{1,500}+)\1", _code),
    (r"\\([_*`\[\]()#<>|~!])", r"\1"),
    (r"&#?\w{2,8};", lambda match: html.unescape(match[0])),
    (r"\[\^\w{1,20}\]|【[^【】]{0,200}】|^\[[ xX]\] |<!--[^<>]{0,500}-->", ""),
    (r"!?\[((?:[^\[\]]|\[[^\[\]]{0,40}\]){0,300}+)\]\(((?:[^()]|\([^()]{0,80}\)){1,2000}+)\)", _label),
    (rf"</?(?:{_HTML})(?: [^<>=]{{1,40}}=[^<>]{{0,500}})? ?/?>", lambda match: " " if "br" in match[0] else ""),
    (r"(?<![\w>])</?([A-Za-z][^\s<>]{0,500}?) ?/?>", r"\1"),
    (r"(?i:(?<=select )|(?<=import )|(?<=count\())\*(?![*\w])", "star"),
    (r"(?<=[\w)]) \* (?=[\w(])|(?<=\d)\*(?=\d)", " × "),
    (r"~~[^~]{1,300}~~ ?|[*`]+|~~", ""),
    (r"(?<!\w)(_{1,3}+)(?![a-z]+__(?!\w)(?<!\b__))([^\W_][^_]{0,300}+)(?<! )\1(?!\w)", r"\2"),
    (r"(?<![\w:]):(?:[a-z][a-z_]{2,30}|\+1):(?![\w:])", ""),
)
_replace_signs = Rewrite(
    (rf"({_SPOKEN_OF})(?:[✕✖✗✘❌]|×(?= (?:button|icon|in|on|at|to|next)\b|[.,]))", r"\1cross"),
    (rf"({_SPOKEN_OF})[✅✔✓☑]", r"\1check mark"),
    (f"[{_GOOD}{_BAD}]", _status),
    (r" ?(?:<-{1,2}>|<=>|[↔⇄⇔]) ?", " to and from "),
    (rf"(?:^|(?<=[.:!?,] )|(?<=\bto )) ?{_ARROW} ?| ?{_ARROW} ?$", ""),
    (rf" ?{_ARROW} ?", " to "),
    (r" ?← ?| <- ", " from "),
    ("↑", " up "),
    ("↓", " down "),
    (rf"(?<! )(?<![.,:;!?]) (?:{_EMOJI}\u200d?){{1,8}} (?=[A-Z][a-z])", ". "),
    (rf"(?<![⌘⌥⇧⌃])(?![⌘⌥⇧⌃]){_EMOJI}\u200d?", " "),
)
_strip_wordless = Rewrite(
    (rf"<?{_ARROW}|[←↔⇄⇔↑↓]| <- ", ", "),
    (rf"[{_GOOD}{_BAD}]|`[^\w`]{{1,4}}`|(?<![\w#.-])(?:{references.UUID}|{references.HASH})\b", " "),
    (r"(://[^\s/]{1,200}+)/[^\s)>]*(?<![.,])", r"\1"),
)
_tidy = Rewrite(
    (r" +", " "),
    (r" ?(?<![\w>\]])\( ?\)| (?=[.,;:!?)]+(?: |$))(?!\?\?)|(?<=\() ", ""),
    (r"^ ?(?:(?:#{1,6}|[-+>:,—–]|[-=_]{3,}) )+|^[-=_ ]+$", ""),
)
_PLAIN = re.compile(r"[A-Za-z]+(?:(?:[,;:.!?]? |['’-])[A-Za-z]+)*+[.!?:]?")
_MAY_HOLD_SIGN = re.compile(r"[^ -~]|[-=]>|<-")


def readable(inline_text: str, english: bool = True) -> str:
    """In another language, what would become an English word is left out."""
    text = inline_text if english else _strip_wordless(inline_text)
    # Taking markup away can bring more to light, as in an escaped link.
    for _ in range(MAX_PASSES):
        if _PLAIN.fullmatch(text):
            break
        cleaned = _strip_markup(text)
        if _MAY_HOLD_SIGN.search(cleaned):
            cleaned = _replace_signs(cleaned)
        cleaned = _tidy(references.shorten(cleaned)).strip()
        if cleaned == text:
            break
        text = cleaned
    return text
