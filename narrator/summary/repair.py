"""Makes plain prose of a model's reply."""

import json
import re

from narrator.text.markdown import blocks
from narrator.text.readable import readable
from narrator.text.redact import redact

MAX_REPLY_CHARS = 20_000

_THINKING = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*")
_WRAPPING = re.compile(r"(?i)</?(?:message|briefing|summary|digest)>|\A```\w*\n(?=[^`]*```\Z)|(?<![\s\S]{3}`)```\Z")
_NAME = r"(?:summary|briefing|digest|version|update|recap)"
_PREAMBLE = re.compile(
    rf"(?i)\A(?:(?:sure|certainly|of course|okay|ok|absolutely)[,.!]\s+)?"
    rf"(?:here(?:['’]s| is)\b[^.:]{{0,60}}{_NAME}[^.:]{{0,60}}[:.]"
    rf"|(?:spoken |short )?{_NAME}[:.]|in summary,|tl;dr:)?\s*"
)
_POSTSCRIPT = re.compile(
    rf"(?i)\s*(?:[(\[](?:word count: )?\d+(?: words)?[)\]]\.?|word count: \d+\.?|(?:i )?hope this helps[.!]?"
    rf"|let me know if [^.]{{0,60}}(?:{_NAME}|shorter|anything|questions|help)[^.]{{0,40}}[.!]?"
    r"|(?<=[.!] )(?:any questions|(?:is there |need )?anything else[^.?]{0,30})\?)\Z"
)
_QUOTED = re.compile(r"[\"“]([^\"“”]*)[\"”]\.?")
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?।])\s+|(?<=[。！？])")
ENDINGS = ".!?。！？।"


def plain(reply: str) -> str:
    text = _WRAPPING.sub("", _THINKING.sub("", reply[:MAX_REPLY_CHARS]).strip()).strip()
    prose = (block for block in blocks(redact(_from_json(text))) if block.kind not in ("code", "heading"))
    lines = [line for block in prose if (line := readable(block.text))]
    text = " ".join([*(line if line[-1] in ENDINGS + ':"”' else f"{line}." for line in lines[:-1]), *lines[-1:]])
    text = _POSTSCRIPT.sub("", _PREAMBLE.sub("", text))
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1]
    return text[:1].upper() + text[1:] if re.match(r"(?:the|i|all|we)\b", text) else text


def _from_json(text: str) -> str:
    try:
        fields = json.loads(text) if text.startswith("{") else {}
    except (ValueError, RecursionError):
        return ""
    return str(fields.get("summary") or fields.get("briefing") or "") if fields else text


def sentences(prose: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(prose) if sentence]
