import subprocess

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from narrator import switch
from narrator.policy.queue import MAX_ENTRIES

DONE = "I fixed the login bug."
FAILED = "The build failed and I could not fix it."
QUESTION = "Which database should I use, Postgres or SQLite?"


def test_one_agent_is_heard_without_a_name(desk):
    desk.event("turn_end", DONE)
    assert desk.hear() == [DONE]
    assert desk.fates() == ["spoken"]


def test_several_live_sessions_are_named_by_project(desk):
    desk.event("prompt", session="b", project="docs")
    desk.event("turn_end", DONE)
    assert desk.hear() == [f"shop. {DONE}"]


def test_the_agent_is_named_when_two_share_a_project(desk):
    desk.event("prompt", session="b", agent="codex")
    desk.event("turn_end", DONE)
    assert desk.hear() == [f"Claude in shop. {DONE}"]


def test_a_session_stops_being_live_after_thirty_idle_minutes(desk):
    desk.event("prompt", session="b", project="docs")
    desk.now += 31 * 60
    desk.event("turn_end", DONE)
    assert desk.hear() == [DONE]


def test_a_session_stops_being_live_when_its_process_ends(desk):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        desk.event("decision", "May I?", session="b", project="docs", pid=client.pid)
        assert desk.hear() == ["May I?"]
    desk.event("turn_end", DONE)
    assert desk.hear() == [DONE]
    assert desk.wait(60) == []


def test_the_project_is_the_repository_not_the_subfolder(desk, home):
    (home / "webshop/.git").mkdir(parents=True)
    (home / ".git").mkdir()
    desk.event("turn_end", DONE, project=f"{home}/webshop/src/api")
    desk.event("turn_end", DONE, session="b", project=f"{home}/notes")
    assert [row.project for row in desk.rows()] == ["webshop", "notes"]


def test_a_backlog_gives_the_question_then_the_failure_then_a_roll_call(desk):
    for number in range(10):
        desk.event("turn_end", DONE, session=f"s{number}", project=f"app{number}")
    desk.event("turn_end", FAILED, session="f", project="api")
    desk.event("turn_end", QUESTION, session="q", project="store")
    assert desk.hear() == [
        f"store. {QUESTION}",
        f"api. {FAILED}",
        "Finished: app0, app1, app2, app3, app4, app5, app6 and 3 more.",
    ]
    assert desk.fates() == ["merged"] * 10 + ["spoken"] * 2


def test_a_roll_call_never_calls_unfinished_work_finished(desk):
    desk.event("turn_end", DONE, session="a", project="one")
    desk.event("turn_end", DONE, session="b", project="two", background_tasks=1)
    desk.event("turn_end", DONE, session="c", project="three")
    assert desk.hear() == ["Finished: one and three. Replied: two."]


def test_routine_news_that_has_just_begun_makes_way_for_a_question(desk):
    desk.event("turn_end", DONE)
    desk.listener.meanwhile = lambda: desk.accept("decision", "May I push?", session="b", project="api")
    assert desk.hear() == ["api. May I push?", f"shop. {DONE}"]


def test_a_newer_briefing_replaces_the_unspoken_one(desk):
    desk.event("turn_end", FAILED)
    desk.event("turn_end", DONE)
    assert desk.hear() == [DONE]
    assert desk.fates() == ["superseded", "spoken"]


def test_answering_a_session_cuts_its_speech_and_no_other(desk):
    desk.event("turn_end", QUESTION)
    desk.event("turn_end", DONE, session="b", project="docs")
    desk.listener.meanwhile = lambda: desk.accept("prompt")
    assert desk.hear() == [f"docs. {DONE}"]
    assert desk.fates() == ["answered", "spoken"]


def test_a_prompt_that_the_client_sends_itself_answers_nothing(desk):
    desk.event("turn_end", QUESTION)
    desk.event("prompt", by_user=False)
    desk.event("resumed", topic="a subagent's tool")
    assert desk.hear() == [QUESTION]
    assert len(desk.wait(35)) == 1


def test_another_tool_finishing_does_not_answer_a_dialog(desk):
    desk.event("decision", "May I push?", topic="push")
    desk.event("resumed", topic="read")
    assert desk.hear() == ["May I push?"]
    desk.event("resumed", topic="push")
    assert desk.wait(300) == []


def test_a_result_outlives_its_session_but_a_dialog_does_not(desk):
    desk.event("turn_end", DONE)
    desk.event("session_end")
    desk.event("decision", "May I push?", session="b")
    desk.event("session_end", session="b")
    assert desk.hear() == [DONE]
    assert desk.fates() == ["spoken", "expired"]


def test_duplicate_reports_of_one_turn_stay_silent(desk):
    desk.event("turn_end", DONE, turn="1")
    desk.hear()
    desk.now += 60
    desk.event("turn_end", DONE + "\n", turn="1")
    assert desk.hear() == []
    desk.event("turn_end", DONE, turn="2")
    assert desk.hear() == [DONE]


def test_background_work_and_plans_are_mentioned(desk):
    desk.event("turn_end", DONE, background_tasks=2)
    assert desk.hear() == [f"{DONE} 2 background tasks are still running."]
    desk.event("turn_end", "I would add a cache.", awaits_approval=True)
    assert desk.hear() == ["I would add a cache. The plan awaits your approval."]
    assert [(row.outcome, row.needs_user) for row in desk.rows()] == [("answer", False), ("plan", True)]


def test_a_turn_without_text_is_announced_and_the_history_says_why(desk):
    desk.event("turn_end", "")
    assert desk.hear() == ["Claude ended its turn."]
    desk.now -= 10  # Long enough ago that the transcript is not waited for
    desk.event("turn_end", None, transcript="/no/such/file.jsonl", turn="2")
    assert desk.hear() == ["Claude ended its turn."]
    missing, empty = desk.rows()
    assert empty.reason == "the turn had no text"
    assert "/no/such/file.jsonl" in missing.reason


def test_old_briefings_join_one_catch_up_after_a_restart(desk):
    desk.event("turn_end", DONE, session="a", project="one")
    desk.event("turn_end", DONE, session="b", project="two")
    desk.event("turn_end", FAILED, session="c", project="three")
    desk.now += 300
    desk.restart()
    assert desk.hear() == [f"Catching up. three. {FAILED}", "Finished: one and two."]
    desk.restart()
    assert desk.hear() == []


def test_after_an_hour_only_a_session_that_still_waits_is_heard(desk):
    desk.event("turn_end", DONE, session="a", project="one")
    desk.event("turn_end", QUESTION, session="b", project="two")
    desk.now += 3700
    assert desk.hear() == [f"Catching up. two. {QUESTION}"]
    assert desk.fates() == ["expired", "spoken"]


def test_a_full_queue_drops_routine_news_with_a_reason(desk):
    desk.event("decision", "May I push?")
    for number in range(MAX_ENTRIES):
        desk.event("turn_end", "Done.", session=f"s{number}")
    assert desk.hear()[0] == "shop. May I push?"
    assert [(row.session, row.reason) for row in desk.rows() if row.fate == "expired"] == [
        ("s0", f"over {MAX_ENTRIES} briefings waited")
    ]


def test_off_records_nothing_and_on_starts_afresh(desk):
    desk.event("turn_end", QUESTION)
    desk.hear()
    switch.turn(False)
    desk.event("turn_end", DONE, session="b")
    switch.turn(True)
    assert desk.wait(300) == []
    assert desk.fates() == ["spoken"]


def test_on_while_on_changes_nothing(desk):
    desk.event("turn_end", QUESTION)
    switch.turn(True)
    switch.turn(True)
    assert desk.hear() == [QUESTION]


KINDS = st.sampled_from(["prompt", "turn_end", "decision", "resumed", "error", "interrupt", "session_end"])
STEPS = st.tuples(KINDS, st.sampled_from([DONE, FAILED, QUESTION, ""]), st.sampled_from("abc"), st.integers(0, 4))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, max_size=25))
def test_any_sequence_leaves_every_briefing_with_a_fate(desk, steps):
    for kind, text, session, then in steps:
        desk.event(kind, text, session=session, project=session)
        desk.now += [0, 0, 3, 200, 4000][then]
        if then == 2:
            desk.hear()
        if then == 3:
            desk.restart()
    desk.hear()
    for row in desk.rows():
        assert row.fate in ("spoken", "merged", "answered") or (row.fate not in ("queued", "held") and row.reason)
        assert not (row.fate == "merged" and row.event != "nudge" and (row.needs_user or row.outcome == "failed"))
        assert len(row.summary.split()) <= 35
