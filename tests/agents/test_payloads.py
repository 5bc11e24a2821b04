"""Every recorded payload, through the hook's filter and its adapter."""

import pytest

from narrator import hook
from narrator.agents import registry
from narrator.events import Report
from tests.agents import recordings
from tests.agents.recordings import PAYLOADS, REPLY, STARTS, TRANSCRIPTS, payload

SILENT = None
_USUAL = {
    "text": "",
    "attended": True,
    "by_user": True,
    "background_tasks": 0,
    "answer_unseen": False,
    "awaits_approval": False,
}


def event(kind, text="", **fields):
    return {**_USUAL, "kind": kind, "text": text, **fields}


def permission(name, **fields):
    return event("decision", f"{name} wants to run `touch made.txt`.", **fields)


def question(name):
    return event("decision", f"{name} asks: Which database should I use? Postgres or SQLite.")


def plan(name):
    return event("decision", f"{name} has a plan that awaits your approval.", awaits_approval=True)


EXPECTED = {
    "claude": {
        "Interrupt.permission_denied": event("interrupt"),
        "Interrupt.stop": event("interrupt"),
        "Notification.idle_prompt": SILENT,
        # A decision without words is a reminder, which the policy drops if it knows of the dialog.
        "Notification.permission_prompt": event("decision", answer_unseen=True),
        "Notification.plan": event("decision", answer_unseen=True, awaits_approval=True),
        "PermissionRequest": permission("Claude", answer_unseen=True),
        "PermissionRequest.AskUserQuestion": question("Claude"),
        "PermissionRequest.ExitPlanMode": plan("Claude"),
        "PermissionRequest.subagent": permission("Claude", answer_unseen=True),
        "PostCompact": SILENT,
        "PostToolUse": event("resumed"),
        "PostToolUse.AskUserQuestion": event("resumed"),
        "PreCompact": SILENT,
        "PreToolUse.AskUserQuestion": question("Claude"),
        "PreToolUse.ExitPlanMode": plan("Claude"),
        "SessionEnd": event("session_end"),
        "SessionEnd.clear": event("session_end"),
        "SessionEnd.headless": event("session_end"),
        "SessionStart": event("session_start"),
        "SessionStart.clear": event("session_start"),
        "SessionStart.compact": SILENT,
        "SessionStart.resume": event("session_start"),
        "Stop": event("turn_end", REPLY),
        "Stop.background_shell": event("turn_end", "Started a background job.", background_tasks=1),
        "Stop.background_subagent": event("turn_end", "Started a background agent.", background_tasks=1),
        "Stop.hook_active": event("turn_end", "Follow-up reply 2."),
        "Stop.multi_block": event("turn_end", "Second final block."),
        "Stop.no_text": event("turn_end", ""),  # Nor is the transcript's last text, of another turn, taken for it
        "StopFailure.authentication": event("error", "Claude stopped because its login or key was refused."),
        "StopFailure.rate_limit": event("error", "Claude stopped on a rate limit."),
        "StopFailure.server_error": event("error", "Claude stopped on a server error."),
        "SubagentStart": SILENT,
        "SubagentStop": SILENT,
        "SubagentStop.compaction": SILENT,
        "UserPromptExpansion": SILENT,
        "UserPromptExpansion.plugin": SILENT,
        "UserPromptSubmit": event("prompt"),
        "UserPromptSubmit.slash": ("tts-on", ""),
        "UserPromptSubmit.task_notification": event("prompt", by_user=False),
    },
    "codex": {
        "Interrupt": event("interrupt"),
        "PermissionRequest": permission("Codex", answer_unseen=True),
        "PostCompact": SILENT,
        "PostToolUse": event("resumed"),
        "PostToolUse.request_user_input": event("resumed"),
        "PreCompact": SILENT,
        "PreToolUse.request_user_input": question("Codex"),
        "SessionEnd": event("session_end"),
        "SessionStart": event("session_start"),
        "SessionStart.compact": SILENT,
        "Stop": event("turn_end", REPLY),
        "Stop.no_text": event("turn_end", ""),
        "Stop.plan": event("turn_end", "Here is the plan.\n", awaits_approval=True),
        "SubagentStart": event("subagent_start"),
        "SubagentStop": event("subagent_end"),
        "UserPromptSubmit": event("prompt"),
        "UserPromptSubmit.skill": ("tts-off", ""),
        "UserPromptSubmit.subagent": SILENT,
        "notify": event("turn_end", REPLY),
        "notify.exec": event("turn_end", REPLY, attended=False),
        "notify.subagent": SILENT,
        "notify.title_generation": SILENT,
    },
    "gemini": {
        "AfterAgent": event("turn_end", REPLY),
        "AfterAgent.api_error": event("error", "Gemini stopped because the API refused its request."),
        "AfterAgent.multi_step": event("turn_end", "First final block.Second final block."),
        "AfterTool.ask_user": event("resumed"),
        "BeforeAgent": event("prompt"),
        "BeforeAgent.slash": ("tts-on", ""),
        "BeforeTool.ask_user": question("Gemini"),
        "Notification.ask_user": event("decision"),
        "Notification.exec": permission("Gemini", answer_unseen=True),
        "Notification.exit_plan_mode": plan("Gemini"),
        "PreCompress.auto": SILENT,
        "PreCompress.manual": SILENT,
        "SessionEnd": event("session_end"),
        "SessionStart": event("session_start"),
    },
    "opencode": {
        "hook.chat.message": event("prompt"),
        "hook.command.execute.before": ("tts-on", ""),
        "last-text.from-client": event("turn_end", REPLY),
        "last-text.from-client.compaction": SILENT,
        "message.part.updated": SILENT,
        "message.updated": SILENT,
        "permission.asked": permission("OpenCode"),
        "permission.replied": event("resumed"),
        "question.asked": question("OpenCode"),
        "question.rejected": event("resumed"),
        "question.replied": event("resumed"),
        "session.compacted": SILENT,
        "session.created": event("session_start"),
        "session.created.subagent": SILENT,
        "session.error": event("error", "OpenCode stopped because its login or key was refused."),
        "session.error.aborted": event("interrupt"),
        "session.idle": SILENT,  # No turn was under way
        "session.status.retry": SILENT,  # A pause of two seconds
    },
}


def result(agent, sent, time=0.0, env=None):
    if command := hook.command_in(sent):
        return command
    found = registry.interpret(Report(id="1", time=time, agent=agent, payload=hook.forwarded(sent), env=env or {}))
    if found is None:
        return SILENT
    assert (found.agent, found.cwd) == (agent, "/home/dev/project")
    if found.text is None:
        found = registry.read_final(found)
    return {name: getattr(found, name) for name in ("kind", *_USUAL)}


def sent_by_plugin(name, home):
    recorded = payload("opencode", name)
    events = [(name if name.startswith("hook.") else recorded.get("type"), recorded)]
    if name.startswith("last-text"):  # Not an event, but what the plugin fetches when a turn has ended
        idle = payload("opencode", "session.idle")
        busy = {"type": "session.status", "properties": {**idle["properties"], "status": {"type": "busy"}}}
        events = [("session.status", busy), ("message", recorded), ("session.idle", idle)]
    calls = recordings.through_plugin([{"t": 0, "event": label, "payload": each} for label, each in events], home)
    assert len(calls) <= 1
    return calls[0]["payload"] if calls else None


@pytest.mark.parametrize("file", sorted(PAYLOADS.glob("*/*.json")), ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_recorded_payload(file, home, monkeypatch):
    monkeypatch.setattr("narrator.agents.transcript.FLUSH_WAIT_S", 0)
    agent, name = file.parent.name, file.stem
    sent = payload(agent, name)
    sequence = recordings.records(agent, "event_sequence")
    time = STARTS[agent] + next((each["t"] for each in sequence if each["payload"] == sent), 3600)
    if agent == "opencode":
        sent = sent_by_plugin(name, home)
    elif "transcript_path" in sent and (agent, name) != ("codex", "Stop.no_text"):
        sent["transcript_path"] = str(TRANSCRIPTS / agent / "interactive.jsonl")
    assert (sent and result(agent, sent, time)) == EXPECTED[agent][name]


@pytest.mark.parametrize(
    ("env", "attended"),
    [
        ({"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ATTENDED": "1"}, True),
        ({"CLAUDE_CODE_ENTRYPOINT": "sdk-cli", "CLAUDE_CODE_SESSION_ATTENDED": "0"}, False),
        ({"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}, False),
        ({"CLAUDE_CODE_ENTRYPOINT": "sdk-ts", "CLAUDE_CODE_SESSION_ATTENDED": "1"}, True),
    ],
)
def test_claudes_environment_tells_whether_a_script_runs_it(env, attended):
    assert result("claude", payload("claude", "Stop"), env=env)["attended"] is attended


def test_codexs_transcript_tells_whether_a_script_runs_it():
    sent = {**payload("codex", "Stop"), "transcript_path": str(TRANSCRIPTS / "codex/exec.jsonl")}
    assert result("codex", sent)["attended"] is False


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("AfterAgent", event("turn_end", REPLY)),
        ("AfterAgent.api_error", event("error", "Gemini stopped on an API error.")),
    ],
)
def test_without_its_transcript_geminis_garbled_payload_serves(name, expected):
    assert result("gemini", {**payload("gemini", name), "transcript_path": ""}) == expected


def test_a_long_pause_between_opencodes_retries_is_announced():
    sent = {**payload("opencode", "session.status.retry"), "directory": "/home/dev/project"}
    a_minute_before = sent["properties"]["status"]["next"] / 1000 - 60
    assert result("opencode", sent, a_minute_before) == event("error", "OpenCode is held up on a rate limit.")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"hook_event_name": "sessionStart"}, event("session_start")),
        ({"hook_event_name": "beforeSubmitPrompt", "prompt": "Fix it"}, event("prompt")),
        ({"hook_event_name": "beforeSubmitPrompt", "prompt": "/tts-off"}, ("tts-off", "")),
        ({"hook_event_name": "afterAgentResponse", "text": "Fixed."}, event("turn_end", "Fixed.")),
        ({"hook_event_name": "stop", "status": "completed"}, SILENT),
        ({"hook_event_name": "stop", "status": "aborted"}, event("interrupt")),
        ({"hook_event_name": "stop", "status": "error"}, event("error", "Cursor stopped on an error.")),
        ({"hook_event_name": "sessionEnd"}, event("session_end")),
    ],
)
def test_a_payload_as_cursors_documentation_gives_it(fields, expected):
    sent = {"conversation_id": "c", "generation_id": "g", "workspace_roots": ["/home/dev/project"], **fields}
    assert result("cursor", sent) == expected
