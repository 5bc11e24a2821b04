"""Kokoro's voices and their languages. The command line imports this, so it loads nothing heavy."""

from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from narrator.errors import NarratorError


class Language(NamedTuple):
    code: str
    name: str


CHECKSUMS = {
    name: digest for digest, name in map(str.split, Path(__file__).with_name("SHA256SUMS").read_text().splitlines())
}
VOICES = tuple(Path(name).stem for name in CHECKSUMS if name.startswith("voices/"))
DEFAULT_VOICE = "af_bella"
_LANGUAGES = {
    "a": Language("en-us", "English"),
    "b": Language("en-gb", "English"),
    "e": Language("es", "Spanish"),
    "f": Language("fr-fr", "French"),
    "h": Language("hi", "Hindi"),
    "i": Language("it", "Italian"),
    "j": Language("ja", "Japanese"),
    "p": Language("pt-br", "Portuguese"),
    "z": Language("cmn", "Chinese"),
}


def check(voice: str) -> str:
    """The voice's name, which is the default's if `voice` is empty."""
    if not voice or voice in VOICES:
        return voice or DEFAULT_VOICE
    typed = voice[:40].strip().lower()
    near = [name for name in VOICES if typed == name[3:]] or get_close_matches(typed, VOICES)
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    raise NarratorError(f"Kokoro has no voice {voice[:40]!r}.{hint} `narrator voices` lists them all.")


def language_of(voice: str) -> Language:
    return _LANGUAGES[check(voice)[0]]
