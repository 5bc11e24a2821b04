"""Any Markdown, or a summary, as the words that a speech engine gets."""

import functools
import re
import unicodedata
from collections import ChainMap
from collections.abc import Mapping

from narrator.text.heteronyms import say_heteronyms
from narrator.text.lexicon import shipped_lexicon
from narrator.text.quantities import say_quantities
from narrator.text.readable import readable
from narrator.text.rewrite import Match, Rewrite
from narrator.text.symbols import say_shorthand, say_symbols
from narrator.text.words import say_words

MAX_WORD_CHARS = 40  # What is said of one word
MAX_NAME_CHARS = 120  # What is read of one unbroken name, before it is split into words

_HAS_BLOCKS = re.compile(r"[\n\r]|^\s*(?:```|~~~|\d+[.)] )")
_DIGIT = re.compile(r"\d")
# Words from a lexicon wait out the rules as private-use characters, which `readable` has removed from the text.
_FIRST_STAND_IN = 0xF0000
_STAND_IN = re.compile("[\U000f0000-\U0010fffd]")
_DOT_BEFORE_STAND_IN = re.compile(rf"\.(?={_STAND_IN.pattern})")
_LONG_NAME = re.compile(rf"(?<![!-~])([!-~]{{{MAX_NAME_CHARS}}})[!-~]+")
_FOREIGN_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]+|[^\D0-9]+")
_PUNCTUATION = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‑": "-", "‐": "-", "。": ". ", "，": ", "})

_keep_speech = Rewrite(
    (r"[^\w\s.,;:!?'()-]|_|(?<!\w)['-]+|['-]+(?!\w)|-(?=\d)|(?<=\d)-|(?<=\b[A-Z])-|-(?=[A-Z]\b)", " "),
    (rf"(\w{{{MAX_WORD_CHARS}}})\w+", r"\1"),
    (r"\s+", " "),
    (r" ?\( ?| ?\) ?(?=\w)", ", "),
    (r" ?\)", ""),
    (r" (?=[.,;:!?])", ""),
    (r"[.,;:!?]{2,}", lambda m: next(mark for mark in "?!.:;," if mark in m[0])),
    (r"^[ .,;:!?]+|[ ,;]+$", ""),
)
_keep_foreign_speech = Rewrite(
    (r"(?<=[a-z])(?=[A-Z][a-z])|[_/\\|#<>{}\[\]~^]", " "),
    (rf"([A-Za-z0-9]{{{MAX_WORD_CHARS}}})[A-Za-z0-9]+", r"\1"),
    (r"(?<!\w)--?(?=[a-z])|\(\)", ""),
    (r"\s+", " "),
)


def speakable(text: str, lexicon: Mapping[str, str] = {}, language: str = "en") -> str:
    """Empty when nothing can be said. `lexicon` holds the user's words, which outrank every rule."""
    english = language.lower().startswith("en")
    text = _LONG_NAME.sub(r"\1", _prose(unicodedata.normalize("NFC", text), english))
    phrases = _Phrases.of(tuple(lexicon.items()), english)
    if english:
        text = say_shorthand(_DOT_BEFORE_STAND_IN.sub(" dot ", phrases.hide(text.translate(_PUNCTUATION))))
        text = say_symbols(say_quantities(text) if _DIGIT.search(text) else text)
        text = say_heteronyms(say_words(_latin(text), phrases.words))
        text = _keep_speech(_latin(phrases.say(text)))
    else:
        text = _keep_foreign_speech(phrases.say(phrases.hide(text))).strip()
    return text if any(map(str.isalnum, text)) else ""


def _prose(text: str, english: bool) -> str:
    if not _HAS_BLOCKS.search(text):
        return readable(text, english)
    from narrator.text.markdown import blocks  # The parser takes longer to import than all the rest

    spoken = (block for block in blocks(text) if block.kind != "code")
    lines = [line for block in spoken if (line := readable(", ".join(block.cells) or block.text, english))]
    return " ".join(line if line[-1] in ".!?:;,。！？：" else f"{line}." for line in lines)


def _latin(text: str) -> str:
    """espeak would say "Chinese letter" for each character that an English voice lacks."""
    if text.isascii():
        return text
    return _FOREIGN_SCRIPT.sub(" ", unicodedata.normalize("NFKC", text))


class _Phrases:
    """The lexicon entries that are matched before any rule: the user's, and shipped ones such as C++ and k8s."""

    def __init__(self, user: dict[str, str], shipped: dict[str, str]) -> None:
        self.words = ChainMap(user, shipped) if user else shipped
        entries = {**{written: said for written, said in shipped.items() if not written.isalpha()}, **user}
        self._said = list(entries.values())
        self._index = {written: index for index, written in enumerate(entries)}
        choices = (
            f"(?ai:{re.escape(written)})" if written == written.lower() else re.escape(written)
            for written in sorted(entries, key=len, reverse=True)
            if written
        )
        self._pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(choices) or '(?!)'})(?![A-Za-z0-9])")

    @staticmethod
    @functools.lru_cache(maxsize=4)
    def of(user: tuple[tuple[str, str], ...], english: bool) -> "_Phrases":
        if not english:
            return _Phrases(dict(user), {})
        # A sound in another script is meant for another voice, and here would only silence the word.
        return _Phrases(
            {written: said for written, said in user if _latin(said).strip() or not said}, shipped_lexicon()
        )

    def hide(self, text: str) -> str:
        def stand_in(match: Match) -> str:
            written = match[0] if match[0] in self._index else match[0].lower()
            return chr(_FIRST_STAND_IN + self._index[written])

        return self._pattern.sub(stand_in, text)

    def say(self, text: str) -> str:
        said = _STAND_IN.sub(lambda match: f" {self._said[ord(match[0]) - _FIRST_STAND_IN]} ", text)
        return said.replace(" 's", "'s")
