"""How many developer sentences are said right: `python -m benchmarks.pronunciation [FILE] [--whisper]`.

A line of FILE is `SENTENCE => SOUND & SOUND | OTHER SOUND`. Each part between the ampersands must be heard in one of
its forms, which are plain words or /phonemes/. No sign's name may be heard unless a form has it.
"""

import argparse
import os
import re
from pathlib import Path

import regex

from narrator.speech.kokoro.phonemes import phonemize
from narrator.text.speakable import speakable

SENTENCES = Path(__file__).with_suffix(".txt")
VOICE = "af_heart"
SIGN_NAMES = ("underscore", "backtick", "asterisk", "slash", "hyphen", "tilde", "arrow", "hash", "H T T P S")
WHISPER_TOLERANCE = 0.2  # Of a form's phonemes: Whisper writes "get" for git and "publish" for published
_LETTER_A = re.compile(r"\bA(?= [A-Z]\b)|(?<=\b[A-Z] )A\b")  # espeak would take it for the article
# Stress, and the vowels and flaps that change with it, depend on a word's neighbours.
_LOOSE = str.maketrans("ᵊᵻɪʌTdz", "əəəətts", "ˈˌ ,.;:!?")


def sounds(text):
    phonemes = text.strip("/") if re.fullmatch("/.*/", text) else phonemize(text, "en-us")
    return re.sub(r"(.)\1", r"\1", re.sub(r"\bt[əʊ]\b", "tu", phonemes).translate(_LOOSE))


def faults(expected, *readings, tolerance=0.0):
    """What is missing from every reading, and the signs' names in the first."""
    heard = [sounds(reading) for reading in readings]

    def is_heard(form):
        wanted = sounds(_LETTER_A.sub("eigh", form))
        pattern = f"(?:{regex.escape(wanted)}){{e<={int(len(wanted) * tolerance)}}}"
        return any(regex.search(pattern, each) for each in heard)

    parts = [part.split(" | ") for part in expected.split(" & ")]
    missing = [forms[0] for forms in parts if not any(map(is_heard, forms))]
    return missing + [f"no {name}" for name in SIGN_NAMES if sounds(name) in heard[0] and name not in expected]


def readings_of(transcript):
    """Whisper writes what it knows in the usual spelling, such as nginx or main.go, which has to be said again."""
    return transcript, speakable(transcript), speakable(transcript.upper())


def cases(path):
    lines = (line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("# "))
    return [tuple(line.rsplit(" => ", 1)) for line in lines]


def listener():
    """A function from words to what Whisper hears when Kokoro says them."""
    import numpy as np

    from narrator.config.sound import SpeechSettings
    from narrator.speech import engines
    from tests.support import machine, whisper

    os.environ["NARRATOR_MODELS"] = str(machine.MODELS)
    engine = engines.load(SpeechSettings())
    return lambda words: whisper.transcribe(np.concatenate(list(engine.stream(words, VOICE, 1.0))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=SENTENCES)
    parser.add_argument("--whisper", action="store_true", help="Also speak each sentence and transcribe it.")
    options = parser.parse_args()
    listen = listener() if options.whisper else None
    sentences = cases(options.file)
    in_phonemes = heard_exactly = heard_closely = 0
    for sentence, expected in sentences:
        words = speakable(sentence)
        if wrong := faults(expected, words):
            print(f"phonemes  {wrong}: {words}  /{phonemize(words, 'en-us')}/", flush=True)
            continue
        in_phonemes += 1
        if listen:
            readings = readings_of(listen(words))
            heard_exactly += not faults(expected, *readings)
            if wrong := faults(expected, *readings, tolerance=WHISPER_TOLERANCE):
                print(f"whisper   {wrong}: {readings[0]}", flush=True)
            heard_closely += not wrong
    print(f"Right in phonemes: {in_phonemes} of {len(sentences)}")
    if listen:
        print(f"Also through Whisper: {heard_closely} with a fifth of the phonemes forgiven, {heard_exactly} exactly")


if __name__ == "__main__":
    main()
