import pytest

from narrator.agents import asks, failures

KEY = "sk-ant-api03-" + "aB3xK9" * 12
PADDING = "echo one two three four five six seven eight nine ten eleven twelve"


@pytest.mark.parametrize(
    ("tool", "arguments", "action"),
    [
        ("Bash", {"command": "rm -rf build", "description": "List files"}, "run `rm -rf build`"),
        ("Bash", {"command": "cd /a/b && make \\\n test; ls"}, "run `make test`, then `ls`"),
        ("Bash", {"command": "make 2>&1 || echo 'a; b && c'"}, "run `make 2>&1 || echo 'a; b && c'`"),
        ("Bash", {"command": 'echo "never closed; ls'}, 'run `echo "never closed`, then `ls`'),
        ("Bash", {"command": f"{PADDING} && git push --force"}, "run a long command that includes `git push --force`"),
        (
            "Bash",
            {"command": f"{PADDING}; {PADDING}"},
            "run a long command that starts with `echo one two three four five six seven`",
        ),
        ("Edit", {"file_path": "/a/src/client.py"}, "edit `client.py`"),
        ("WebFetch", {"url": "https://me:pw@example.com/a?token=1"}, "fetch a page from example.com"),
        ("mcp__github__createIssue", {}, "use create Issue from github"),
        (
            "apply_patch",
            {"command": "*** Update File: a/b.py\n*** Delete File: c.py\n*** Add File: d.py"},
            "delete `c.py`, and edit `b.py` and `d.py`",
        ),
        ("", {}, "use a tool"),
    ],
)
def test_a_permission_request_says_what_would_be_done(tool, arguments, action):
    assert asks.permission("claude", tool, arguments) == f"Claude wants to {action}."


@pytest.mark.parametrize(
    ("questions", "sentence"),
    [
        (None, "Codex has a question."),
        ([{"question": "Your name"}], "Codex asks: Your name?"),
        ([{"question": "Which?"}, {"question": "Why?"}], "Codex has 2 questions. First: Which?"),
        ([{"question": "Some background. " * 30 + "Shall I go on?"}], "Codex asks: Shall I go on?"),
        (
            [{"question": "Which?", "options": [{"label": "a rather long label"}] * 9}],
            "Codex asks: Which? There are 9 options.",
        ),
    ],
)
def test_a_question_is_kept_whatever_has_to_go(questions, sentence):
    assert asks.question("codex", questions) == sentence


def test_a_plan_is_named_by_its_heading():
    assert asks.plan("claude", "# Plan: Add a cache\n1. One").endswith("awaits your approval: Add a cache.")


@pytest.mark.parametrize("words_before", range(0, 32, 4))
def test_cutting_leaves_no_piece_of_a_secret(words_before):
    text = "word " * words_before + KEY
    said = [
        asks.permission("claude", "Bash", {"command": f"sudo {text}"}),
        asks.permission("claude", text, {}),
        asks.permission("claude", "Read", {"file_path": text}),
        asks.question("claude", [{"question": text, "options": [{"label": text}]}]),
        asks.plan("claude", f"# {text}"),
        failures.sentence("claude", text),
    ]
    assert "aB3" not in " ".join(said).replace(" ", "")


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("400 Your credit balance is too low", "on a billing problem"),
        ("429 You exceeded your current quota", "at its usage limit"),
        ("400 prompt is too long: 210000 tokens", "because the conversation is too long"),
        ("stream disconnected before completion", "because the connection failed"),
        ("something new", "on an API error"),
    ],
)
def test_an_api_error_is_named_by_its_kind(message, kind):
    assert failures.sentence("codex", message) == f"Codex stopped {kind}."
