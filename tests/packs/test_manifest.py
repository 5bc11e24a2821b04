import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from narrator.errors import NarratorError
from narrator.packs import library, manifest
from tests.packs.making import categories, chime_pack, write_manifest, write_tone


def names(pack, moment):
    return [clip.path.name for key in pack.moments.get(moment, []) for clip in pack.phrases[key]]


def test_agent_chime_events_and_phrases_that_only_routes_reach(tmp_path):
    events = {"agent_yield": ["a.b"], "DECISION_REQUIRED": ["ask"], "error-retry": [], "agent_yield.claude": ["ask"]}
    pack = manifest.load(chime_pack(tmp_path, events, {"a.b": 2, "ask": 1, "loose": 1}))
    assert (pack.format, pack.warnings) == ("agent-chime", [])
    assert pack.moments == {"turn_end": ["a.b"], "decision": ["ask"], "turn_end.claude": ["ask"]}
    assert names(pack, "turn_end") == ["a.b-1.wav", "a.b-2.wav"] and len(pack.clips()) == 4


def test_a_byte_order_mark_and_crlf(tmp_path):
    file = chime_pack(tmp_path, {"agent_yield": ["a"]}, {"a": 1}) / "manifest.json"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert names(manifest.load(file), "turn_end") == ["a-1.wav"]


def test_openpeon_old_names_bare_files_aliases_and_unknown_keys(tmp_path):
    for file in ("sounds/both.wav", "both.wav", "top.wav", "sounds/deep/win.wav"):
        write_tone(tmp_path / file)
    table = categories(complete=["both.wav"], permission=["top.wav"], oops=["sounds\\deep\\win.wav"], user_spam=[])
    table["categories"]["complete"]["sounds"][0] |= {"line": "Done\x1b!", "speech_text": "{project.__class__}"}
    write_manifest(tmp_path / "manifest.json", table | {"category_aliases": {"oops": "task.error"}, "extra": 1})
    pack = manifest.load(tmp_path)
    assert (pack.format, pack.warnings) == ("OpenPeon", [])
    assert pack.phrases["complete"] == pack.phrases["both"] == [manifest.Clip(tmp_path / "sounds/both.wav", "Done!")]
    assert (names(pack, "decision"), names(pack, "error")) == (["top.wav"], ["win.wav"])


def test_openpeon_json_comes_before_manifest_json(tmp_path):
    chime_pack(tmp_path, {}, {"a": 1})
    assert manifest.load(write_manifest(tmp_path / "openpeon.json", categories())).format == "OpenPeon"


def test_each_fault_costs_only_its_entry_and_is_named(tmp_path):
    folder = chime_pack(tmp_path, {"agent_yield": ["a", "dangling", "empty"]}, {"a": 2, "empty": 0})
    (folder / "a-1.wav").unlink()
    pack = manifest.load(folder)
    assert names(pack, "turn_end") == ["a-2.wav"]
    assert all(name in text for name, text in zip(("a-1.wav", "empty", "dangling"), pack.warnings, strict=True))


def test_file_names_as_macos_and_windows_forgive_them(tmp_path):
    on_disk = [write_tone(tmp_path / name) for name in ("Sounds/Done.WAV", "Sounds/cafe\u0301.wav", "a\u00a0b.wav")]
    files = ["sounds/done.wav", "caf\u00e9.wav", "a\u00a0b.wav"]
    pack = manifest.load(write_manifest(tmp_path / "openpeon.json", categories(task_complete=files)))
    assert all(clip.path.samefile(path) for clip, path in zip(pack.clips(), on_disk, strict=True))


def test_a_clip_outside_the_folder_is_refused(tmp_path):
    outside, inside = write_tone(tmp_path / "pack-other/out.wav"), write_tone(tmp_path / "pack/in.wav")
    (tmp_path / "pack/link.wav").symlink_to(outside)
    (tmp_path / "pack/door").symlink_to(outside.parent)
    files = ["../pack-other/out.wav", str(outside), "link.wav", "door/out.wav", str(inside)]
    write_manifest(tmp_path / "pack/openpeon.json", categories(task_complete=files))
    (tmp_path / "alias").symlink_to(tmp_path / "pack")
    pack = manifest.load(tmp_path / "alias")
    assert names(pack, "turn_end") == ["in.wav"]
    assert len(pack.warnings) == 4 and all("outside" in warning for warning in pack.warnings)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"{", "not valid JSON.*line 1"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "JSON object"),
        (b"{}", "phrases.*categories"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
        (b" " * 3_000_000, "limit of 2 MB"),
        (json.dumps(categories(task_complete=["a.wav"] * 5001)).encode(), "over 5,000 entries"),
    ],
    ids=range(7),
)
def test_an_unusable_manifest_says_why(tmp_path, content, complaint):
    (tmp_path / "manifest.json").write_bytes(content)
    with pytest.raises(NarratorError, match=complaint):
        manifest.load(tmp_path)


KEYS = st.sampled_from(["variants", "sounds", "file", "text", "label", "sha256", "agent_yield", "task.error", "a"])
LEAVES = st.none() | st.integers() | st.sampled_from(["a", "a.wav", ".", "", "\0", "x" * 5000, "\ud800"])
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["phrases", "categories"]), st.dictionaries(KEYS, JSON), JSON, LEAVES)
def test_entries_of_any_shape_leave_the_good_one(tmp_path, kind, entries, other, file):
    good = [{"file": file}, other, {"file": write_tone(tmp_path / "a.wav", seconds=0.01).name}]
    entries["good"] = {"variants": good, "sounds": good}
    table = {kind: entries} | dict.fromkeys(["events", "category_aliases", "name", "cesp_version"], other)
    (tmp_path / "manifest.json").write_text(json.dumps(table))
    assert manifest.load(tmp_path).phrases["good"][-1].path == tmp_path / "a.wav"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 400), st.integers(0, 12), st.binary(max_size=4) | st.sampled_from([b"null", b"[]", b"{}", b'"']))
def test_a_mangled_manifest_is_refused_or_stays_inside_its_folder(tmp_path, at, removed, inserted):
    file = chime_pack(tmp_path, {"agent_yield": ["a"]}, {"a": 2, "b": 1}) / "manifest.json"
    content = file.read_bytes()
    file.write_bytes(content[:at] + inserted + content[at + removed :])
    try:
        pack = manifest.load(tmp_path)
    except NarratorError as error:
        assert str(file) in str(error)
    else:
        assert {clip.path for clip in pack.clips()} <= set(tmp_path.glob("*.wav"))


def test_packs_of_other_players_are_found_by_name(home):
    folder = write_manifest(home / ".openpeon/packs/Harbour/openpeon.json", categories())
    assert library.locate("harbour", home) == folder
    with pytest.raises(NarratorError, match="packs list"):
        library.locate("harbor", home)
    assert library.locate("harbour", home) != library.locate("harbour", chime_pack(home / "at/harbour", {}, {}).parent)
