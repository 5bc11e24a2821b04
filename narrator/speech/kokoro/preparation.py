"""The process that builds the graphs, calibrates a voice, and keeps it only if it matches the stock graph."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np

from narrator import paths
from narrator.speech.kokoro import files, phonemes, spectrum, voices
from narrator.speech.kokoro.fast import Fast
from narrator.speech.kokoro.graphs import build
from narrator.speech.kokoro.piece import Piece
from narrator.speech.kokoro.prepared import PREFIX, SEAL, Prepared, seal_of
from narrator.speech.kokoro.runtime import Array, Session
from narrator.speech.kokoro.statistics import Predictor
from narrator.speech.kokoro.stock import Stock

MAX_DISTANCE_DB = 3
_TRIALS = ("Finished.", "The report was saved, though one chart is empty.")


class Refused(Exception):
    """Trying again would end the same way."""


def _build(prepared: Prepared) -> Path:
    graphs = prepared.own_folder / "graphs"
    # One other version stays, since another installation may share the models folder.
    others = set(prepared.own_folder.parent.glob(f"{PREFIX}*")) - {prepared.own_folder}
    for stale in (*sorted(others, key=os.path.getmtime)[:-1], graphs):
        shutil.rmtree(stale, ignore_errors=True)
    graphs.mkdir()
    try:
        build.write_all(prepared.model, graphs)
        paths.write_atomically(str(graphs / SEAL), seal_of(graphs), 0o644)
    except (KeyError, ValueError):
        raise Refused("this model is not laid out like the published one") from None
    finally:
        if not (graphs / SEAL).exists():
            shutil.rmtree(graphs)
    return graphs


def _piece(text: str, voice: str, styles: Array, speed: float = 1.0) -> Piece:
    return Piece.of(phonemes.phonemize(text, voices.language_of(voice).code), styles, speed)


def _calibrate(fast: Fast, voice: str, styles: Array) -> Predictor:
    """Each line of the file is a speed and a text. Between them they vary in length, mood, pace and sounds."""
    descriptions, means, deviations = [], [], []
    for line in Path(__file__).with_name("calibration.txt").read_text().splitlines():
        speed, text = line.split(maxsplit=1)
        plan = fast.plan(_piece(text, voice, styles, float(speed)))
        _, mean, deviation = fast.measure(plan)
        descriptions.append(plan.description)
        means.append(mean)
        deviations.append(deviation)
    return Predictor.fit(descriptions, means, deviations)


def _check(stock: Stock, fast: Fast, predictor: Predictor, pieces: list[Piece]) -> None:
    for piece in pieces:
        samples = np.concatenate([chunk.samples for chunk in fast.chunks(piece, predictor)])
        distance = spectrum.distance_db(stock.whole(piece), samples)
        if not distance <= MAX_DISTANCE_DB:
            raise Refused(
                f"its fast path was {distance:.1f} dB from the stock graph, over the {MAX_DISTANCE_DB} allowed"
            )


def run(prepared: Prepared, voice: str, styles: Array) -> None:
    with files.locked("prepare"):
        if not prepared.is_due(voice):
            return
        prepared.own_folder.mkdir(exist_ok=True)
        try:
            fast = Fast(prepared.graphs() or _build(prepared))
            if prepared.predictor(voice):
                return
            predictor = _calibrate(fast, voice, styles)
            _check(Stock(prepared.model), fast, predictor, [_piece(text, voice, styles) for text in _TRIALS])
            name, content = f"{voice}.npz", predictor.to_bytes()
        except Refused as reason:
            name, content = f"{voice}.refused", str(reason).encode()
        paths.write_atomically(str(prepared.own_folder / name), content, 0o644)


if __name__ == "__main__":
    model_file, voice_name, voice_file, urgency = sys.argv[1:]
    if urgency == "background":
        os.nice(19)
        Session.threads = 1
    try:
        run(Prepared(Path(model_file)), voice_name, np.fromfile(voice_file, np.float32))
    except OSError as error:
        sys.exit(f"{files.own_dir()} cannot be written ({error.strerror})")
