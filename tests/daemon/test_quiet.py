import time

import pytest

from narrator.audio.surroundings import Recorder, Surroundings
from narrator.config import file
from narrator.policy.quiet import in_quiet_hours

DONE = "I fixed the login bug."
FAILED = "The build failed and I could not fix it."
CALL = Surroundings(recorders=(Recorder("Video call", "meet"),))


def turn(desk, text, seconds, **fields):
    desk.event("prompt", **fields)
    desk.now += seconds
    desk.event("turn_end", text, **fields)
    return desk.hear()


def test_a_scripts_run_is_spoken_only_if_it_failed_or_was_long(desk):
    assert turn(desk, DONE, 5, attended=False) == []
    assert turn(desk, FAILED, 5, attended=False) == [FAILED]
    assert turn(desk, DONE, 31, attended=False) == [DONE]
    assert "shorter than 30 s" in desk.rows()[0].reason


def test_a_scripts_run_gets_no_decisions_or_nudges(desk):
    desk.event("decision", "May I push?", attended=False)
    assert desk.hear() == []
    assert turn(desk, "Which database should I use?", 60, attended=False) != []
    assert desk.wait(300) == []


def test_a_minimum_turn_length_never_hides_bad_news_or_a_question(desk):
    file.set_value("quiet.min_turn_s", "10")
    assert turn(desk, DONE, 5) == []
    assert turn(desk, FAILED, 5) == [FAILED]
    assert turn(desk, "Which database should I use?", 5) == ["Which database should I use?"]
    assert turn(desk, DONE, 11) == [DONE]


def test_a_muted_project_is_recorded_but_neither_heard_nor_counted(desk):
    file.set_value("projects.My.Site.muted", "true")
    desk.event("decision", "May I push?", session="b", project="my.site")
    desk.event("turn_end", DONE)
    assert desk.hear() == [DONE]
    assert desk.wait(300) == []
    assert (desk.rows()[0].fate, desk.rows()[0].reason) == ("muted", "this project is muted")


def test_the_most_particular_voice_wins(desk):
    def voice(agent, project):
        desk.now += 5
        desk.event("turn_end", DONE, agent=agent, project=project, session=project)
        desk.hear()
        return desk.listener.takes[-1].voice.name

    assert len({voice(agent, "shop") for agent in ("claude", "codex", "gemini", "opencode")}) == 4
    file.update(
        {"voice": "af_sky", "agents": {"codex": {"voice": "am_adam"}}, "projects": {"api": {"voice": "bf_lily"}}}
    )
    assert [voice("claude", "shop"), voice("codex", "shop"), voice("codex", "api")] == ["af_sky", "am_adam", "bf_lily"]


def test_a_microphone_holds_speech_then_one_catch_up_follows(desk):
    file.set_value("quiet.microphone", "true")
    desk.listener.around = CALL
    desk.event("turn_end", DONE, session="a", project="one")
    desk.event("turn_end", DONE, session="b", project="two")
    desk.event("decision", "May I push?", session="c", project="three")
    assert desk.wait(60) == []
    assert {(row.fate, row.reason) for row in desk.rows()} == {("held", "Video call is using the microphone")}
    desk.listener.around = Surroundings()
    assert desk.hear() == ["Catching up. three. May I push?", "Finished: one and two."]
    assert {row.reason for row in desk.rows()} == {""}


def test_a_dictation_tool_can_be_ignored(desk):
    file.update({"quiet": {"microphone": True, "microphone_ignore": ["MEET"]}})
    desk.listener.around = CALL
    desk.event("turn_end", DONE)
    assert desk.hear() == [DONE]


def test_quiet_hours_hold_briefings_but_not_what_the_user_asks_for(desk):
    start, end = (time.strftime("%H:%M", time.localtime(desk.now + offset)) for offset in (-120, 600))
    file.set_value("quiet.hours", f"{start}-{end}")
    desk.event("turn_end", DONE)
    desk.do(lambda: desk.parts.requests.say("Hello."))
    assert desk.hear() == ["Hello."]
    assert [words for _, words in desk.wait(720, 60)] == [f"Catching up. shop. {DONE}"]


@pytest.mark.parametrize(
    ("hours", "hour", "expected"),
    [("22:00-08:00", 23, True), ("22:00-08:00", 7, True), ("22:00-08:00", 8, False), ("9:00 - 17:30", 17, True),
     ("9:00-17:00", 8, False), ("", 3, False)],
)  # fmt: skip
def test_quiet_hours_may_cross_midnight(hours, hour, expected):
    assert in_quiet_hours(hours, time.mktime((2027, 1, 5, hour, 0, 0, 0, 0, -1))) is expected
