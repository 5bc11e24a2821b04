import pytest

from narrator.config import file

QUESTION = "I added the cache. Which database should I use, Postgres or SQLite?"
NUDGE = "Claude in shop is still waiting. Which database should I use, Postgres or SQLite?"


def ask(desk, **fields):
    desk.event("turn_end", QUESTION, **fields)
    desk.hear()


def test_first_after_thirty_seconds_then_every_two_minutes_three_times(desk):
    ask(desk)
    assert desk.wait(900) == [(30, NUDGE), (150, NUDGE), (270, NUDGE)]


def test_finished_work_is_not_nudged_about(desk):
    desk.event("turn_end", "I fixed the bug.")
    desk.hear()
    assert desk.wait(300) == []


@pytest.mark.parametrize("kind", ["prompt", "interrupt", "session_end"])
def test_that_sessions_answer_cancels_them(desk, kind):
    ask(desk)
    desk.event(kind, session="another")
    assert len(desk.wait(30)) == 1
    desk.event(kind)
    assert desk.wait(300) == []


def test_a_dialog_that_may_have_been_approved_is_nudged_once(desk):
    desk.event("decision", "Claude wants to run the tests.", answer_unseen=True)
    desk.hear()
    assert desk.wait(600) == [(30, "Claude in shop may be waiting. Claude wants to run the tests.")]


def test_settings_give_nudges_after_every_turn_without_limit_until_any_reply(desk):
    file.update({"nudges": {"after": "every_turn", "limit": 0, "cancelled_by": "any"}})
    desk.event("turn_end", "I fixed the bug.")
    desk.hear()
    assert [words for _, words in desk.wait(2400, 30)] == ["Claude in shop is waiting for your next prompt."] * 20
    desk.event("prompt", session="another", agent="codex")
    assert desk.wait(600) == []


@pytest.mark.parametrize("key", ["nudges.enabled", "events.nudge.enabled"])
def test_they_can_be_turned_off(desk, key):
    file.set_value(key, "false")
    ask(desk)
    assert desk.wait(300) == []


def test_many_at_once_are_one_roll_call(desk):
    for name in ("one", "two", "three"):
        desk.event("decision", "May I?", session=name, project=name)
    desk.hear()
    assert desk.wait(30) == [(30, "Still waiting: one, two and three.")]


def test_they_go_on_after_a_restart(desk):
    ask(desk)
    desk.wait(30)
    desk.restart()
    assert desk.wait(900) == [(120, NUDGE), (240, NUDGE)]


def test_waking_from_sleep_gives_one_nudge_not_all_that_were_missed(desk):
    ask(desk)
    desk.now += 8 * 3600
    assert desk.hear() == [NUDGE]
    assert desk.wait(100) == []


def test_a_clock_set_back_does_not_put_them_off(desk):
    ask(desk)
    desk.now -= 86_400
    desk.hear()
    assert desk.wait(120) == [(120, NUDGE)]
    desk.event("turn_end", "I fixed the bug.")
    assert desk.hear() == ["I fixed the bug."]
