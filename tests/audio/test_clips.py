import os

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from narrator.audio import clips
from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.speech import engines
from tests.packs.making import pitch_hz, write_tone

FORMS = [
    *(("wav", rate, 1, "PCM_16") for rate in (8000, 11025, 16000, 22050, 22222, 24000, 32000, 44100, 96000)),
    *(("wav", 22050, 2, kind) for kind in ("PCM_U8", "PCM_24", "PCM_32", "FLOAT", "ULAW", "IMA_ADPCM", "MS_ADPCM")),
    ("wav", 48000, 6, "PCM_16"),
    ("wav", 48000, 16, "PCM_16"),
    ("mp3", 44100, 2, None),
    ("mp3", 11025, 1, None),
    ("ogg", 44100, 2, "VORBIS"),
    ("ogg", 48000, 1, "OPUS"),
    ("flac", 32000, 1, None),
]


@pytest.mark.parametrize(("ending", "rate", "channels", "subtype"), FORMS)
def test_pitch_length_and_loudness_survive(tmp_path, ending, rate, channels, subtype):
    samples = clips.decode(write_tone(tmp_path / f"a.{ending}", 523, 1, rate, channels, subtype=subtype))
    assert samples.dtype == np.float32 and samples.ndim == 1
    assert pitch_hz(samples) == pytest.approx(523, abs=1)
    assert len(samples) / 24_000 == pytest.approx(1, abs=0.03)
    assert np.sqrt(np.mean(samples[2400:-2400] ** 2)) == pytest.approx(clips.SPEECH_LEVEL, rel=0.05)


@pytest.mark.parametrize("amplitude", [0.01, 0.1, 1])
def test_neither_level_nor_silence_changes_the_loudness(tmp_path, amplitude):
    tone, _ = soundfile.read(write_tone(tmp_path / "a.wav", amplitude=amplitude))
    soundfile.write(tmp_path / "a.wav", np.pad(tone, 48_000), 24_000)
    assert np.abs(clips.decode(tmp_path / "a.wav")).max() == pytest.approx(clips.SPEECH_LEVEL * 2**0.5, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(("engine", "voice"), [("kokoro", "af_bella"), ("kokoro", "am_michael"), ("system", "")])
def test_clips_are_within_3_db_of_speech(engine, voice):
    speech = engines.load(SpeechSettings(engine=engine)).stream("I fixed the bug and all the tests pass.", voice, 1)
    assert abs(20 * np.log10(clips.level(np.concatenate(list(speech))) / clips.SPEECH_LEVEL)) < 3


def test_the_content_decides_the_format(tmp_path):
    write_tone(tmp_path / "a.mp3").rename(tmp_path / "a.wav")
    assert pitch_hz(clips.decode(tmp_path / "a.wav")) == pytest.approx(440, abs=1)


@pytest.mark.parametrize("padding", [0, 300])
def test_an_mp3_behind_a_tag_with_cover_art(tmp_path, padding):
    mp3 = write_tone(tmp_path / "a.mp3", rate=44_100)
    mp3.write_bytes(
        b"ID3\x03\x00\x00\x00\x08\x00\x00" + bytes((8 << 14) + padding) + mp3.read_bytes() + b"TAG" + bytes(125)
    )
    assert pitch_hz(clips.decode(mp3)) == pytest.approx(440, abs=1)


def test_a_variable_rate_mp3_without_an_index_plays_to_its_end(tmp_path):
    """Its first frames are its largest, so a length guessed from them is far too short."""
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 8820)
    tone, _ = soundfile.read(write_tone(tmp_path / "a.wav", seconds=1.8, rate=44_100))
    soundfile.write(mp3 := tmp_path / "a.mp3", np.concatenate([noise, tone]), 44_100, bitrate_mode="VARIABLE")
    content = mp3.read_bytes()
    mp3.write_bytes(content[content.index(b"\xff\xfb", content.index(b"Xing") + 300) :])
    assert len(clips.decode(mp3)) / 24_000 == pytest.approx(2, abs=0.08)


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    tone, _ = soundfile.read(write_tone(tmp_path / "a.wav"))
    soundfile.write(tmp_path / "a.wav", np.stack([tone, -tone], axis=1), 24_000)
    assert pitch_hz(clips.decode(tmp_path / "a.wav")) == pytest.approx(440, abs=1)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda path: None, "missing"),
        (os.mkfifo, "missing"),
        (lambda path: path.write_bytes(b""), "not WAV"),
        (lambda path: path.write_text("version https://git-lfs.github.com/spec/v1"), "not WAV"),
        (lambda path: write_tone(path, amplitude=0), "silent"),
        (lambda path: write_tone(path, seconds=0), "silent"),
        (lambda path: write_tone(path, seconds=31, rate=1000), "over 30 s"),
        (lambda path: write_tone(path, seconds=31, rate=8000, format="MP3"), "over 30 s"),
        (lambda path: write_tone(path, seconds=0.01, rate=1_000_000, channels=4), "too high a rate"),
        (lambda path: soundfile.write(path, [0.1, np.nan], 8000, "FLOAT"), "damaged"),
        (lambda path: soundfile.write(path, [3e38, 3e38, -1], 8000, "FLOAT"), "damaged"),
        (lambda path: os.truncate(write_tone(path), 2**30), "over 20 MB"),
    ],
)
def test_a_fault_names_the_file(tmp_path, make, complaint):
    make(tmp_path / "clip.wav")
    with pytest.raises(NarratorError, match=rf"clip\.wav.*{complaint}"):
        clips.decode(tmp_path / "clip.wav")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["wav", "mp3", "ogg"]), st.dictionaries(st.integers(0, 200), st.integers(0, 255), max_size=4))
def test_a_damaged_file_is_refused_or_safe_to_play(tmp_path, ending, changes):
    path = write_tone(tmp_path / f"a.{ending}", seconds=0.1)
    path.write_bytes(bytes(changes.get(at, byte) for at, byte in enumerate(path.read_bytes())))
    try:
        samples = clips.decode(path)
    except NarratorError:
        return
    assert np.abs(samples).max(initial=0) <= 1 and len(samples) <= 31 * 24_000
