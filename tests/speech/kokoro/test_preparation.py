"""Whatever becomes of the derived files, the voice still speaks."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, preparation, prepared
from narrator.speech.kokoro.engine import Kokoro
from narrator.speech.kokoro.graphs import builder
from narrator.speech.kokoro.prepared import Prepared
from tests.support.machine import eventually

SETTINGS = SpeechSettings(downloads=False)


@pytest.fixture
def asked_for(monkeypatch):
    """The voices that an engine would have had prepared."""
    voices = []
    monkeypatch.setattr(Prepared, "make", lambda self, voice, *_, **__: voices.append(voice))
    return voices


def say(engine, voice="af_bella"):
    return np.concatenate(list(engine.stream("Hi.", voice, 1.0)))


def is_stock(samples, voice="af_bella"):
    return np.array_equal(samples, say(Kokoro(SpeechSettings(downloads=False, exact=True)), voice))


def spoil(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"spoilt")


def prepare_here(models):
    preparation.run(
        Prepared(models / "model.onnx"), "af_bella", np.fromfile(models / "voices/af_bella.bin", np.float32)
    )


def test_the_stock_graph_speaks_for_a_voice_until_it_is_prepared(derived, asked_for):
    engine = Kokoro(SETTINGS)
    assert not is_stock(say(engine))
    assert is_stock(say(engine, "bm_george"), "bm_george")
    assert eventually(lambda: asked_for) == ["bm_george"]


def test_the_stock_graph_speaks_while_damaged_graphs_are_made_again(derived, asked_for):
    spoil(derived / "graphs/vocoder.weights")
    assert is_stock(say(Kokoro(SETTINGS)))
    assert eventually(lambda: asked_for) == ["af_bella"]


@pytest.mark.parametrize("name", ["af_bella.npz", "graphs/decoder.onnx", "graphs/SHA256SUMS"])
@pytest.mark.parametrize("harm", [spoil, os.unlink, lambda path: path.write_bytes(b"")])
def test_damage_is_noticed(derived, name, harm):
    assert prepared.due(SETTINGS, ["af_bella"]) == []
    harm(derived / name)
    assert prepared.due(SETTINGS, ["af_bella"]) == ["af_bella"]


def test_exact_prepares_nothing(models):
    assert prepared.due(SpeechSettings(exact=True), ["af_bella"]) == []


def test_a_folder_that_cannot_be_written_leaves_speech_working(models, asked_for):
    Prepared(models / "model.onnx").own_folder.write_text("in the way")
    assert is_stock(say(Kokoro(SETTINGS)))
    assert eventually(lambda: asked_for)


def test_preparing_says_why_it_could_not_write(models):
    Prepared(models / "model.onnx").own_folder.write_text("in the way")
    assert prepared.prepare(SETTINGS, "af_bella") == f"{models} cannot be written (File exists)"


def test_a_full_disk_leaves_nothing_half_made(models, monkeypatch):
    def save(model, path, **_):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(onnx, "save", save)
    with pytest.raises(OSError):
        prepare_here(models)
    assert list(models.glob("fast-*/*")) == []
    assert prepared.due(SETTINGS, ["af_bella"]) == ["af_bella"]


def test_a_read_only_models_folder_is_used_as_it_is(derived, home, monkeypatch):
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and access(path, mode))
    assert files.own_dir() == home / "narrator/models/kokoro"
    assert prepared.due(SETTINGS, ["af_bella", "bm_george"]) == ["bm_george"]


def test_another_export_of_the_model_is_refused_once(models):
    other = models / "other.onnx"
    onnx.save(builder.Graph().model(), other)
    settings = SpeechSettings(downloads=False, model=str(other))
    assert "not laid out like the published one" in prepared.prepare(settings, "af_bella")
    assert prepared.due(settings, ["af_bella"]) == []


def test_no_pair_of_integer_products_can_overflow_16_bits(published):
    """x86 processors without VNNI would saturate."""
    for name in ("decoder", "vocoder"):
        tensors = onnx.load(published.graphs() / f"{name}.onnx").graph.initializer
        weights = [onnx.numpy_helper.to_array(each) for each in tensors if each.data_type == onnx.TensorProto.INT8]
        assert 0 < 2 * 255 * max(np.abs(each.astype(int)).max() for each in weights) < 2**15


@pytest.mark.slow
def test_graphs_that_compute_badly_are_refused(models, monkeypatch):
    monkeypatch.setattr(builder, "WEIGHT_LIMIT", 3)
    prepare_here(models)
    assert "dB from the stock graph" in prepared.prepare(SETTINGS, "af_bella")
    assert is_stock(say(Kokoro(SETTINGS)))


@pytest.mark.slow
def test_several_at_once_prepare_one_copy_and_clear_away_old_ones(models):
    for age, name in enumerate(("fast-oldest", "fast-older")):
        (models / name).mkdir()
        os.utime(models / name, (age, age))
    own = Prepared(models / "model.onnx").own_folder
    (own / "graphs").mkdir(parents=True)
    (own / "graphs/prosody.weights").write_text("left by one that was killed")
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: prepared.prepare(SETTINGS, "af_bella"), range(3))) == [""] * 3
    assert {path.name for path in own.iterdir()} == {"graphs", "af_bella.npz"}
    assert {path.name for path in models.glob("fast-*")} == {"fast-older", own.name}
    assert prepared.due(SETTINGS, ["af_bella"]) == []


@pytest.mark.slow
def test_an_engine_mends_its_graphs_and_takes_them_up_by_itself(derived):
    spoil(derived / "graphs/prosody.weights")
    engine = Kokoro(SETTINGS)
    first = say(engine)
    eventually(lambda: not prepared.due(SETTINGS, ["af_bella"]), 280)
    assert is_stock(first) and not is_stock(say(engine))
