"""The system's own voice: `say` on macOS, otherwise espeak-ng."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE
from narrator.speech import languages

if TYPE_CHECKING:
    from narrator.speech.synthesizer import Samples

SAY_WORDS_A_MINUTE = 180
ESPEAK_WORDS_A_MINUTE = 160
ESPEAK_AMPLITUDE = 90  # Of 100; as loud as Kokoro


def program() -> str | None:
    # On Linux, `say` is an unrelated GNUstep tool.
    names = ("say", "espeak-ng") if sys.platform == "darwin" else ("espeak-ng", "espeak")
    return next(filter(None, map(shutil.which, names)), None)


class System:
    def __init__(self, settings: SpeechSettings) -> None:
        self._program = program() or "espeak-ng"
        self._name = Path(self._program).name
        # For warming, which is otherwise given as long as a model needs to load. A briefing is cut off sooner.
        self._limit_s = settings.timeout_s + 1
        known = languages.find(settings.language or "English")
        self._language = known.code if known else settings.language

    def warm(self, voice: str) -> None:
        list(self.stream("Hi.", voice, 1.0))

    def stream(self, text: str, voice: str, speed: float) -> "Iterator[Samples]":
        from narrator.speech import wav

        # Both programs obey commands between double brackets, and espeak-ng those after a control character.
        words = re.sub(r"[\[\]\x00-\x1f]", " ", text)
        if words.strip():
            speak = self._say if self._name == "say" else self._espeak
            yield from wav.decode([speak(words, voice, speed)], self._name)

    def _espeak(self, words: str, voice: str, speed: float) -> bytes:
        voice = voice or self._language
        # It would open a voice such as ../../x as a file.
        if not re.fullmatch(r"[\w+ ()-]+", voice):
            raise self._failure(voice)
        pace = round(ESPEAK_WORDS_A_MINUTE * speed)
        return self._run(
            ["--stdin", "--stdout", "-b1", f"-a{ESPEAK_AMPLITUDE}", f"-s{pace}", f"-v{voice}"], words, voice
        )

    def _say(self, words: str, voice: str, speed: float) -> bytes:
        with tempfile.TemporaryDirectory() as folder:  # It cannot write a WAV to a pipe
            file = Path(folder, "speech.wav")
            options = [f"--output-file={file}", "--file-format=WAVE", f"--data-format=LEI16@{SAMPLE_RATE}"]
            options += [f"--rate={round(SAY_WORDS_A_MINUTE * speed)}", *([f"--voice={voice}"] if voice else [])]
            self._run(options, words, voice)
            return file.read_bytes()

    def _run(self, options: list[str], words: str, voice: str) -> bytes:
        """The words go on standard input, where no other user can see them and none is taken for an option."""
        command, text = [self._program, *options], words.encode(errors="ignore")
        try:
            result = subprocess.run(command, input=text, capture_output=True, timeout=self._limit_s)
        except subprocess.TimeoutExpired:
            raise NarratorError(f"{self._name} was cut off at its time limit") from None
        if result.returncode:
            raise self._failure(voice)
        return result.stdout

    def _failure(self, voice: str) -> NarratorError:
        listing = "say -v '?'" if self._name == "say" else f"{self._name} --voices"
        return NarratorError(f"{self._name} could not speak in the voice {voice[:40]!r}; `{listing}` lists its voices")
