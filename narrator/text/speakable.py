"""Text as the speech engine gets it."""

from collections.abc import Mapping

from narrator.text.readable import readable


def speakable(text: str, lexicon: Mapping[str, str] = {}, language: str = "en") -> str:
    words = readable(text).replace("_", " ").split()
    return " ".join(lexicon.get(word, word[:40]) for word in words) if any(map(str.isalnum, text)) else ""
