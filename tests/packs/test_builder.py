from typing import get_args

import pytest

from narrator.audio import files
from narrator.audio.earcons import earcon
from narrator.config.sound import EventName
from narrator.errors import NarratorError
from narrator.events import AGENT_NAMES, Voice
from narrator.packs import builder
from tests.packs.making import chime_pack

VOICE = Voice(engine="system", name="")


def render(text, agent):
    return files.encode(earcon("done")[: 1000 + 10 * len(text) + len(agent)])


def test_ambient_has_several_variants_for_every_moment():
    phrases = builder.read_list(builder.SHIPPED_LISTS["ambient"])
    done = {f"turn_end.{agent}" for agent in AGENT_NAMES}
    assert set(phrases) == set(get_args(EventName)) - {"session_end"} | done | {"nudge.again"}
    assert min(map(len, phrases.values())) >= 3


def test_a_list_as_an_editor_on_windows_saves_it(tmp_path):
    text = "\ufeff# Mine\r\n[ AGENT_YIELD ]\r\n  Ça y est.  \r\n\r\n[task.error] # oh\r\nNo.\r\n[ci.red]\r\nRed.\r\n[x]"
    (tmp_path / "mine.txt").write_bytes(text.encode())
    pack = builder.build(builder.read_list(tmp_path / "mine.txt"), tmp_path / "mine", VOICE, render)
    assert (pack.moments, pack.warnings) == ({"turn_end": ["AGENT_YIELD"], "error": ["task.error"]}, [])
    assert [clip.text for clip in pack.clips()] == ["Ça y est.", "No.", "Red."]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("", "from 1 to 500"), ("Hello", "line 1"), ("[a]\nHi\n[../b]\nHo", "line 3"), ("[a]\n" + "x" * 301, "line 2")],
)
def test_a_bad_list_names_the_line(tmp_path, text, complaint):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(NarratorError, match=complaint):
        builder.read_list(tmp_path / "mine.txt")


def test_a_rebuild_replaces_only_its_own_files_and_a_failed_one_changes_nothing(tmp_path):
    builder.build({"turn_end": ["One."]}, tmp_path, VOICE, render)
    (tmp_path / "clips/mine.wav").touch()
    (new,) = builder.build({"turn_end": ["Another."]}, tmp_path, VOICE, render).clips()
    before = set(tmp_path.rglob("*.*"))
    assert before == {new.path, tmp_path / "clips/mine.wav", tmp_path / "manifest.json"}
    with pytest.raises(KeyError):
        builder.build({"turn_end": ["Yes.", "No."]}, tmp_path, VOICE, lambda text, agent: {"Yes.": b"RIFF"}[text])
    assert set(tmp_path.rglob("*.*")) == before


def test_someone_elses_pack_is_not_overwritten(tmp_path):
    with pytest.raises(NarratorError, match="in the way"):
        builder.build({"turn_end": ["One."]}, chime_pack(tmp_path, {}, {"a": 1}), VOICE, render)
