"""Removes secrets from text, in time that grows only with its length."""

import re
from collections.abc import Iterator

from narrator.text import secret_context

REDACTED = "[redacted]"
# Redacted with each end of a long text and then dropped, so that a secret cut in two is never in what is kept.
MARGIN_CHARS = 16_000

# A colour code would join a key to the letter that ends the code.
_CONTROLS = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff]")

# Markdown, or an invisible character, may split a key without hiding it from a reader.
_MARKUP = r"*`~\\\u00ad\u200b-\u200d\u2060"
_BODY = rf"[A-Za-z0-9_{_MARKUP}-]"
_SOLID = rf"[A-Za-z0-9{_MARKUP}]"
_JOIN = rf"[{_MARKUP}]{{0,3}}[_-]"
_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?=[a-zASGP0-9])(?:"
    # Prefixes that no ordinary word has
    rf"(?:sk{_JOIN}(?:ant|proj|or|svcacct|admin|live|test)|[rp]k{_JOIN}(?:live|test)|gh[pousr]|github{_JOIN}pat"
    r"|gl(?:pat|rt|dt|ptt|sa)|xox[a-z]|xapp|whsec|shp(?:at|ss|ca|pa)|do[opr]_v1|sbp|sb_secret|lin_api|sntry[su]|pplx"
    rf"|nvapi|tskey|tvly|lsv2|figd|sq0(?:atp|csp)|GOCSPX|PMAK|AGE-SECRET-KEY|dckr_pat|xkeysib){_JOIN}{_BODY}{{12,}}"
    rf"|(?:AIza|ATATT|pypi-Ag|1//0){_BODY}{{20,}}|A[KS]IA[A-Z0-9{_MARKUP}]{{16,}}"
    rf"|(?:eyJ|SG\.|ya29\.|hv[sb]\.|dp\.(?:pt|st)\.|sk\.eyJ){_BODY}{{14,}}(?:\.{_BODY}+){{0,4}}"
    rf"|\d{{8,10}}:AA{_BODY}{{30,}}"
    # Prefixes that also begin identifiers, as in sk-learn and hf_hub_download
    rf"|sk{_JOIN}(?=[a-z_*`-]{{0,24}}+[A-Z0-9]|[a-z]{{20}}){_BODY}{{16,}}"
    rf"|(?:hf|npm|gsk|xai|r8|re|pul|ntn|secret|key|fw|csk|pcsk|rnd|api|tok){_JOIN}"
    rf"(?=[A-Za-z{_MARKUP}]{{0,29}}+[A-Za-z0-9]?(?:\d|(?<=[A-Za-z0-9]{{30}}))){_SOLID}{{24,}}{_BODY}*"
    r"|(?:dapi|SK)[0-9a-f]{32}"
    rf")(?<![{_MARKUP}])"
)
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{32,}+={0,2}")
_MIN_KEY_CHARS = 16
_LONG_RUN = re.compile(b"x" * _MIN_KEY_CHARS + b"+")
_INK = bytes(ord(" " if chr(code).isspace() else "x") for code in range(256))
_CASE = bytes(
    ord("A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else "-") for c in map(chr, range(256))
)


def redact(text: str) -> str:
    """Without its secrets, colour codes and control characters."""
    text = _CONTROLS.sub("", text)
    pieces: list[str] = []
    kept_from = 0
    for start, end in sorted([*_known_by_shape(text), *secret_context.spans(text)]):
        if start > kept_from or not pieces:
            pieces.append(text[kept_from:start])
        if end > kept_from:
            kept_from = end
    return REDACTED.join([*pieces, text[kept_from:]])


def redacted_ends(text: str, end_chars: int) -> list[str]:
    """The whole of a short text, or the start and the end of a long one, whose middle is never read."""
    reach = end_chars + MARGIN_CHARS
    if len(text) <= 2 * reach:
        return [redact(text)]
    return [redact(text[:reach])[:-MARGIN_CHARS], redact(text[-reach:])[MARGIN_CHARS:]]


def _known_by_shape(text: str) -> Iterator[tuple[int, int]]:
    one_byte_each = text.encode("ascii", "replace")
    # Finding long runs in a translated copy is ten times faster than trying the patterns everywhere.
    for run in _LONG_RUN.finditer(one_byte_each.translate(_INK)):
        start, end = run.span()
        for key in _KEY.finditer(text, start, end):
            yield key.span()
        if end - start >= 32:
            for blob in _BASE64.finditer(text, start, end):
                if _is_random(one_byte_each[blob.start() : blob.end()].translate(_CASE)):
                    yield blob.span()


def _is_random(cases: bytes) -> bool:
    """Names change case once a word and hashes never do; random text does so every few characters."""
    humps = cases.count(b"aA")
    if humps < len(cases) * 0.06 or cases.count(b"A") < len(cases) * 0.22:
        return False
    return humps + 2 * (cases.count(b"a0") + cases.count(b"A0")) >= len(cases) * 0.24
