"""The form of a sentence that rules read, and the means to write rules for it."""

import re
from functools import lru_cache

RECENT_TEXTS = 256  # Remembered by the slowest rules, which are asked about a text several times
CODE = "§"  # Stands for inline code, links and quotations
SPAN = re.compile(r"``.{1,300}?``|`[^`]{1,300}`|\"[^\"]{1,200}\"|“[^”]{1,200}”")
ASIDE = re.compile(r" \((?:[^()]|\([^()]*\))*\)")
DASHED_ASIDE = re.compile(
    r" ?— ?(?:(?!, but )[^—;]){1,200}?(?:(?<= )— |(?<! )—(?=\w))(?!(?:it|they|you|we|the|this|that)\b)(?=[a-z])"
)

_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)|https?://\S+")
_GAVE = re.compile(r"\b(?:returned|got|gave|hit|threw|back with) $")
_ERROR_TEXT = re.compile(r"error|fatal|denied|could not|cannot|fail|refused|not found|timed out|invalid", re.I)
_CONTRACTIONS = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "let's": "let us",
    "n't": " not", "'ve": " have", "'ll": " will", "'re": " are", "'m": " am", "'d": " would", "'s": " is",
}  # fmt: skip
_CONTRACTION = re.compile(
    r"can't|cannot|won't|let's|n't|'(?:ve|ll|re|m|d)\b|'s(?:(?<=\bit's)|(?<=hat's)|(?<=here's)|(?<=thing's))"
)


def cues_of(markdown: str) -> str:
    """Without markup, and deaf to what is merely quoted."""
    text = SPAN.sub(_masked, markdown)
    return spelled_out(_LINK.sub(CODE, text).replace("*", "")).strip(" _")


def _masked(span: re.Match[str]) -> str:
    is_error = _ERROR_TEXT.search(span[0]) and _GAVE.search(span.string[max(span.start() - 12, 0) : span.start()])
    return CODE + " error" * bool(is_error) + "." * (span[0][-2] in ".!?" and span[0][0] != "`")


@lru_cache(RECENT_TEXTS)
def spelled_out(text: str) -> str:
    """In lower case and without contractions, so that a rule needs one spelling."""
    return _CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0]], text.lower().replace("’", "'").replace("\xa0", " "))


def anchor_of(match: re.Match[str] | None) -> str:
    """The last words that a rule matched. No shortening of the sentence may drop them."""
    return " ".join(re.split(f"[{CODE}~()]", match[0].strip(f" {CODE}~()"))[-1].split()[-2:]) if match else ""


def any_of(*patterns: str) -> re.Pattern[str]:
    """Matches any of the patterns, as whole words."""
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?![\w-])")


def opening(*patterns: str) -> re.Pattern[str]:
    """For `match`: any of the patterns as the first words, after any emoji or bracket."""
    return re.compile(rf"[^\w{CODE}]*(?:{'|'.join(patterns)})(?![\w-])")


def weigh(*factors: tuple[float, object]) -> float:
    """The sum of the weights whose condition holds."""
    return sum(weight for weight, holds in factors if holds)
