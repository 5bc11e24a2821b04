import json
import os
import re
import stat
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

import pytest

from narrator.errors import NarratorError
from narrator.install import changes, findings, hook_entries, planner
from narrator.install.clients import CLIENTS, Claude
from narrator.install.jsonc import Document
from tests.support.machine import ROOT

SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
CROWDED = """\
// My settings. Don't "tidy" them.
{
    "$schema": "https://example.com/schema.json", /* not a // comment */
    "env": {"GREETING": "caf\\u00e9 é \\"quoted\\" /* text */", "RATIO": 1.50},
    "hooks": {
        // Formats every edit
        "PostToolUse": [
            {"matcher": "Edit", "hooks": [{"type": "command", "command": "prettier --write ."}]} // last
        ],
        "Stop": [{"hooks": [{"type": "command", "command": "narrator-hook claude"}]}],
        "SessionStart": [],
        "SessionEnd": [ /* none yet */ ]
    },

    "permissions": { "allow": [ "Bash(npm test:*)" ] }   // and no comma
}
"""
AS_SAVED = {
    "crowded": CROWDED,
    "byte-order mark": "\ufeff" + CROWDED,
    "CRLF": CROWDED.replace("\n", "\r\n"),
    "tabs": CROWDED.replace("    ", "\t"),
    "trailing blanks": CROWDED.replace("\n", "  \n") + "\n\n",
    "no final line break": CROWDED.rstrip(),
    "one line": json.dumps(Document(CROWDED).value, separators=(",", ":")),
    "no hooks": '{\n  "model": "opus"\n}\n',
    "empty hooks": '{"hooks": {}}',
    "duplicate key": '{"hooks": {"Stop": []}, "hooks": {}}',
    "empty object": "{}",
    "empty file": "",
    "only a comment": "// nothing yet",
}


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def load(path):
    return Document(path.read_bytes().decode())


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def events_with_our_hook(path):
    return sorted(route[1] for route, _ in hook_entries.ours(load(path)))


def is_subsequence(part, whole):
    remaining = iter(whole)
    return all(character in remaining for character in part)


@pytest.mark.parametrize(
    ("agent", "form"),
    [*product(["claude"], AS_SAVED), *product(["codex", "gemini", "cursor"], ["crowded", "one line", "empty file"])],
)
def test_install_only_adds_and_uninstall_restores_every_byte(agent, form, home, run):
    path = save(home / SETTINGS[agent], AS_SAVED[form])
    before = files_in(home)
    run("install", agent, "--yes")
    text = path.read_bytes().decode()
    assert is_subsequence(AS_SAVED[form], text)
    assert events_with_our_hook(path) == sorted(CLIENTS[agent]().entries())
    assert text.count("\r\n") == (text.count("\n") if form == "CRLF" else 0)
    assert Path(f"{path}.narrator-backup").read_bytes() == before[path]

    installed = files_in(home)
    assert "already installed" in run("install", agent, "--yes")
    assert files_in(home) == installed
    run("uninstall", agent)
    assert files_in(home) == before


def test_on_a_new_machine_uninstall_leaves_no_file(home, run):
    before = files_in(home)
    run("install", *CLIENTS, "--yes")
    assert tomllib.loads((home / ".gemini/commands/tts-off.toml").read_text())["prompt"].startswith("narrator:tts-off")
    assert stat.S_IMODE((home / SETTINGS["claude"]).stat().st_mode) == 0o600
    run("uninstall")
    assert files_in(home) == before
    assert run("uninstall").count("nothing to remove") == len(CLIENTS)


def test_what_the_user_changed_in_between_survives_uninstall(home, run):
    path = save(home / SETTINGS["claude"], CROWDED)
    run("install", "claude", "--yes")
    theirs = {"type": "command", "command": "say done"}
    save(path, load(path).add(("hooks", "Stop", 1, "hooks"), theirs).add((), "dark", "theme").text)
    run("uninstall")
    after = load(path)
    assert after.value["theme"] == "dark"
    assert after.value["hooks"]["Stop"] == [*Document(CROWDED).value["hooks"]["Stop"], {"hooks": [theirs]}]
    assert "NARRATOR" not in after.text
    assert re.findall(r"/[/*] .*", after.text.replace('"dark"', ""))[:5] == re.findall(r"/[/*] .*", CROWDED)[:5]


def test_hooks_are_found_after_the_client_has_rewritten_the_file(home, run):
    path = save(home / SETTINGS["claude"], '{"model": "opus"}')
    run("install", "claude", "--yes")
    save(path, json.dumps(load(path).value, indent=1, sort_keys=True))
    assert "already installed" in run("install", "claude", "--yes")
    run("uninstall")
    assert load(path).value == {"model": "opus"}


def test_a_symlink_and_its_targets_mode_stay(home, run):
    target = save(home / "dotfiles/claude.json", CROWDED)
    target.chmod(0o640)
    link = home / SETTINGS["claude"]
    link.parent.mkdir()
    link.symlink_to("../dotfiles/claude.json")
    run("install", "claude", "--yes")
    assert "Stop" in events_with_our_hook(target)
    assert os.listdir(target.parent) == ["claude.json"], "the backup does not belong in a repository"
    run("uninstall")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (CROWDED, 0o640)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n  "a": 1,\n  "b": tru\n}', "line 3: not valid JSON"),
        ('{\r\n  "a": 1\r\n  "b": 2\r\n}', "line 3: not valid JSON"),
        ('/* a\nb */ {\n"a": [1,]}', "line 3: not valid JSON"),
        ("{}\n/* never closed", "line 2: not valid JSON"),
        ("\n[]", "line 2: the file must hold a JSON object"),
        ('{\n"hooks": null}', "line 2: `hooks` must be an object"),
        ('{"hooks": {\n\n"Stop": {}}}', "line 3: `hooks.Stop` must be a list"),
        ('{\n"a": "é"}'.encode("latin-1"), "line 2: this is not UTF-8"),
        ("{}".encode("utf-16"), "line 1: this is not UTF-8"),
        pytest.param("[" * 200_000, "nests too deeply", id="deep"),
        pytest.param(" " * changes.MAX_FILE_BYTES + "{}", "at most 8 MB", id="large"),
    ],
)
def test_a_broken_file_is_refused_and_the_other_agents_go_ahead(content, message, home, run):
    path = save(home / SETTINGS["claude"], content)
    before = files_in(path.parent)
    with pytest.raises(NarratorError, match=f"{re.escape(str(path))}.*{re.escape(message)}"):
        run("install", "claude", "codex", "--yes")
    assert files_in(path.parent) == before
    assert "Stop" in events_with_our_hook(home / SETTINGS["codex"])


def test_uninstall_passes_over_a_broken_file_that_it_never_touched(home, run):
    save(home / SETTINGS["cursor"], "{broken")
    assert "Cursor: nothing to remove" in run("uninstall")


def test_a_read_only_file_is_refused(home, run):
    path = save(home / SETTINGS["codex"], "{}")
    path.chmod(0o444)
    home.chmod(0o755)
    script = (
        "import os; from narrator.install import changes; from pathlib import Path\n"
        "if os.getuid() == 0: os.setuid(65534)\n"
        f"changes.Plan(Path()).put(Path({str(path)!r}), '[]')"
    )
    assert "is read-only" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr


def test_a_file_that_changes_while_the_user_is_asked_is_not_overwritten(home, run):
    path = save(home / SETTINGS["codex"], "{}")
    plan = planner.install(CLIENTS["codex"]())
    save(path, '{"new": 1}')
    with pytest.raises(NarratorError, match="changed in the meantime"):
        plan.apply()
    assert files_in(path.parent) == {path: b'{"new": 1}'}


def test_nothing_is_written_by_a_dry_run_or_without_consent(home, run):
    key = "sk-ant-api03-" + "aB3xK9" * 12
    save(home / SETTINGS["claude"], json.dumps({"env": {"ANTHROPIC_API_KEY": key}}))
    before = files_in(home)
    shown = run("install", "--dry-run")
    assert "narrator-hook" in shown
    assert key not in shown
    with pytest.raises(NarratorError, match="add --yes"):
        run("install")
    assert files_in(home) == before


def test_the_agents_are_found_by_program_or_folder(home, run, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    for folder in ("elsewhere", ".cursor"):
        (home / folder).mkdir()
    shown = run("install", "--yes")
    assert re.findall(r"(.*) is done", shown) == ["Claude Code", "Codex"]
    assert "Hooks need review" in shown
    assert sorted(os.listdir(home / "elsewhere")) == ["hooks.json", "skills"], "trust is not narrator's to grant"
    with pytest.raises(NarratorError, match="unknown agent `copilot`"):
        run("install", "copilot")


def test_the_users_own_command_of_the_same_name_stays(home, run):
    path = save(home / ".claude/commands/tts-on.md", "Mine")
    assert "is your own file" in run("install", "claude", "--yes")
    run("uninstall")
    assert files_in(home / ".claude") == {path: b"Mine"}


@pytest.mark.parametrize(
    ("script", "left_out"),
    [
        ("echo '3.0.0 (Claude Code)'", set()),
        ("echo '2.1.100 (Claude Code)'", {"Interrupt"}),
        ("echo '2.0.76 (Claude Code)'", {"Interrupt", "StopFailure"}),
        ("exit 1", {"Interrupt", "StopFailure"}),
        ("echo 1.0.90", {"Interrupt", "StopFailure", "PermissionRequest", "PostToolUseFailure", "SessionEnd"}),
    ],
)
def test_claude_code_gets_only_the_events_that_its_version_knows(script, left_out, home, run, fake_program):
    run("install", "claude", "--yes")
    fake_program("claude", script)
    assert ("Left out" in run("install", "claude", "--yes")) == bool(left_out)
    assert set(load(home / SETTINGS["claude"]).value["hooks"]) == set(Claude.EVENTS) - left_out


def test_a_moved_narrator_changes_its_hooks_in_place(home, run, monkeypatch):
    run("install", "codex", "--yes")
    path = home / SETTINGS["codex"]
    theirs = {"hooks": [{"type": "command", "command": "say done"}]}
    save(path, load(path).add(("hooks", "Stop"), theirs).text)
    monkeypatch.setenv("NARRATOR_HOME", str(home / "moved"))
    run("install", "codex", "--yes")
    ours, after = load(path).value["hooks"]["Stop"]
    assert after == theirs, "Codex trusts a hook by its position"
    assert f"{home}/moved" in ours["hooks"][0]["command"]
    assert "trust them again" in run("uninstall", "codex")


def install_from(folder, monkeypatch, script):
    hook = save(folder / "narrator-hook", f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    monkeypatch.setenv("NARRATOR_HOME", str(folder))
    return hook


@pytest.mark.parametrize(
    "name",
    [
        "with space",
        "it's",
        'a "quote"',
        "$(touch x) `y` $HOME;&",
        "日本語 é",
        "back\\slash",
        "a\nb",
        ("long" * 60 + "/") * 3,
    ],
    ids=lambda name: ascii(name[:12]),
)
def test_any_install_path_works_and_is_harmless_once_broken(name, home, run, monkeypatch):
    hook = install_from(home / name, monkeypatch, f'printf "%s %s" "$1" "$NARRATOR_HOME" > {home}/called')
    run("install", *CLIENTS, "--yes")
    commands = {
        (agent, ours["command"]) for agent, path in SETTINGS.items() for _, ours in hook_entries.ours(load(home / path))
    }
    for agent, command in commands:
        subprocess.run(command, shell=True, check=True)
        assert (home / "called").read_text() == f"{agent} {home / name}"
    assert findings.examine(CLIENTS["opencode"]()).ok

    for breaks in (lambda: hook.write_text("#!/bin/sh\necho Traceback >&2; exit 2"), hook.unlink):
        breaks()
        for _, command in commands:
            done = subprocess.run(command, shell=True, capture_output=True)
            assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    for agent in CLIENTS:
        assert "no longer exists" in findings.examine(CLIENTS[agent]()).detail


@pytest.mark.skipif(sys.platform == "darwin", reason="its file names are always UTF-8")
def test_a_path_that_json_cannot_hold_is_refused(home, run, monkeypatch):
    install_from(home / os.fsdecode(b"caf\xe9"), monkeypatch, "")
    with pytest.raises(NarratorError, match="not UTF-8"):
        run("install", "claude", "--yes")
    assert not (home / ".claude").exists()


@pytest.mark.parametrize(
    ("agent", "file", "content", "detail"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}', "all hooks are turned off"),
        ("codex", ".codex/config.toml", "", "not trusted"),
        ("codex", ".codex/config.toml", "\ufeff[features]\r\nhooks = false", "hooks are turned off"),
        ("codex", ".codex/config.toml", "[features", "not valid TOML"),
        ("gemini", ".gemini/trustedFolders.json", '{"/a": "DO_NOT_TRUST"}', "no folder is trusted"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["narrator"]}}', "hooks are turned off"),
    ],
)
def test_why_a_client_would_not_run_the_hook(agent, file, content, detail, home, run):
    save(home / file, content)
    assert findings.examine(CLIENTS[agent]()).detail == "not installed"
    run("install", agent, "--yes")
    finding = findings.examine(CLIENTS[agent]())
    assert detail in finding.detail
    assert finding.fix
    assert not finding.ok


def test_the_plugin_has_the_installers_events_and_the_packages_version():
    assert set(json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]) == set(Claude.EVENTS)
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert json.loads((ROOT / ".claude-plugin/plugin.json").read_text())["version"] == version
