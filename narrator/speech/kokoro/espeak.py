"""The espeak-ng library, for its pronunciations alone."""

import contextlib
import ctypes
import functools
import os
import threading
import zlib

import espeakng_loader

from narrator import paths
from narrator.errors import NarratorError

TIE = "^"  # Joins the letters of one phoneme
_NO_AUDIO = 2
_RETURN_ERRORS = 0x8000  # Otherwise espeak ends the process
_UTF8 = 1
_TIED_IPA = 0x02 | 0x80 | ord(TIE) << 8
_MAX_PATH_BYTES = 120  # espeak has 160 bytes for the folder, and little more for the files inside it
_lock = threading.Lock()  # espeak's state is global, and concurrent calls mix up their words


def _short_path(folder: str) -> bytes:
    """A path to `folder` that espeak can hold."""
    if len(path := os.fsencode(folder)) <= _MAX_PATH_BYTES:
        return path
    link = paths.runtime_file(f"espeak-{zlib.crc32(path):08x}")
    with contextlib.suppress(FileExistsError):
        os.symlink(folder, link)
    return os.fsencode(link)


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(espeakng_loader.get_library_path())
        data = _short_path(espeakng_loader.get_data_path())
    except (OSError, RuntimeError) as error:
        raise NarratorError(f"espeak could not be loaded ({error}). Reinstall espeakng-loader.") from None
    library.espeak_Initialize(_NO_AUDIO, 0, data, _RETURN_ERRORS)
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library


@functools.lru_cache(maxsize=1)
def _select(language: str) -> None:
    if _library().espeak_SetVoiceByName(language.encode()):
        raise NarratorError(f"espeak has no data for {language}. Reinstall espeakng-loader.")


def pronounce(text: str, language: str) -> str:
    """IPA, without the text's punctuation."""
    with _lock:
        _select(language)
        rest = ctypes.c_char_p(encoded := text.replace("\0", " ").encode(errors="ignore"))
        clauses = []
        while encoded and rest.value:
            clauses.append(_library().espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _TIED_IPA) or b"")
    return b" ".join(clauses).decode(errors="ignore")
