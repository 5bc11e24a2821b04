"""Packs behind the real commands and daemon, as heard at the virtual speaker."""

import json

import numpy as np
import pytest

from narrator.audio import clips
from narrator.audio.earcons import earcon
from tests.packs.making import categories, chime_pack, pitch_hz, write_manifest, write_tone
from tests.support.product import claude, stop

FORMS = [
    *(("wav", rate, 1, "PCM_16") for rate in (11025, 16000, 22050, 22222, 32000, 44100)),
    ("wav", 22050, 1, "PCM_U8"),
    ("wav", 11025, 2, "PCM_U8"),
    ("wav", 44100, 2, "PCM_16"),
    ("wav", 48000, 2, "PCM_24"),
    ("mp3", 44100, 2, None),
    ("mp3", 22050, 1, None),
    ("ogg", 44100, 2, None),
]


def hear(narrator, speaker, *arguments, **options):
    """The sound, and what -v printed."""
    speaker.clear()
    printed = narrator.run("notify", "-v", *arguments, **options).stderr
    return speaker.wait_for_speech(0.25), printed


def assert_tone(heard, hz, seconds):
    print(f"{pitch_hz(heard) - hz:+.2f} Hz, {len(heard) / 24 - seconds * 1000:+.1f} ms")
    assert pitch_hz(heard) == pytest.approx(hz, rel=0.005)
    assert len(heard) / 24_000 == pytest.approx(seconds, abs=0.04)
    assert clips.level(heard) == pytest.approx(clips.SPEECH_LEVEL, rel=0.15)


@pytest.mark.slow
def test_every_form_of_audio_keeps_its_pitch_and_length(narrator, speaker, home):
    tones = {f"tone{number}": (300 + 50 * number, 0.4 + number % 3 / 10) for number in range(len(FORMS))}
    files = []
    for (name, (hz, seconds)), (ending, rate, channels, subtype) in zip(tones.items(), FORMS, strict=True):
        files.append(f"sounds/{name}.{ending}")
        write_tone(home / "pack" / files[-1], hz, seconds, rate, channels, hz / 1000, subtype=subtype)
    write_manifest(home / "pack/openpeon.json", {"cesp_version": "1.0", **categories(task_complete=files)})
    narrator.use_quick_voice("".join(f"[[pack.routes]]\npattern = '{name}$'\nphrases = ['{name}']\n" for name in tones))
    narrator.run("packs", "use", home / "pack", "--mode", "clip")
    for name, (hz, seconds) in tones.items():
        assert_tone(hear(narrator, speaker, "--summary", f"I added {name}")[0], hz, seconds)


def openpeon_without_a_version_or_a_clip(folder):
    write_tone(folder / "sounds/a.mp3", 500, rate=44_100)
    table = categories(task_complete=["sounds/absent.wav", "sounds/a.mp3"], user_spam=[], task_progress=[])
    table["categories"]["task.complete"]["sounds"][1] |= {"speech_text": "{project} {status}", "icon": "a.png"}
    write_manifest(folder / "openpeon.json", table | {"unknown": 1})


def older_than_cesp(folder):
    write_tone(folder / "sounds/a.wav", 500, rate=22_222, subtype="PCM_U8")
    write_tone(folder / "a.wav", 900)
    write_manifest(folder / "manifest.json", {"categories": {"complete": {"sounds": [{"file": "a.wav", "line": "A"}]}}})


def an_alias_and_a_bare_file_at_the_root(folder):
    write_tone(folder / "a.ogg", 500, rate=32_000)
    write_manifest(folder / "openpeon.json", categories(won=["a.ogg"]) | {"category_aliases": {"won": "task.complete"}})


def agent_chime_saved_on_windows_with_faults(folder):
    clip = write_tone(folder / "clips/a.wav", 500, rate=16_000, channels=2)
    (folder / "clips/damaged.wav").write_bytes(b"RIFF")
    write_tone(folder.parent / "outside.wav", 900)
    files = {"a.b": [str(clip), "clips/damaged.wav"], "empty": [], "out": ["../outside.wav"]}
    # The stated format is wrong, and must not be believed.
    phrases = {key: {"variants": [{"file": file, "sample_rate_hz": 24_000} for file in files[key]]} for key in files}
    table = {"events": {"agent_yield": ["dangling", *files]}, "phrases": phrases}
    (folder / "manifest.json").write_text(json.dumps(table, indent=1), encoding="utf-8-sig", newline="\r\n")


@pytest.mark.slow
def test_every_irregular_manifest_plays(narrator, speaker, home):
    narrator.use_quick_voice()
    for make in (
        openpeon_without_a_version_or_a_clip,
        older_than_cesp,
        an_alias_and_a_bare_file_at_the_root,
        agent_chime_saved_on_windows_with_faults,
    ):
        make(home / ".openpeon/packs" / make.__name__)
        narrator.run("packs", "use", make.__name__, "--mode", "clip")
        for turn in range(2):
            assert_tone(hear(narrator, speaker, "--summary", f"I added {make.__name__} {turn}.")[0], 500, 0.5)


@pytest.fixture
def pack(home):
    folder = chime_pack(home / "pack", {"agent_yield": ["done"], "error_retry": ["oops"]}, {"done": 1, "oops": 1})
    write_tone(folder / "done-1.wav", 500)
    write_tone(folder / "oops-1.wav", 700)
    return folder


def test_a_clip_comes_before_the_summary_and_a_failure_gets_its_own(narrator, speaker, pack):
    narrator.use_quick_voice(f"[pack]\npath = '{pack}'")
    for summary, hz, phrase in (
        ("I updated the docs.", 500, "done"),
        ("I could not fix the build, and 3 tests still fail.", 700, "oops"),
    ):
        heard, printed = hear(narrator, speaker, "--summary", summary)
        assert pitch_hz(heard[:11_000]) == pytest.approx(hz, abs=3) and len(heard) > 24_000 * 0.9
        assert f"phrase {phrase}, file {phrase}-1.wav" in printed


@pytest.mark.slow
def test_a_broken_clip_falls_back_to_speech_and_broken_speech_to_the_earcon(narrator, speaker, pack):
    (pack / "done-1.wav").write_bytes(b"RIFF")
    settings = f"[pack]\npath = '{pack}'\nmode = 'clip'"
    narrator.use_quick_voice(settings)
    heard, printed = hear(narrator, speaker, "--summary", "I updated the docs and the examples.")
    assert len(heard) > 24_000 * 0.7 and "done-1.wav is not WAV" in printed
    narrator.use_quick_voice(f"voice = 'nosuchvoice'\n{settings}")
    heard, printed = hear(narrator, speaker, "--summary", "I updated the tests.", check=False)
    assert pitch_hz(heard) == pytest.approx(pitch_hz(earcon("done")), abs=3) and "nosuchvoice" in printed


@pytest.mark.slow
def test_off_means_off_and_an_earcon_needs_no_engine(narrator, speaker, pack):
    events = "[events.turn_end]\nenabled = false\n[events.decision]\nmode = 'earcon'"
    narrator.use_quick_voice(f"voice = 'nosuchvoice'\n[pack]\npath = '{pack}'\n{events}")
    narrator.hook(claude("SessionStart", source="startup"))
    narrator.hook(stop("I updated the docs."))
    assert [row["fate"] for row in narrator.settled()] == ["muted"] and not speaker.sound_times()
    heard, _ = hear(narrator, speaker, "--event", "decision")
    assert len(heard) == pytest.approx(len(np.trim_zeros(earcon("decision"))), abs=1000)


@pytest.mark.slow
def test_a_pathological_pattern_does_not_stall_the_daemon(narrator, speaker, pack):
    routes = "".join(f"[[pack.routes]]\npattern = '{each}'\nphrases = ['oops']\n" for each in ("(a|aa)+$", "(", "zzz"))
    narrator.use_quick_voice(f"[pack]\npath = '{pack}'\nmode = 'clip'\n{routes}")
    heard, printed = hear(narrator, speaker, "--summary", f"I added {'a' * 90}! zzz", timeout=60)
    assert pitch_hz(heard) == pytest.approx(700, abs=3) and "route 3" in printed
    status = narrator.run("status").stdout
    assert "route 1: the pattern '(a|aa)+$' was cut off" in status and "route 2: the pattern '(' does not" in status
