import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.config import file, schema
from narrator.config.settings import Settings
from narrator.errors import NarratorError
from tests.support.machine import ROOT

CLEAN = 'voice = "bf_emma"\nspeed = 1.2\n\n[nudges]\nafter = "every_turn"\nenabled = false\n'


def loaded(content):
    file.write("")
    file.path().write_bytes(content if isinstance(content, bytes) else content.encode())
    return file.load()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \t\n"),
        CLEAN.replace("speed", "Speed").replace("nudges", "NUDGES").replace("every_turn", "Every_Turn "),
        CLEAN.replace("1.2", '"1.2"').replace("false", '"No"'),
    ],
)
def test_a_file_as_people_save_it(saved):
    settings = loaded(saved)
    assert (settings.voice, settings.speed) == ("bf_emma", 1.2)
    assert (settings.nudges.after, settings.nudges.enabled) == ("every_turn", False)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("speed = 1\nvoice = bella", "line 2"),
        ("[summary]\nmodle = 'x'", "summary.modle is not a setting; did you mean summary.model?"),
        ("summary.deadline_s = nan", "summary.deadline_s accepts a number above 0"),
        ("speed = 1\nSPEED = 2", "speed is set twice"),
        ("quiet.hours = '10pm to 8am'", 'quiet.hours accepts a range such as "22:00-08:00"'),
        ("summary = 'haiku'", "summary accepts a table"),
        ("#" * 2**21, "limit of 1 MB"),
        ("speed =\u00a01", "it has a no-break space"),
    ],
    ids=range(9),
)
def test_a_mistake_is_named(saved, message):
    with pytest.raises(NarratorError, match=re.escape(message)):
        loaded(saved)


def test_setting_a_value_keeps_comments_and_symlinks(home):
    file.write("")
    file.path().unlink()
    (home / "dotfile").write_text("# Mine\nSpeed = 1.2  # brisk\n")
    file.path().symlink_to(home / "dotfile")
    file.set_value("speed", "1.5")
    file.set_value("projects.my.site.muted", "yes")
    assert (home / "dotfile").read_text().startswith("# Mine\nSpeed = 1.5  # brisk\n")
    assert file.load().projects["my.site"].muted
    file.unset("speed")
    assert file.load().speed == 1


def test_a_file_in_the_working_directory_is_never_read(home, monkeypatch):
    monkeypatch.delenv("NARRATOR_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    monkeypatch.chdir(home)
    (home / "narrator").mkdir()
    for name in ("config.toml", "narrator/config.toml"):
        (home / name).write_text("speed = 2")
    assert file.load() == Settings()


def test_the_template_and_the_shown_settings_are_the_defaults(narrator):
    narrator.run("config", "init")
    assert file.load() == Settings()
    assert loaded(narrator.run("config", "show").stdout) == Settings()
    assert loaded(re.sub(r"(?m)^# (?=\[|\w+ =)", "", file.TEMPLATE)).quiet.hours


def test_the_manual_lists_every_key_with_its_default():
    rows = re.findall(r"(?m)^\| `([\w.]+)` \| ([^|]*) \|", (ROOT / "docs/settings.md").read_text())
    assert sorted(key for key, _ in rows) == sorted(schema.keys())
    for key, default in rows:
        if written := re.fullmatch("`([^`]*)`", default):
            settings = loaded(f"{key.replace('NAME', 'error')} = {written[1]}")
            table, _, rest = key.partition(".NAME.")
            chosen = getattr(settings, table)["error"] if rest else settings
            assert chosen == type(chosen)(), key


values = st.recursive(
    st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(st.sampled_from(list(schema.keys())), values)
def test_any_value_is_accepted_or_refused_in_words(key, value):
    for name in reversed(key.replace("NAME", "error").split(".")):
        value = {name: value}
    with contextlib.suppress(NarratorError):
        assert isinstance(schema.validate(value), Settings)
