import json
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from narrator.config import agent_chime, file, schema
from narrator.errors import NarratorError
from tests.packs.making import chime_pack


@pytest.fixture
def convert(tmp_path):
    def convert(table):
        (tmp_path / "config.json").write_text(json.dumps(table, indent=1), encoding="utf-8-sig", newline="\r\n")
        changes, notes = agent_chime.convert(tmp_path / "config.json")
        return changes, "\n".join(notes)

    return convert


@pytest.fixture
def extras_installed(tmp_path, monkeypatch):
    """Only their presence is looked at."""
    for name in ("pocket_tts", "qwen_tts"):
        (tmp_path / f"{name}.py").touch()
    monkeypatch.syspath_prepend(tmp_path)


def test_general_settings_events_and_routes(convert, tmp_path):
    chime_pack(tmp_path / "packs/harbour", {}, {"leak": 1})
    route = {"pattern": r"\d+ failed ", "phrases": ["leak"], "events": ["AGENT_YIELD"], "note": "mine"}
    changes, notes = convert(
        {
            "volume": 0.6, "cache_max_mb": 50, "cache_max_entries": 9, "cache_dir": "/tmp/x", "earcons_dir": None,
            "tts": {"timeout_seconds": 0, "allow_downloads": False},
            "events": {
                "AGENT_YIELD": {"mode": "tts", "template": "Over to you."},
                "DECISION_REQUIRED": {"enabled": False, "template": "I need your input."},
                "ERROR_RETRY": {"mode": "earcon"},
            },
            "voicepack": {"enabled": True, "manifest_path": "packs/harbour/manifest.json", "routes": [{}, route]},
        }
    )  # fmt: skip
    assert changes == {
        "volume": 0.6,
        "cache": {"max_mb": 50, "max_entries": 9},
        "speech": {"downloads": False, "timeout_s": 600},
        "events": {"turn_end": {"template": "Over to you."}, "decision": {"enabled": False}},
        "pack": {
            "path": str(tmp_path / "packs/harbour/manifest.json"),
            "routes": [{"pattern": r"(?:\d+ failed )", "phrases": ["leak"], "events": ["turn_end"]}],
        },
    }
    assert "cache_dir" in notes and "route 1 was left out" in notes and "earcons_dir" not in notes
    file.update(changes)
    assert file.load() == schema.validate(changes)


def test_a_bad_value_costs_only_itself(convert):
    events = {"ERROR_RETRY": {"mode": "earcon"}, "AGENT_YIELD": {"mode": "loud"}, "OTHER": {"mode": "tts"}}
    changes, notes = convert({"volume": 7, "events": events, "voicepack": {"enabled": True, "manifest_path": "gone"}})
    assert changes == {"events": {"error": {"mode": "earcon"}}}
    assert all(word in notes for word in ("volume", "agent_yield.mode", "events.other", "'gone' was not found"))


def test_an_engine_that_is_not_installed_is_not_chosen(convert, monkeypatch):
    monkeypatch.setattr("sys.path", [])
    monkeypatch.delitem(sys.modules, "pocket_tts", raising=False)
    changes, notes = convert({"tts": {"backend": "pocket-tts", "pocket_tts": {"voice": "alba"}}})
    assert changes == {} and "not installed" in notes


def test_engines(convert, extras_installed, tmp_path):
    (tmp_path / "me.wav").touch()
    qwen = {"model": "Qwen/Some", "speaker": "Ryan", "device": "metal", "ref_audio": "me.wav", "ref_text": "Hi."}
    tts = {"voice": None, "pocket_tts": {"voice": "alba"}, "qwen3_tts": qwen}
    assert convert({"tts": tts | {"backend": "pocket-tts"}})[0] == {"voice": "alba", "speech": {"engine": "pocket-tts"}}
    cloned = {"engine": "pocket-tts", "ref_audio": str(tmp_path / "me.wav")}
    assert convert({"tts": {"backend": "pocket-tts", "voice": "me.wav"}})[0] == {"speech": cloned}
    assert convert({"tts": tts | {"backend": "qwen3-tts", "voice": "Vivian"}})[0] == {
        "voice": "Vivian",
        "speech": cloned | {"engine": "qwen3-tts", "model": "Qwen/Some", "device": "mps", "ref_text": "Hi."},
    }


def test_the_older_version(convert):
    events = {"AGENT_YIELD": {"read_summary": True, "template": "Done."}}
    changes, notes = convert({"events": events, "tts": {"model": "spark", "voice": "x", "stream": True}})
    assert changes == {} and "tts.model" in notes


def test_some_other_json_is_refused(convert):
    with pytest.raises(NarratorError, match="none of agent-chime's settings"):
        convert({"events": {"agent_yield": ["a"]}, "phrases": {"a": {"text": "A manifest."}}})


def test_both_platforms_places_are_searched(home):
    with pytest.raises(NarratorError, match="name the file"):
        agent_chime.find()
    (path := home / "Library/Application Support/agent-chime/config.json").parent.mkdir(parents=True)
    path.touch()
    assert agent_chime.find() == path


KEYS = ["volume", "tts.backend", "tts.timeout_seconds", "tts.voice", "tts.qwen3_tts.model", "voicepack.enabled"]
KEYS += ["voicepack.manifest_path", "voicepack.routes", "events.AGENT_YIELD.template", "events.AGENT_YIELD.mode"]
LEAVES = st.none() | st.booleans() | st.floats() | st.sampled_from(["", "qwen3-tts", "pocket-tts", "a.b", "\0"])
FIELDS = st.sampled_from(["pattern", "phrases", "events"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(KEYS), VALUES))
def test_whatever_is_converted_is_valid(convert, extras_installed, table):
    assert schema.validate(convert(table)[0]).speech.timeout_s > 0
