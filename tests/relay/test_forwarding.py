import subprocess
from unittest.mock import patch

import pytest

from narrator.daemon.remote import outbox
from narrator.errors import NarratorError
from narrator.relay import desk

DONE, QUESTION = "The tests pass.", "Should I deploy it to production?"
SECRET = "ghp_" + "a1B2c3D4e5" * 4


def ask(pair, **fields):
    pair.remote.event("turn_end", QUESTION, **fields)
    assert pair.heard() == [f"shop on devbox. {QUESTION}"]


def test_a_briefing_names_its_host_and_is_not_spoken_where_it_was_made(pair):
    pair.remote.event("turn_end", DONE)
    assert pair.remote.hear() == []
    assert pair.heard() == [f"shop on devbox. {DONE}"]
    assert [(row.fate, row.reason) for row in pair.remote.rows()] == [("spoken", "handed to the desk")]


def test_no_secret_path_or_whole_message_crosses(pair):
    text = f"I set the token {SECRET} and the tests pass.\n\n```\nprivate code\n```"
    pair.remote.event("prompt", session="/home/private")
    pair.remote.event("turn_end", text, session="/home/private", project="private/shop", transcript="/private.jsonl")
    assert pair.heard()
    assert SECRET not in repr(pair.received) and "private" not in repr(pair.received)


@pytest.mark.parametrize("skew_s", [0, 5 * 3600, -5 * 3600])
def test_what_waited_survives_restarts_and_is_a_catch_up_whatever_the_clocks_say(pair, skew_s):
    pair.remote.now += skew_s
    pair.remote.event("turn_end", DONE)
    assert pair.heard() == [f"shop on devbox. {DONE}"]
    pair.disconnect()
    pair.remote.event("turn_end", "The build failed.")
    assert not pair.deliver()
    assert pair.remote.fates()[-1] == "held"
    pair.pass_time(600)
    pair.remote.restart()
    pair.desk.restart()
    pair.connect()
    assert pair.heard() == ["Catching up. shop on devbox. The build failed."]
    assert pair.desk.now - pair.desk.rows()[-1].time == pytest.approx(600, abs=1)
    assert pair.heard() == []


def test_what_is_sent_again_after_a_lost_receipt_does_nothing(pair):
    async def unacknowledged(*arguments, send=desk.send):
        await send(*arguments)
        raise NarratorError("the tunnel dropped")

    pair.remote.event("prompt")
    pair.remote.event("turn_end", QUESTION)
    with patch.object(desk, "send", unacknowledged):
        assert not pair.deliver()
    pair.desk.restart()
    assert pair.heard() == [f"shop on devbox. {QUESTION}"]
    assert len(pair.received) == 6 and pair.desk.states() == ["waiting"]


def test_what_was_answered_replaced_or_too_old_is_never_sent_but_a_waiting_question_is(pair):
    pair.disconnect()
    pair.remote.event("turn_end", "The old job is done.", session="old")
    pair.remote.event("turn_end", QUESTION, session="waiting")
    pair.pass_time(2 * 3600)
    pair.remote.event("turn_end", "Should I rename it?", session="answered")
    pair.remote.event("prompt", session="answered")
    pair.remote.event("turn_end", "The build failed.")
    pair.remote.event("turn_end", DONE)
    pair.connect()
    assert pair.heard()[:2] == [f"Catching up. shop on devbox. {QUESTION}", f"shop on devbox. {DONE}"]
    assert len([row for row in pair.desk.rows() if row.event == "turn_end"]) == 2
    assert sorted(pair.remote.fates()) == ["answered", "expired", "spoken", "spoken", "superseded"]


def test_the_desk_nudges_until_the_remote_session_is_answered(pair):
    ask(pair)
    assert [words for _, words in pair.desk.wait(40)] == [f"Claude in shop on devbox is still waiting. {QUESTION}"]
    assert pair.remote.wait(40) == [] and len(pair.remote.rows()) == 1
    pair.remote.event("prompt")
    assert pair.heard() == [] and pair.desk.wait(300, 30) == []


def test_an_answer_cancels_speech_that_the_desk_has_queued(pair):
    pair.remote.event("decision", "Claude wants to run a command.", topic="bash")
    pair.remote.event("resumed", topic="another tool")
    assert pair.deliver() and pair.desk.states() == ["waiting"]
    pair.remote.event("resumed", topic="bash")
    assert pair.heard() == [] and pair.desk.fates() == ["answered"]


def test_tool_calls_are_not_sent_one_by_one(pair):
    pair.remote.event("prompt")
    for _ in range(40):
        pair.pass_time(10)
        pair.remote.event("resumed")
    assert pair.deliver() and [each.kind for each in pair.received] == ["prompt", "resumed"]


def test_an_agent_that_is_killed_is_not_waited_for(pair):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as agent:
        ask(pair, pid=agent.pid)
    pair.remote.wait(30)
    assert pair.heard() == [] and pair.desk.states() == []


def test_a_session_that_ends_before_its_summary_is_made_is_heard_and_stays_ended(pair):
    pair.remote.do(lambda: (pair.remote.accept("turn_end", QUESTION), pair.remote.accept("session_end")))
    assert pair.heard() == [f"shop on devbox. {QUESTION}"]
    assert pair.desk.states() == []


def test_switching_the_remote_off_silences_that_host_alone(pair):
    ask(pair)
    pair.remote.event("turn_end", "The build failed.", session="ended")
    pair.remote.event("session_end", session="ended")
    assert pair.deliver()
    pair.desk.event("turn_end", DONE, project="blog")
    pair.remote.turn(False)
    assert pair.heard() == [DONE]
    assert pair.desk.wait(300, 30) == []
    assert "narration was turned off on devbox" in [row.reason for row in pair.desk.rows()]


def test_a_desk_that_is_off_records_nothing_and_the_remote_says_so(pair):
    pair.desk.turn(False)
    pair.remote.event("turn_end", QUESTION)
    assert pair.heard() == [] and "off at the desk" in pair.remote.problem()
    pair.remote.event("turn_end", DONE, session="b")
    pair.pass_time(5)
    pair.desk.turn(True)
    assert pair.heard() == [] and pair.desk.rows() == [] and pair.desk.states() == []
    assert [(row.fate, row.reason) for row in pair.remote.rows()] == [("muted", "narration was off at the desk")] * 2
    assert pair.remote.problem() == ""


def test_a_replay_on_the_remote_is_of_its_own_briefing_and_is_not_kept_for_later(pair):
    def replay():
        parts = pair.remote.parts
        pair.remote.do(lambda: parts.requests.replay(parts.ledger.history.replayable(1)))

    pair.remote.event("turn_end", DONE)
    pair.deliver()
    pair.desk.event("turn_end", "The post is published.", project="blog")
    pair.desk.hear()
    for _ in range(2):
        replay()
        assert pair.heard() == [f"From devbox. {DONE}"]
    pair.disconnect()
    replay()
    assert not pair.deliver()
    pair.connect()
    assert pair.heard() == []


@pytest.mark.parametrize("side", ["desk", "remote"])
def test_a_project_muted_on_either_machine_is_silent(pair, side):
    getattr(pair, side).configure("[projects.shop]\nmuted = true\n" + (pair.settings if side == "remote" else ""))
    pair.remote.event("turn_end", QUESTION)
    assert pair.heard() == [] and pair.desk.wait(60, 30) == []
    assert getattr(pair, side).fates() == ["muted"]


def test_a_full_outbox_gives_up_activity_before_briefings(pair):
    pair.remote.event("turn_end", DONE)
    with patch.object(outbox, "MAX_WAITING", 5):
        for number in range(10):
            pair.remote.event("prompt", session=str(number))
    assert pair.heard() == [f"shop on devbox. {DONE}"] and len(pair.received) == 5


def test_without_remote_socket_the_machine_speaks_what_waited(pair):
    pair.disconnect()
    pair.remote.event("turn_end", DONE)
    pair.deliver()
    pair.remote.configure("")
    assert pair.remote.hear() == [f"Catching up. shop. {DONE}"]
    assert pair.remote.problem() == ""


def test_a_machine_without_a_voice_takes_nothing_in(pair):
    pair.desk.configure(pair.settings)
    pair.remote.event("turn_end", DONE)
    assert not pair.deliver() and "no voice either" in pair.remote.problem()
