"""What a room hears and sees, and all that it must not."""

import json
import os
import time

import pytest

from narrator import switch
from narrator.audio.surroundings import Recorder, Surroundings
from narrator.config import file
from narrator.daemon.remote.arrivals import Arrivals
from narrator.errors import NarratorError
from narrator.relay.messages import Activity, News
from narrator.room.sharing import OPEN_FOR_S
from tests.support.machine import is_listening

FIXED = "I fixed the login bug."


def all_that_it_learns(meeting, link, stream):
    """The link tries everything that it may."""
    meeting.hear()
    answers = [link.post("/v1/brief").text]
    meeting.hear()
    for row in link.status()["recent"]:
        answers.append(link.post(f"/v1/replay/{row['id']}").text)
        meeting.hear()
    answers += [link.get("/v1/status").text, link.get("/").text]
    meeting.close_room()
    meeting.until(stream.has_ended)
    return json.dumps([answers, stream.events]).lower()


def repository(path):
    (path / ".git").mkdir(parents=True)
    return str(path)


def test_a_shared_briefing_names_its_agent_and_project_and_loses_its_addresses(meeting):
    link = meeting.open()
    stream = link.listen()
    meeting.event("turn_end", "I deployed it to db1.acme.internal and told ops@acme.com.")
    worded = "I deployed it to a server and told an address."
    assert meeting.hear() == [f"Claude in shop. {worded}"]
    assert meeting.until(stream.said) == [f"Claude in shop. {worded}"]
    assert [card["summary"] for card in link.status()["sessions"]] == [worded]
    assert "acme" not in all_that_it_learns(meeting, link, stream)
    assert "db1.acme.internal" in meeting.rows()[0].summary


def test_other_projects_are_held_until_it_closes_and_leave_no_trace(meeting):
    link = meeting.open()
    stream = link.listen()
    meeting.event("prompt", session="w", project="merger")
    meeting.event("decision", "Codex wants to sign the merger.", session="m", project="merger", agent="codex")
    for number in range(3):
        meeting.event("turn_end", "I drafted the merger.", session=f"m{number}", project="merger")
    assert meeting.wait(200, step_s=20) == []
    meeting.beside(lambda: time.sleep(0.15))  # Longer than changes are gathered for
    assert [kind for kind, _ in stream.events] == ["ping", "state"]
    for number in range(3):
        meeting.event("turn_end", FIXED, session=str(number))
    assert meeting.hear() == ["Finished: Claude in shop."]
    learnt = all_that_it_learns(meeting, link, stream)
    assert "login bug" in learnt
    assert not any(word in learnt for word in ("merger", "codex", "still working"))
    assert meeting.hear()[0] == "Catching up. Codex in merger. Codex wants to sign the merger."


def test_nothing_from_before_it_opened(meeting):
    meeting.event("decision", "Claude wants to delete the payroll.", session="waits")
    meeting.event("turn_end", "I finished the payroll.", session="done")
    meeting.hear()
    meeting.event("turn_end", "I queued the payroll.", session="queued")
    meeting.event("prompt", session="works")
    meeting.now += 20
    opened_at = meeting.now
    link = meeting.open()
    stream = link.listen()
    assert link.status()["sessions"] == link.status()["recent"] == []
    assert meeting.wait(200, step_s=20) == []  # Not even a nudge
    meeting.event("session_start", session="waits")
    meeting.event("prompt", session="done")
    meeting.event("prompt", session="works")
    assert meeting.wait(200, step_s=20) == []
    cards = link.status()["sessions"]
    assert sorted(card["state"] for card in cards) == ["idle", "working", "working"]
    assert all(card["since"] >= opened_at for card in cards)
    assert "payroll" not in all_that_it_learns(meeting, link, stream)


def test_an_event_that_was_spooled_before_it_opened_is_not_shared(meeting):
    link = meeting.open()
    meeting.now -= 5
    meeting.event("turn_end", FIXED)
    meeting.now += 10
    assert (meeting.hear(), link.status()["sessions"], meeting.fates()) == ([], [], ["held"])


def test_private_speech_is_cut_when_a_room_opens(meeting):
    meeting.event("turn_end", FIXED, project="merger")
    request = meeting.opening("/shop")
    meeting.listener.meanwhile = lambda: meeting.host.open_room(request)
    assert (meeting.hear(), meeting.fates()) == ([], ["held"])


def test_what_the_host_asks_for_stays_off_the_page(meeting):
    meeting.event("turn_end", "I drafted the merger.", project="merger")
    link = meeting.open(everything=True)
    stream = link.listen()
    meeting.do(lambda: meeting.parts.requests.say("The merger is on."))
    meeting.do(lambda: meeting.parts.requests.replay(meeting.rows()[0]))
    assert len(meeting.hear()) == 2
    assert all(take.on_samples is None for take in meeting.listener.takes)
    assert link.post(f"/v1/replay/{meeting.rows()[0].id}").status_code == 404
    assert link.get(f"/v1/audio/{meeting.rows()[0].id}").status_code == 404
    assert "merger" not in all_that_it_learns(meeting, link, stream)


def test_a_new_room_inherits_nothing_from_the_last(meeting):
    first = meeting.open("/merger")
    meeting.event("turn_end", "I drafted the merger.", project="merger")
    meeting.hear()
    assert "merger" in first.post("/v1/brief").text
    meeting.script(first.port).post("/v1/speak", json={"text": "The merger is on."})
    second = meeting.open(everything=True)
    assert first.get("/v1/status").status_code == 401
    assert "merger" not in all_that_it_learns(meeting, second, second.listen())


def test_opening_the_same_room_again_keeps_its_link(meeting):
    assert meeting.open().url == meeting.open().url


def test_two_projects_of_one_name_are_told_apart(meeting, home):
    ours, theirs = repository(home / "ours/shop"), repository(home / "client/shop")
    os.symlink(ours, home / "link")
    link = meeting.open(f"{ours}/src")
    meeting.event("turn_end", "I drafted the merger.", session="a", project=theirs)
    meeting.event("turn_end", FIXED, session="b", project=f"{ours}/tests")
    meeting.event("prompt", session="c", project=f"{home}/link")
    assert meeting.hear() == [f"Claude in shop. {FIXED}"]
    assert len(link.status()["sessions"]) == 2
    learnt = all_that_it_learns(meeting, link, link.listen())
    assert "merger" not in learnt and str(home).lower() not in learnt
    with pytest.raises(NarratorError, match=r"several projects are called shop .*client/shop"):
        meeting.open("shop")


def test_a_name_stands_for_one_folder(meeting):
    meeting.open("Shop")
    meeting.event("turn_end", FIXED, session="a", project="/ours/shop")
    meeting.event("turn_end", "I drafted the merger.", session="b", project="/client/shop")
    assert meeting.hear() == [f"Claude in shop. {FIXED}"]


def test_a_name_means_the_folder_at_hand(meeting, home):
    ours = repository(home / "shop")
    meeting.open("shop", cwd=home)
    meeting.event("turn_end", "I drafted the merger.", session="a", project="/client/shop")
    meeting.event("turn_end", FIXED, session="b", project=ours)
    assert meeting.hear() == [f"Claude in shop. {FIXED}"]


def test_a_session_is_withheld_while_it_works_in_another_project(meeting, home):
    shop, merger = repository(home / "shop"), repository(home / "merger")
    link = meeting.open(shop)
    stream = link.listen()
    meeting.event("prompt", project=shop)
    meeting.event("turn_end", "I drafted the merger.", project=merger)
    meeting.event("prompt", session="b", project=merger)
    meeting.event("turn_end", "I copied the merger's code.", session="b", project=shop)
    assert meeting.hear() == []
    meeting.event("session_start", project=shop)
    assert "merger" not in link.post("/v1/brief").text + link.get("/v1/status").text
    meeting.hear()
    meeting.event("turn_end", FIXED, project=repository(home / "shop/worktrees/fix"))
    assert meeting.hear() == [f"Claude in shop. {FIXED}"]
    assert "merger" not in all_that_it_learns(meeting, link, stream)


def test_a_plain_folder_does_not_share_the_repositories_in_it(meeting, home):
    merger = repository(home / "code/merger")
    meeting.open(home / "code")
    meeting.event("turn_end", "I drafted the merger.", session="a", project=merger)
    meeting.event("prompt", session="b", project=f"{home}/code")
    meeting.event("turn_end", "I drafted the merger.", session="b", project=merger)
    assert meeting.hear() == []


@pytest.mark.parametrize(
    ("chosen", "heard"), [("/shop", {"here"}), ("shop", {"here", "gpu1", "gpu2"}), ("shop@GPU1", {"gpu1"})]
)
def test_other_machines_are_shared_by_name_and_never_named(meeting, chosen, heard):
    link = meeting.open(chosen)
    meeting.now += 1
    arrivals = Arrivals(meeting.parts)
    words = {"here": "apples", "gpu1": "pears", "gpu2": "plums"}
    meeting.event("decision", "Claude wants apples.")
    for host in ("gpu1", "gpu2"):
        about = {"host": host, "agent": "claude", "session": "s", "project": "shop"}
        ask = {"event": "decision", "outcome": "blocked", "needs_user": True, "by": "verbatim"}
        # The second message of one event can seem a little older than the first.
        activity = Activity(id=f"{host}-a", age_s=0, kind="decision", **about)
        news = News(id=f"{host}-n", age_s=0.1, summary=f"Claude wants {words[host]} on {host}.", **ask, **about)
        meeting.do(lambda messages=(activity, news): [arrivals.from_remote(each) for each in messages])
    stream = link.listen()
    said = " ".join([*meeting.hear(), *(words for _, words in meeting.wait(40, step_s=20))])
    assert {host for host, word in words.items() if word in said} == heard
    assert [card["state"] for card in link.status()["sessions"]] == ["waiting"] * len(heard)
    assert "Still waiting" in said or "is still waiting" in said
    assert "gpu" not in said + all_that_it_learns(meeting, link, stream)


def test_a_project_named_like_a_host_keeps_its_name(meeting):
    link = meeting.open("/example.com")
    meeting.event("decision", "Claude wants to push.", project="example.com")
    said = [*meeting.hear(), *(words for _, words in meeting.wait(30, step_s=30))]
    link.post(f"/v1/replay/{link.status()['recent'][0]['id']}")
    said += meeting.hear()
    link.post("/v1/brief")
    said += meeting.hear()
    assert len(said) == 4 and all("Claude in example.com" in words for words in said)


def test_a_muted_project_is_not_shown(meeting):
    file.set_value("projects.merger.muted", "true")
    link = meeting.open(everything=True)
    meeting.event("decision", "Claude wants to sign the merger.", project="merger")
    assert "merger" not in all_that_it_learns(meeting, link, link.listen())


def test_the_microphone_does_not_hold_a_shared_briefing(meeting):
    file.set_value("quiet.microphone", "true")
    meeting.listener.around = Surroundings(recorders=(Recorder("Zoom", "zoom"),))
    meeting.event("turn_end", FIXED, session="before")
    assert meeting.hear() == []
    meeting.open()
    meeting.event("turn_end", "I added paging.")
    assert meeting.hear() == ["Claude in shop. I added paging."]


def test_cards_put_the_longest_wait_first_then_bad_news(meeting):
    link = meeting.open(everything=True)
    meeting.event("prompt", session="1", project="working")
    meeting.event("decision", "Claude wants to push.", session="2", project="longest")
    meeting.event("error", "The disk is full.", session="3", project="failed", agent="cron")
    meeting.event("turn_end", FIXED, session="4", project="done")
    meeting.event("decision", "Claude wants to push.", session="5", project="waiting")
    meeting.event("prompt", session="6", project="left")
    meeting.event("session_end", session="6", project="left")
    assert [(card["project"], card["outcome"]) for card in link.status()["sessions"]] == [
        ("longest", "blocked"), ("waiting", "blocked"), ("failed", "failed"), ("done", "done"), ("working", None),
    ]  # fmt: skip


def test_it_survives_a_restart_with_its_link_and_its_limits(meeting):
    link = meeting.open()
    meeting.event("turn_end", FIXED)
    meeting.event("turn_end", "I drafted the merger.", session="m", project="merger")
    before = link.status()
    meeting.restart()
    assert link.status() == before
    assert meeting.hear() == [f"Claude in shop. {FIXED}"]
    meeting.close_room()
    meeting.restart()
    assert not is_listening(link.port)


def test_it_closes_by_itself_after_four_hours(meeting):
    link = meeting.open()
    stream = link.listen()
    meeting.now += OPEN_FOR_S - 0.3
    meeting.event("decision", "Claude wants to sign.", project="merger")
    assert (link.get("/v1/status").status_code, meeting.hear()) == (200, [])
    meeting.do(meeting.host.start)  # Sets the timer by the fake clock
    meeting.until(stream.has_ended)
    assert stream.of("closed") and not is_listening(link.port)
    assert meeting.hear() == ["Catching up. merger. Claude wants to sign."]


@pytest.mark.parametrize("awoken_by", ["a request", "an event", "a new daemon"])
def test_its_link_is_dead_after_the_machine_slept_through_its_end(meeting, awoken_by):
    link = meeting.open()
    meeting.now += OPEN_FOR_S
    if awoken_by == "a request":
        assert link.get("/v1/status").status_code == 401
    elif awoken_by == "an event":
        meeting.event("turn_end", FIXED)
    else:
        meeting.restart()
    assert not is_listening(link.port) and meeting.parts.conductor.audience is None


def test_turning_narration_off_empties_the_cards_and_refuses_speech(meeting):
    link = meeting.open()
    stream = link.listen()
    meeting.event("decision", "Claude wants to push.")
    switch.turn(False)
    meeting.hear()
    meeting.until(lambda: not stream.of("state")[-1]["on"])
    assert stream.of("state")[-1]["sessions"] == []
    assert link.post("/v1/brief").status_code == 409
    assert meeting.script(link.port).post("/v1/speak", json={"text": "Hello."}).status_code == 409
