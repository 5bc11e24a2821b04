"""Turns a cue into samples: clip, then speech, then earcon, each standing in for the one before."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from threading import Event

import numpy as np
from msgspec.structs import replace

from narrator.audio import cache, clips, earcons
from narrator.config.settings import Settings
from narrator.config.sound import SpeechSettings
from narrator.daemon.spoken import words_for
from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE, Cue, Voice
from narrator.speech import engines
from narrator.speech.process import EngineProcess
from narrator.speech.synthesizer import Samples

_PAUSE = np.zeros(SAMPLE_RATE // 8, np.float32)
_RELEASE = version("agent-narrator")


@dataclass
class Take:
    """One thing to say, with all that it takes to render it, and how that went."""

    cue: Cue
    voice: Voice
    settings: Settings
    lexicon: Mapping[str, str]
    openings: tuple[str, ...] = ()  # Each is cached alone, so a project's name sounds at once
    cancelled: Event = field(default_factory=Event)
    on_samples: Callable[[Samples], None] | None = None
    notes: list[str] = field(default_factory=list)
    failed: bool = False

    @staticmethod
    def of_text(text: str, voice: Voice, settings: Settings, lexicon: Mapping[str, str]) -> "Take":
        return Take(Cue(mode="speech", text=text, earcon="error"), voice, settings, lexicon)


class Renderer:
    """Used from one thread."""

    def __init__(self, started: EngineProcess | None = None) -> None:
        self._engine = started

    def warm(self, voice: Voice, settings: Settings, cancelled: Event) -> None:
        self._engine_for(settings.speech).warm(voice.name, cancelled)

    def render(self, take: Take) -> Iterator[Samples]:
        mode = take.cue.mode
        clip = self._clip(take) if mode in ("clip", "clip_then_speech") else None
        if clip is not None:
            yield clip
            if mode == "clip" or not take.cue.text:
                return
            yield _PAUSE
        if mode != "earcon":
            try:
                for opening in take.openings:
                    yield from self._speech(opening, take, may_be_empty=True)
                    yield _PAUSE
                yield from self._speech(take.cue.text, take)
                return
            except NarratorError as error:
                take.notes.append(str(error))
                take.failed = True
        yield earcons.earcon(take.cue.earcon)

    def whole(self, take: Take) -> Samples:
        """For a file, where an earcon is no stand-in."""
        samples = np.concatenate(list(self.render(take)))
        if take.failed:
            raise NarratorError("; ".join(take.notes))
        return samples

    def close(self) -> None:
        if self._engine:
            self._engine.stop()

    def _clip(self, take: Take) -> Samples | None:
        for path in take.cue.clips:
            try:
                return clips.decode(path)
            except NarratorError as error:
                take.notes.append(str(error))
        return None

    def _speech(self, text: str, take: Take, may_be_empty: bool = False) -> Iterator[Samples]:
        words = words_for(text, take.voice, take.lexicon)
        speech = engines.settings_for(take.settings.speech, take.voice.engine)
        speech = replace(speech, instruct=take.voice.instruct or speech.instruct)
        key = cache.key(_RELEASE, words, take.voice, replace(speech, timeout_s=1, downloads=True))
        if (cached := cache.get(key)) is not None:
            yield cached
            return
        chunks = []
        for chunk in self._synthesize(words, speech, take) if words else ():
            chunks.append(np.frombuffer(chunk, np.float32))
            yield chunks[-1]
        if take.cancelled.is_set():
            return
        if chunks:
            cache.put(key, np.concatenate(chunks), take.settings.cache)
        elif not may_be_empty:
            raise NarratorError("the text has nothing that this voice can say")

    def _synthesize(self, words: str, speech: SpeechSettings, take: Take) -> Iterator[bytes]:
        # An engine asked for just once does not stay, nor does it put out the usual one.
        is_usual = speech == take.settings.speech
        engine = self._engine_for(speech) if is_usual else EngineProcess(speech)
        try:
            yield from engine.stream(words, take.voice.name, take.voice.speed, take.cancelled)
        finally:
            if not is_usual:
                engine.stop()

    def _engine_for(self, speech: SpeechSettings) -> EngineProcess:
        if not self._engine or self._engine.settings != speech:
            self.close()
            self._engine = EngineProcess(speech)
        return self._engine
