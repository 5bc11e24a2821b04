"""Inline Markdown as a summary shows it."""

import re


def readable(inline_text: str) -> str:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", inline_text)
    text = re.sub(r"(?<![\w./~-])[\w./~-]*/([\w-]+\.[a-z]{1,4})\b", r"\1", text)
    text = re.sub(r"->|→|=>", " to ", text)
    return " ".join(re.sub(r"[`*\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]", "", text).split())
