"""The fast path's sound beside the stock graph's, in the five voices that narrator gives to agents."""

from statistics import mean

import numpy as np

from benchmarks import listening
from benchmarks.report import Row
from benchmarks.rig import BRIEFINGS
from narrator.config.sound import SpeechSettings
from narrator.speech import engines
from narrator.speech.kokoro import files, phonemes, piece, prepared, spectrum, voices
from narrator.speech.kokoro.engine import Kokoro
from narrator.speech.kokoro.stock import Stock
from tests.support import whisper

VOICES = (*engines.AGENT_VOICES.values(), engines.OTHER_AGENTS_VOICE)
_ROOM = 48_000  # Samples, for the silence that the stock graph puts at each end
PHRASES = ("Ready.", "Tests pass.", "Can I merge it?", "The server is running again.", "It broke. May I roll back now?")


def prepare_voices():
    for voice in VOICES:
        problem = prepared.prepare(SpeechSettings(), voice)
        assert not problem, f"{voice} has no fast path: {problem}"


def _by_stock(stock, text, voice, in_pieces):
    """The stock graph's samples, untrimmed: for each of narrator's pieces, or for the text in one breath."""
    styles = np.fromfile(files.voice_path(SpeechSettings(), voice), np.float32)
    spelling = phonemes.phonemize(text, voices.language_of(voice).code)
    spellings = piece.divide(spelling, 1.0) if in_pieces else [spelling]
    return [stock.whole(piece.Piece.of(each, styles)) for each in spellings]


def quality(*_):
    prepare_voices()
    fast, stock = Kokoro(SpeechSettings()), Stock(files.model_path(SpeechSettings()))
    distances = {(voice, is_phrase): [] for voice in VOICES for is_phrase in (False, True)}
    jolts, pauses, ours, theirs = [], [], [], []
    cases = [(text, VOICES[index % len(VOICES)]) for index, text in enumerate(BRIEFINGS)]
    for text, voice in cases + [(text, voice) for text in PHRASES for voice in VOICES]:
        chunks = [chunk for chunk in fast.stream(text, voice, 1.0) if len(chunk)]
        samples, pieces = np.pad(np.concatenate(chunks), _ROOM), _by_stock(stock, text, voice, in_pieces=True)
        reference = listening.lined_up(pieces, samples)
        distances[voice, text in PHRASES].append(spectrum.distance_db(reference, samples))
        # Speech has sharp bends of its own, which the stock graph's rendering shows.
        joins = np.cumsum([_ROOM, *map(len, chunks)])
        jolts += [listening.jolt(samples, at) / max(listening.jolt(reference, at), 1) for at in joins]
        if text not in PHRASES:
            (reference,) = pieces if len(pieces) == 1 else _by_stock(stock, text, voice, in_pieces=False)
            pauses.append((listening.longest_pause_ms(samples), listening.longest_pause_ms(reference)))
            ours.append(whisper.transcribe(samples[_ROOM:-_ROOM]))
            theirs.append(whisper.transcribe(reference))

    our_rate, their_rate = (listening.word_error_rate(BRIEFINGS, heard) for heard in (ours, theirs))
    measure = f"Whisper's word error rate, {len(BRIEFINGS)} briefings"
    yield Row(measure, f"{our_rate:.1f}%", f"stock: {their_rate:.1f}%", "within 1 point", our_rate <= their_rate + 1)
    for is_phrase, name in enumerate(("briefings", "short phrases")):
        means = [mean(distances[voice, is_phrase]) for voice in VOICES]
        worst = max(max(distances[voice, is_phrase]) for voice in VOICES)
        figure = f"{min(means):.1f} to {max(means):.1f} dB by voice; worst clip {worst:.1f}"
        yield Row(f"Spectrum's distance from stock, {name}", figure, "", "3 dB", worst <= 3)
    clicks = sum(each > 2 for each in jolts)
    yield Row("Clicks", f"{clicks} in {len(jolts)} joins", "", "none", not clicks)
    (our_mean, their_mean), (our_most, their_most) = np.mean(pauses, axis=0), np.max(pauses, axis=0)
    figures = f"{our_mean:.0f} ms, at most {our_most:.0f}", f"stock: {their_mean:.0f} ms, at most {their_most:.0f}"
    is_met = our_mean <= their_mean + 10 and our_most <= their_most + 10
    yield Row("A briefing's longest pause, mean", *figures, "no longer, within 10 ms", is_met)
