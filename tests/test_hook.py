"""The hook as a process, with a socket that only takes notes in the daemon's place."""

import json
import os
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator import client, hook, launch, paths, spool, switch, wire
from tests.agents.recordings import PAYLOADS, payload
from tests.support.product import Product, claude, stop

run_hook = Product().hook
PROMPT = "my private words"


@pytest.fixture
def received():
    requests = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            if (line := self.rfile.readline()).endswith(b"\n"):
                requests.append(json.loads(line))
                self.wfile.write(b'{"result": null}\n')

    def so_far():
        """On a busy machine the hook gives up on its reply, and spools the request."""
        spooled = [json.loads(Path(entry).read_bytes()) for entry in spool.waiting()]
        return list({json.dumps(each): each for each in [*requests, *spooled] if each["op"] != "wake"}.values())

    lock = launch.take_lock()
    with socketserver.UnixStreamServer(wire.socket_path(), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield so_far
        server.shutdown()
    os.close(lock)


def only_report(received):
    [request] = received()
    return request["report"]


def test_an_event_is_forwarded_in_silence(received, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    sent = stop('Done: "é" \\ 日本語\n🎉')
    assert run_hook(sent) == ""
    report = only_report(received)
    assert (report["agent"], report["payload"], report["problem"]) == ("claude", sent, "")
    assert report["env"] == {"CLAUDE_CODE_SESSION_ATTENDED": "0"}


def test_the_payload_may_be_the_last_argument(received):
    sent = payload("codex", "notify")
    subprocess.run(["narrator-hook", "codex", json.dumps(sent)], check=True)
    assert only_report(received)["payload"]["last-assistant-message"] == sent["last-assistant-message"]


@pytest.mark.parametrize(
    ("raw", "problem"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b'{"hook_event_name": "Sto', "not valid JSON"),
        (b"{} {}", "not valid JSON"),
        (b"hello", "not valid JSON"),
        (b"\xff\xfe\x00", "not valid JSON"),
        (b'{"error": NaN}', "not valid JSON"),
        (b"[1]", "not a JSON object"),
        pytest.param(b"[" * 500_000, "not valid JSON", id="deep"),
        pytest.param(b'{"error": ' + b"9" * 5000 + b"}", "not valid JSON", id="long number"),
    ],
)
def test_bad_input_is_silent_and_its_cause_is_passed_on(raw, problem, received):
    assert run_hook(raw) == ""
    assert problem in only_report(received)["problem"]


def test_a_payload_past_the_limit_is_refused(received, home):
    (home / "large").write_bytes(json.dumps(stop("x" * wire.MAX_PAYLOAD_BYTES)).encode())
    with open(home / "large") as large:
        subprocess.run(["narrator-hook", "claude"], stdin=large, check=True)
    assert only_report(received)["problem"] == "the payload is over 16 MB"


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b'\xef\xbb\xbf{"text": "a"}\r\n', "a"),
        (b'{"text": "caf\xe9"}', "caf\ufffd"),
        (b'{"text": "cut \\ud83c"}', "cut ?"),
    ],
)
def test_damaged_text_still_arrives(raw, text, received):
    run_hook(raw)
    assert only_report(received)["payload"] == {"text": text}


def test_stdin_that_never_closes(received):
    with subprocess.Popen(["narrator-hook", "claude"], stdin=subprocess.PIPE) as process:
        process.stdin.write(json.dumps(stop("Done.")).encode())
        process.stdin.flush()
        assert process.wait(20) == 0
    assert only_report(received)["payload"]["last_assistant_message"] == "Done."


@pytest.mark.parametrize(
    "command",
    ["narrator-hook", "narrator-hook --help", "narrator-hook claude <&-", "narrator-hook claude >&- 2>&-"],
)
def test_any_way_of_calling_it_exits_zero(command, received):
    sent = json.dumps(claude("UserPromptSubmit", prompt="/tts-on")).encode()
    done = subprocess.run(command, shell=True, input=sent, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_unusable_state_folder(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("NARRATOR_HOME", str(home / "file/narrator"))
    assert run_hook(stop("Done.")) == ""
    answer = json.loads(run_hook(claude("UserPromptSubmit", prompt="/tts-off")))
    assert answer["decision"] == "block"
    assert "could not" in answer["reason"]


def test_while_off_nothing_is_sent_kept_or_started():
    switch.turn(False)
    for sent in (stop("Done."), b"not JSON"):
        assert run_hook(sent) == ""
    assert os.listdir(paths.state_dir()) == [switch.FILE_NAME]
    run_hook(claude("UserPromptSubmit", prompt="/tts-off"))
    assert (client.daemon_pid(), spool.waiting()) == (None, [])


def test_cursor_running_claude_codes_hooks_is_not_reported_twice(received):
    run_hook(stop("Done.", cursor_version="2.0"))
    assert received() == []


@pytest.mark.parametrize(
    ("agent", "sent"),
    [
        ("claude", claude("UserPromptSubmit", prompt=PROMPT)),
        ("claude", claude("UserPromptSubmit", prompt=f"<task-notification>{PROMPT}")),
        ("claude", claude("PostToolUse", tool_response=PROMPT, a_field_of_a_later_version=PROMPT)),
        ("gemini", claude("AfterAgent", prompt=PROMPT)),
        ("codex", {"type": "agent-turn-complete", "input-messages": [PROMPT]}),
    ],
)
def test_the_users_prompt_goes_no_further(agent, sent, received):
    run_hook(sent, agent)
    assert "private" not in json.dumps(only_report(received))


def test_no_recorded_prompt_passes_the_filter():
    files = [file for file in PAYLOADS.glob("*/*.json") if "@@" in file.read_text()]
    assert len(files) > 8
    assert [file for file in files if "@@" in json.dumps(hook.forwarded(json.loads(file.read_text())))] == []


@pytest.mark.parametrize(
    ("agent", "sent", "answer"),
    [
        (
            "claude",
            claude("UserPromptSubmit", prompt="/tts-off"),
            '{"decision": "block", "reason": "Narration off."}\n',
        ),
        ("codex", claude("UserPromptSubmit", prompt="$tts-off"), '{"decision": "block", "reason": "Narration off."}\n'),
        ("gemini", claude("BeforeAgent", prompt="/tts-off"), '{"decision": "deny", "reason": "Narration off."}\n'),
        ("opencode", {"type": "command", "prompt": "/tts-off "}, "Narration off."),
        (
            "cursor",
            claude("beforeSubmitPrompt", prompt="/tts-off"),
            '{"continue": false, "user_message": "Narration off."}\n',
        ),
    ],
)
def test_a_command_is_obeyed_and_kept_from_the_model(agent, sent, answer, received):
    assert run_hook(sent, agent) == answer
    assert not switch.is_on()
    assert "Narration on." in run_hook({**sent, "prompt": "/tts-on"}, agent)
    assert switch.is_on()
    assert received() == []


def test_replay_and_brief_work_while_off(received):
    switch.turn(False)
    for prompt in ("/tts-replay 3", "/tts-brief"):
        run_hook(claude("UserPromptSubmit", prompt=prompt))
    assert {each["op"]: each.get("nth_last") for each in received()} == {"replay": 3, "brief": None}


@pytest.mark.parametrize(
    ("prompt", "command"),
    [
        (" /TTS-Off \r\n", ("tts-off", "")),
        ("/narrator:tts-on", ("tts-on", "")),
        ("tts-on", ("tts-on", "")),
        ("$tts-replay 2", ("tts-replay", "2")),
        ("narrator:tts-replay\n\nThe command's text.\n\n/tts-replay 2", ("tts-replay", "2")),
        ("why does /tts-off not work?", None),
        ("tts-off is broken, please fix it", None),
        ("/tts-offline", None),
        ("", None),
        (["/tts-off"], None),
    ],
)
def test_which_prompts_are_commands(prompt, command):
    assert hook.command_in(claude("UserPromptSubmit", prompt=prompt)) == command


def test_only_the_user_gives_commands():
    assert not hook.command_in(claude("UserPromptSubmit", prompt="/tts-off", agent_id="a subagent"))
    assert not hook.command_in(claude("AfterAgent", prompt="/tts-off"))


def test_it_imports_only_compiled_standard_modules_beyond_what_python_starts_with(received):
    script = (
        "import os, sys; before = set(sys.modules); from narrator import hook\n"
        "os._exit = lambda _: print(*set(sys.modules) - before); hook.main()"
    )
    sent = json.dumps(stop("Done."))
    loaded = subprocess.check_output([sys.executable, "-c", script, "claude", sent], text=True).split()
    assert {name for name in loaded if not name.startswith("narrator")} <= {"_json", "_socket", "_signal", "fcntl"}
    assert only_report(received)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(JSON, st.integers(0, 40))
def test_the_quick_json_agrees_with_the_standard_one(value, cut):
    line = wire.to_json(value)
    assert (json.loads(line), line.count(b"\n")) == (value, 1)
    for text in (json.dumps(value, indent=1), json.dumps(value)[:cut]):
        try:
            expected = json.loads(text)
        except ValueError:
            with pytest.raises(ValueError):
                wire.from_json(text)
        else:
            assert wire.from_json(text) == expected
