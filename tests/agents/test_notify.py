import pytest

from narrator.agents.notify import from_arguments
from narrator.errors import NarratorError
from tests.agents.recordings import REPLY, payload


@pytest.mark.parametrize(
    ("source", "event", "summary", "sent", "expected"),
    [
        ("deploy", None, "It is live.", None, ("deploy", "turn_end", "It is live.")),
        ("aider", "done", None, None, ("aider", "turn_end", "")),
        ("ci", " Error ", "Tests failed.", None, ("ci", "error", "Tests failed.")),
        ("Open-Code", "DECISION_REQUIRED", None, None, ("opencode", "decision", "")),
        ("bot", None, None, {"message": "Merged."}, ("bot", "turn_end", "Merged.")),
        ("bot", None, None, {"status": 1}, None),
        ("codex", None, None, payload("codex", "notify"), ("codex", "turn_end", REPLY)),
        ("codex", None, None, payload("codex", "notify.title_generation"), None),
        ("claude", None, "Mine.", payload("claude", "Stop"), ("claude", "turn_end", "Mine.")),
        ("claude", None, None, payload("claude", "UserPromptSubmit"), ("claude", "prompt", "")),
        ("claude", "prompt", None, payload("claude", "UserPromptSubmit"), ("claude", "prompt", "")),
        ("claude", None, None, payload("claude", "SubagentStop"), None),
    ],
)
def test_what_a_script_reports(source, event, summary, sent, expected):
    found = from_arguments(source, event, summary, sent, "/shop", 0)
    assert (found and (found.agent, found.kind, found.text)) == expected


def test_an_unknown_event_lists_the_known_ones():
    with pytest.raises(NarratorError, match="use one of done, decision, error"):
        from_arguments("script", "finished", None, None, "/shop", 0)
