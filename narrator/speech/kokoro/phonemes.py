"""Text to Kokoro's tokens. The model was trained on misaki's spelling of phonemes, which differs from espeak's."""

import re
from collections.abc import Iterator

from narrator.speech.kokoro import espeak

MAX_TOKENS = 509  # A voice has 510 style rows, one for each count of tokens from 0
# A symbol's place is its token; `_` marks the unused ones.
_SYMBOLS = (
    '_;:,.!?__—…"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopqrstuvwxyzɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_'
    "ɨɪʝ______ɯɰŋɳɲɴø_ɸθœ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ"
)
_TOKENS = {symbol: token for token, symbol in enumerate(_SYMBOLS) if symbol != "_"}
_MARKS = ';:,.!?—…"()“” '
_FOREIGN_MARKS = str.maketrans(
    {"。": ". ", "、": ", ", "，": ", ", "！": "! ", "？": "? ", "：": ": ", "；": "; ", "।": ".", "–": "—"}
    | {"«": "“", "»": "”", "「": "“", "」": "”", "（": "(", "）": ")", "¿": "", "¡": ""}
)
# A mark inside a word or number, as in 3.5, is espeak's to read.
_PUNCTUATION = re.compile(r'((?:[;!?—…"()“”]|[:,.](?!\w)|\s)*(?:[;!?—…"()“”]|[:,.](?!\w))\s*)')
_LANGUAGE_SWITCH = re.compile(r"\([a-z^-]+\)")

_TIED = {"a^ɪ": "I", "a^ʊ": "W", "e^ɪ": "A", "ɔ^ɪ": "Y", "o^ʊ": "O", "ə^ʊ": "Q", "d^ʒ": "ʤ", "t^ʃ": "ʧ"}
_ENGLISH = _TIED | {
    "ʔˌn\u0329": "tn", "ʔn\u0329": "tn", "ʔ": "t", "n\u0329": "ᵊn", "l\u0329": "ᵊl", "m\u0329": "ᵊm", "ə^l": "ᵊl",
    "ɚɹ": "əɹ", "ɚ": "əɹ", "ɐ": "ə", "e": "A", "o": "ɔ", "r": "ɹ", "x": "k", "ç": "k", "ɬ": "l", "ʲ": "", "\u0303": "",
}  # fmt: skip
_OTHER = _TIED | {"d^z": "ʣ", "t^s": "ʦ", "s^s": "S", "t^ɕ": "ʨ", "d^ʑ": "ʥ", "g": "ɡ"}
_SPELLINGS = {
    "en-us": _ENGLISH | {"ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ɪ^ə": "iə", "ɾ": "T", "ː": ""},
    "en-gb": _ENGLISH | {"e^ə": "ɛː", "i^ə": "ɪə"},
}
# Without its stress an opening "I" is too faint to hear, and the model slurs some pairs that espeak runs together.
_ENGLISH_WORDS = {
    "I": "ˌI", "Im": "ˌIm", "Iv": "ˌIv", "Il": "ˌIl", "Id": "ˌId", "ə": "ɐ", "ən": "ɐn", "əm": "ɐm", "ðɪ": "ði",
    "Iəm": "ˌI ɐm", "fəɹə": "fɔɹ ɐ", "fəɹən": "fɔɹ ɐn", "ðˌəTɪt": "ðæt ɪt", "ðˌatɪt": "ðat ɪt",
}  # fmt: skip
_ESPEAK_NAMES = {"en-gb": "en", "fr-fr": "fr"}


def _respell(ipa: str, language: str) -> str:
    table = _SPELLINGS.get(language, _OTHER)
    pattern = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    respelled = re.sub(pattern, lambda found: table[found[0]], _LANGUAGE_SWITCH.sub("", ipa))
    return "".join(symbol for symbol in respelled if symbol in _TOKENS and symbol not in _MARKS.strip())


def _pronounce(words: str, language: str) -> str:
    spelling = _respell(espeak.pronounce(words, _ESPEAK_NAMES.get(language, language)), language)
    whole_words = _ENGLISH_WORDS if language in _SPELLINGS else {}
    return " ".join(whole_words.get(word, word) for word in spelling.split())


def phonemize(text: str, language: str) -> str:
    """Phonemes and punctuation, all of them known to the model. Empty if there is nothing to say."""
    parts = _PUNCTUATION.split(" ".join(text.translate(_FOREIGN_MARKS).split()))
    parts[::2] = [_pronounce(words, language) for words in parts[::2]]
    phonemes = " ".join("".join(parts).split())
    return phonemes if phonemes.strip(_MARKS) else ""


def split(phonemes: str, limit: int = MAX_TOKENS) -> Iterator[str]:
    """Pieces that fit the model, cut after a sentence if possible, else a clause, else a word."""
    while phonemes := phonemes.lstrip(";:,.!?—…)” "):
        end = len(phonemes)
        if end > limit:
            head = phonemes[: limit + 1]
            cuts = (max(head.rfind(f"{mark} ") for mark in marks) + 1 for marks in (".!?…", ";:,—"))
            end = next((cut for cut in (*cuts, head.rfind(" ")) if cut > limit // 4), limit)
        if phonemes[:end].strip(_MARKS):
            yield phonemes[:end]
        phonemes = phonemes[end:]


def tokenize(phonemes: str) -> list[int]:
    return [0, *(_TOKENS[symbol] for symbol in phonemes), 0]
