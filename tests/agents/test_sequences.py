"""Each client's recorded session, replayed on a fake clock through the real policy."""

import itertools
import json
from collections import deque

import pytest

from narrator import hook
from narrator.agents.transcript import time_of
from narrator.install.clients import CLIENTS
from tests.agents import recordings
from tests.agents.recordings import STARTS
from tests.daemon.desk import Desk


class Replay:
    """The transcript grows as the clock moves, as it did beside the real client."""

    def __init__(self, agent, home):
        self.agent, self.home, self.transcript = agent, home, home / "transcript.jsonl"
        self.events = recordings.records(agent, "event_sequence")
        lines = [] if agent == "opencode" else recordings.records(agent, "interactive")
        self._unwritten = deque(lines)
        self.desk = Desk()
        self.desk.now = STARTS[agent]
        self.desk.restart()
        self.heard = []

    def play(self, until_s=1000):
        events = [each for each in self.events if each["t"] <= until_s]
        for each in recordings.through_plugin(events, self.home) if self.agent == "opencode" else events:
            self._advance(STARTS[self.agent] + each["t"])
            sent = each["payload"]
            if "transcript_path" in sent:
                sent = {**sent, "transcript_path": str(self.transcript)}
            self.desk.report(self.agent, hook.forwarded(sent))
            self.heard += self.desk.hear()
        self._advance(STARTS[self.agent] + min(until_s, self.events[-1]["t"]))
        return self.heard

    def walk_away(self):
        """What is said in the next ten minutes, and when, if the client does nothing more."""
        return self.desk.wait(600, step_s=10)

    def states(self):
        return [session.state for session in self.desk.parts.ledger.sessions]

    def _advance(self, moment):
        while self.desk.now < moment:
            self.desk.now = min(self.desk.now + 1, moment)
            with self.transcript.open("a") as file:
                while self._unwritten and time_of(self._unwritten[0]) <= self.desk.now:
                    print(json.dumps(self._unwritten.popleft()), file=file)
            if self.desk.now < moment:
                self.heard += self.desk.hear()


@pytest.fixture
def replay(home):
    made = []
    yield lambda agent: made.append(Replay(agent, home)) or made[-1]
    for each in made:
        each.desk.close()


PULL_REQUEST = "Should I open a PR?"
TOUCH = "wants to run touch made.txt."
DATABASE = "asks: Which database should I use? Postgres or SQLite."
LOGIN = "stopped because its login or key was refused."
BACKGROUND = "A background task is still running."
# How each briefing ends. The opening of a long one is the summarizer's business.
SPEECH = {
    "claude": [
        PULL_REQUEST,
        "Second final block.",
        f"Claude {TOUCH}",
        "Created the file.",
        f"Claude {DATABASE}",
        "Using your choice.",
        f"Claude {TOUCH}",
        f"Claude {TOUCH}",
        f"Claude {DATABASE}",
        "Claude wants to run python3 -c 'import time; time.sleep(12)'.",
        f"Claude {LOGIN}",
        "Claude stopped on a rate limit.",
        "Claude stopped on a server error.",
        "Claude stopped because the service is overloaded.",
        f"The subagent finished. {BACKGROUND}",
        "Follow-up reply 2.",
        f"Started a background agent. {BACKGROUND}",
        "Follow-up reply 2.",
        f"Started a background job. {BACKGROUND}",
        "Follow-up reply 2.",
        "Default reply.",
        *["Paused reply.", "Second final block."] * 5,
    ],
    "codex": [
        PULL_REQUEST,
        "Second final block.",
        f"Codex {TOUCH}",
        "Created the file.",
        f"Codex {TOUCH}",
        "Codex stopped because the service is overloaded.",
        f"Codex {LOGIN}",
        f"Spawned a subagent. {BACKGROUND}",
        f"Codex {DATABASE}",
        "Using your choice.",
        "The plan awaits your approval.",
    ],
    "gemini": [
        PULL_REQUEST,
        "Second final block.",
        f"Gemini {TOUCH}",
        "Created the file.",
        f"Gemini {TOUCH}",
        f"Gemini {DATABASE}",
        "Using your choice.",
        "Gemini stopped because the API refused its request.",
        "The subagent finished.",
    ],
    "opencode": [
        PULL_REQUEST,
        "Second final block.",
        f"OpenCode {TOUCH}",
        "Created the file.",
        f"OpenCode {TOUCH}",
        f"OpenCode {DATABASE}",
        "Using your choice.",
        f"OpenCode {DATABASE}",
        f"OpenCode {LOGIN}",
        "The subagent finished.",
    ],
}


def is_subscribed(agent, recorded):
    entry = CLIENTS[agent]().entries().get(recorded["event"])
    return entry and entry.get("matcher") in (None, recorded["payload"].get("tool_name"))


@pytest.mark.parametrize(
    ("agent", "only_installed"),
    [*itertools.product(["claude", "codex", "gemini"], [True, False]), ("opencode", False)],
)
def test_a_whole_session(agent, only_installed, replay, monkeypatch):
    monkeypatch.setattr(CLIENTS["claude"], "version", (2, 1, 358))
    session = replay(agent)
    if only_installed:
        session.events = [each for each in session.events if is_subscribed(agent, each)]
    heard = session.play()
    assert [words[-len(end) :] for words, end in zip(heard, SPEECH[agent], strict=True)] == SPEECH[agent]
    assert set(session.desk.fates()) == {"spoken"}
    assert session.states() == (["idle"] if agent == "opencode" else []), "OpenCode alone reports no exit"
    assert session.walk_away() == []


@pytest.mark.parametrize(
    ("agent", "leaves_at_s", "state", "nudges", "words"),
    [
        ("claude", 4.5, "done", 0, ""),
        ("claude", 12, "waiting", 1, f"may be waiting. Claude {TOUCH}"),
        ("claude", 22, "waiting", 3, f"is still waiting. Claude {DATABASE}"),
        ("claude", 30, "idle", 0, "the user refused"),
        ("claude", 62, "waiting", 3, LOGIN),
        ("claude", 84, "done", 0, "compaction"),
        ("codex", 10, "waiting", 1, f"may be waiting. Codex {TOUCH}"),
        ("codex", 17, "idle", 0, "the user refused"),
        ("codex", 32, "waiting", 3, LOGIN),
        ("codex", 42, "waiting", 3, DATABASE),
        ("codex", 50, "waiting", 3, "The plan awaits your approval."),
        ("gemini", 5.5, "waiting", 1, f"may be waiting. Gemini {TOUCH}"),
        ("gemini", 13.5, "idle", 0, "the user refused, which only the transcript shows"),
        ("gemini", 14, "waiting", 3, DATABASE),
        ("gemini", 22.3, "idle", 0, "Esc, which only the transcript shows"),
        ("opencode", 8, "waiting", 3, f"is still waiting. OpenCode {TOUCH}"),
        ("opencode", 8.9, "working", 0, "the user approved"),
        ("opencode", 14, "idle", 0, "the user refused"),
        ("opencode", 26, "idle", 0, "Esc"),
        ("opencode", 29, "waiting", 3, LOGIN),
        ("opencode", 32, "done", 0, "compaction"),
    ],
)
def test_a_user_who_walks_away(agent, leaves_at_s, state, nudges, words, replay):
    session = replay(agent)
    session.play(leaves_at_s)
    heard = session.walk_away()
    assert session.states() == [state]
    assert len(heard) == nudges, heard
    assert all(nudge.endswith(words) for _, nudge in heard), heard


@pytest.mark.parametrize(
    ("transcript", "cause"), [("missing.jsonl", "there is no transcript at"), ("transcript.jsonl", "had no text")]
)
def test_a_turn_without_a_message_is_still_announced_and_the_history_says_why(transcript, cause, replay, home):
    desk = replay("claude").desk
    (home / "transcript.jsonl").write_bytes(b'\xff\n{"type": "assis')
    desk.report("claude", {**recordings.payload("claude", "Stop.no_text"), "transcript_path": str(home / transcript)})
    assert desk.hear() == ["Claude ended its turn."]
    assert cause in desk.rows()[0].reason


def test_a_second_report_of_a_turn_that_follows_the_sessions_end_is_silent(replay):
    desk = replay("codex").desk
    stop = recordings.payload("codex", "Stop")
    for sent in (stop, {**stop, "hook_event_name": "SessionEnd"}, recordings.payload("codex", "notify")):
        desk.report("codex", sent)
    assert len(desk.hear()) == 1
    assert (desk.fates(), list(desk.parts.ledger.sessions)) == (["spoken"], [])
