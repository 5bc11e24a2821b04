"""The packs commands, and moving from agent-chime."""

import json

import pytest

from narrator.audio import clips
from narrator.config import file
from narrator.packs import manifest
from tests.packs.making import categories, chime_pack, write_manifest, write_tone
from tests.support.product import claude, stop
from tests.support.whisper import transcribe


def test_list_use_and_stop_using(narrator, home):
    chime_pack(home / "mine", {"agent_yield": ["a", "dangling"]}, {"a": 2})
    write_manifest(home / ".openpeon/packs/hollow/openpeon.json", categories(task_complete=["gone.wav"]))
    assert "'dangling'" in narrator.run("packs", "use", "mine", "--mode", "clip", cwd=home).stderr
    rows = [(row["name"], row["active"], row["clips"]) for row in narrator.json("packs", "list")]
    assert rows == [("hollow", False, 0), (str(home.resolve() / "mine/manifest.json"), True, 2), ("ambient", False, 0)]
    assert "no clip to play" in narrator.run("packs", "use", "hollow", check=False).stderr
    assert file.load().pack.mode == "clip" and "mine" in file.load().pack.path
    narrator.run("packs", "use", "none")
    assert file.load().pack.path == ""


def test_check_decodes_every_clip(narrator, home):
    table = categories(task_complete=[write_tone(home / "a.mp3").name], user_spam=[write_tone(home / "b.wav").name])
    write_manifest(home / "openpeon.json", table)
    assert narrator.run("packs", "check", home).stdout.endswith("2 clips, no faults.\n")
    (home / "b.wav").write_text("Not audio.")
    table["categories"]["task.complete"]["sounds"] = [{"file": "a.mp3", "sha256": "0" * 64}, {"file": "gone.wav"}]
    write_manifest(home / "openpeon.json", table)
    checked = narrator.run("packs", "check", home, "--json", check=False)
    missing, changed, damaged = json.loads(checked.stdout)["faults"]
    assert checked.returncode == 1 and "gone.wav" in missing and "sha256" in changed and "b.wav is not" in damaged


@pytest.mark.slow
def test_a_pack_built_in_a_chosen_voice_says_its_phrases(narrator, home):
    (home / "mine.txt").write_text("[turn_end]\nThe kettle is on.\n[error]\nSomething went wrong.\n")
    narrator.run("packs", "build", home / "mine.txt", "--voice", "bm_george")
    narrator.run("packs", "use", "mine")
    built = manifest.load(narrator.home / file.load().pack.path).clips()
    heard = [transcribe(clips.decode(clip.path)).strip(".") for clip in built]
    assert heard == ["the kettle is on", "something went wrong"]


def test_a_heading_that_is_no_event_is_pointed_out(narrator, home):
    narrator.use_quick_voice()
    (home / "mine.txt").write_text("[turn_end]\nAll done.\n[eror]\nOh no.\n")
    assert "Only a route can play eror" in narrator.run("packs", "build", home / "mine.txt", "--out", home / "p").stderr
    assert len(manifest.load(home / "p").clips()) == 2


@pytest.mark.slow
def test_ambient_is_built_when_needed_and_voices_each_agent(narrator, speaker):
    narrator.use_quick_voice()
    assert "Built 36 clips" in narrator.run("packs", "use", "ambient").stdout
    assert "Built" not in narrator.run("packs", "use", "ambient").stdout
    manifest.load(narrator.home / file.load().pack.path).clips()[0].path.unlink()
    assert "Built" in narrator.run("packs", "use", "ambient").stdout
    for source, event, phrase in (("codex", "done", "turn_end.codex"), ("claude", "prompt", "prompt")):
        assert f"phrase {phrase}, " in narrator.run("-v", "notify", "--source", source, "--event", event).stderr
    speaker.clear()
    narrator.hook(claude("SessionStart", source="startup"))
    assert len(speaker.wait_for_speech(0.3)) > 2400


def test_import_finds_the_users_file_and_keeps_other_settings(narrator, home):
    folder = chime_pack(home / ".config/agent-chime/voicepack", {"agent_yield": ["a"]}, {"a": 1}).parent
    route = {"pattern": r"\d+ 'failed\"", "phrases": ["a"], "events": ["ERROR_RETRY"]}
    write_manifest(folder / "config.json", {"volume": 0.6, "voicepack": {"enabled": True, "routes": [route]}})
    narrator.configure("speed = 1.2  # Mine\n")
    narrator.run("config", "import")
    narrator.run("config", "import", folder / "config.json")
    settings = file.load()
    assert (settings.speed, settings.volume) == (1.2, 0.6) and "# Mine" in file.path().read_text()
    assert [(each.pattern, each.events) for each in settings.pack.routes] == [(route["pattern"], ("error",))]
    assert narrator.run("packs", "check").stdout.endswith("1 clip, no faults.\n")


DONE, ASK = "I updated the docs.", "Which database should I use?"
QUESTION = {"hook_event_name": "PreToolUse", "tool_input": {"question": ASK}}
TURN = {"type": "agent-turn-complete"}
CALLS = [
    (["--source", "opencode", "--event", "AGENT_YIELD", "--summary", DONE], None, "turn_end", DONE),
    (["--source", "open-code", "--event", "decision-required", "--summary", ASK], None, "decision", ASK),
    (["--source", "opencode", "--event", "error_retry", "--backend", "espeak"], None, "error", ""),
    (["--source", "claude"], stop(DONE), "turn_end", DONE),
    (["--source", "claude"], {"hook_event_name": "Notification", "message": DONE}, "turn_end", DONE),
    (["--source", "claude"], QUESTION | {"tool": {"name": "AskUserQuestion"}}, "decision", ASK),
    (["--source", "claude", "--summary", "Pick one."], QUESTION | {"tool": "AskUserQuestion"}, "decision", "Pick one."),
    (["--source", "codex", json.dumps(TURN | {"last-assistant-message": DONE})], None, "turn_end", DONE),
    (["--source", "codex"], TURN | {"content": [{"text": "I added tests."}]}, "turn_end", "tests"),
]  # fmt: skip


@pytest.mark.slow
def test_notify_takes_agent_chimes_flags_and_payloads(narrator, speaker):
    narrator.use_quick_voice()
    for count, (arguments, payload, event, words) in enumerate(CALLS, 1):
        narrator.run("notify", "--wait", *arguments, input=json.dumps(payload) if payload else "")
        rows = narrator.history()
        assert (len(rows), rows[0]["event"], rows[0]["fate"]) == (count, event, "spoken"), arguments
        assert words in rows[0]["summary"]
    for unheard in ("", json.dumps(QUESTION | {"tool_name": "Bash"})):
        narrator.run("notify", "--source", "claude", "--wait", input=unheard)
    assert len(narrator.history()) == len(CALLS)
    assert "not a JSON object" in narrator.run("notify", "--source", "claude", input="{", check=False).stderr
