"""The language that a voice or `speech.language` stands for."""

import re

from narrator.speech.kokoro.voices import Language

ENGLISH = Language("en-us", "English")
# By espeak-ng's codes. The first of a language is the one that its name means.
_NAMES = {
    "en-us": "English", "en-gb": "English", "cmn": "Chinese", "nl": "Dutch", "fr-fr": "French", "de": "German",
    "hi": "Hindi", "it": "Italian", "ja": "Japanese", "ko": "Korean", "pl": "Polish", "pt-br": "Portuguese",
    "ru": "Russian", "es": "Spanish", "sv": "Swedish", "tr": "Turkish", "uk": "Ukrainian",
}  # fmt: skip


def find(spelling: str) -> Language | None:
    """Takes `de`, `pt_BR`, `fr+f3` or `German`."""
    plain = spelling.strip().lower().replace("_", "-")
    stem = re.split(r"[-+ ]", plain)[0].replace("zh", "cmn")
    codes = [code for code, name in _NAMES.items() if stem in (code.partition("-")[0], name.lower())]
    return Language(plain if plain in codes else codes[0], _NAMES[codes[0]]) if codes else None
