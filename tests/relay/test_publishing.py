"""What a team is told and what a listener makes of it, without a broker."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from narrator.config import file
from narrator.daemon.remote.outbox import Outbox
from narrator.daemon.remote.team import Team
from narrator.errors import NarratorError

DONE, QUESTION = "The tests pass.", "Should I deploy it to production?"
BROKER = "[team]\nbroker = 'mqtt://localhost'\n"
CHOSEN = BROKER + "projects = ['Shop']\n"


def join(side, toml=CHOSEN):
    side.configure("remote.host = 'laptop'\n" + toml)
    side.do(lambda: Team(side.parts, side.arrivals))
    return side


def unsent(side):
    return [pending.message for pending in Outbox(side.parts.ledger, "team", 0).waiting.values()]


def hear(side, *briefings):
    side.do(lambda: [side.arrivals.from_team(news) for news in briefings])
    return side.hear()


def test_no_project_is_published_by_default(pair):
    laptop = join(pair.remote, BROKER)
    laptop.event("turn_end", DONE)
    assert unsent(laptop) == [] and "nothing is published" in laptop.problem()


def test_only_the_latest_unanswered_briefings_of_chosen_projects_wait(pair):
    laptop = join(pair.remote)
    laptop.event("turn_end", "The build failed.")
    laptop.event("turn_end", DONE)
    laptop.event("turn_end", "Salaries are exported.", session="b", project="payroll")
    laptop.event("turn_end", "It is renamed.", session="c")
    laptop.event("prompt", session="c")
    laptop.do(lambda: laptop.parts.requests.say("Hello."))
    assert [news.summary for news in unsent(laptop)] == [DONE]
    laptop.turn(False)
    assert unsent(laptop) == []


def test_a_project_that_is_no_longer_chosen_is_not_sent_late(pair):
    laptop = join(pair.remote)
    laptop.event("turn_end", DONE)
    laptop.restart()
    laptop.configure("")
    laptop.do(lambda: Team(laptop.parts, laptop.arrivals).start())
    assert unsent(laptop) == []


def test_a_listener_shows_a_wait_without_nudging_until_it_is_answered(pair):
    laptop, lobby = join(pair.remote), join(pair.desk)
    laptop.event("turn_end", QUESTION)
    assert hear(lobby, *unsent(laptop), *unsent(laptop)) == [f"shop on laptop. {QUESTION}"]
    assert lobby.states() == ["waiting"] and lobby.wait(300, 30) == []
    assert unsent(lobby) == []

    laptop.restart()
    join(laptop).event("prompt")
    (withdrawal,) = unsent(laptop)
    assert (withdrawal.answered, withdrawal.summary) == (True, "")
    assert hear(lobby, withdrawal) == [] and lobby.states() == ["idle"]


def test_own_briefings_are_dropped_and_old_ones_are_a_catch_up(pair):
    laptop = join(pair.remote)
    laptop.event("turn_end", DONE)
    (news,) = unsent(laptop)
    assert hear(laptop, news) == [DONE]
    assert hear(pair.desk, replace(news, age_s=600)) == [f"Catching up. shop on laptop. {DONE}"]


def test_a_desk_publishes_for_its_remote_hosts(pair):
    join(pair.desk)
    pair.remote.event("turn_end", DONE)
    pair.deliver()
    assert [(news.host, news.summary) for news in unsent(pair.desk)] == [("devbox", DONE)]


@pytest.mark.parametrize("url", ["mqtts://mq.example.com", "MQTTS://10.0.0.5:8883/", "mqtt://[::1]:1883", ""])
def test_broker_addresses(url):
    file.set_value("team.broker", url)
    assert file.load().team.broker == url


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("team.broker", "mqtt://mq.example.com"),
        ("team.broker", "mqtt://localhost.example.com"),
        ("team.broker", "mqtts://me:made-up@mq.example.com"),
        ("team.broker", "mqtts://mq.example.com:99999"),
        ("team.broker", "mq.example.com"),
        ("team.topic", "narrator/#"),
        ("remote.socket", "desk.sock"),
    ],
)
def test_unsafe_or_unusable_settings_are_refused(key, value):
    with pytest.raises(NarratorError, match=f"{key} accepts") as caught:
        file.set_value(key, value)
    assert "made-up" not in str(caught.value)


def test_the_mqtt_library_is_loaded_only_for_a_broker_and_its_absence_is_explained():
    script = """
import asyncio, sys, time
from narrator.config import file
from narrator.daemon.parts import Parts
from narrator.daemon.remote.relays import Relays

async def main():
    parts = Parts(None, time.time)
    await Relays(parts).start()
    print("paho" in sys.modules)
    sys.modules["paho"] = None
    file.update({"team": {"broker": "mqtt://localhost", "listen": True}})
    parts.catch_up_with_files()
    while not parts.problems():
        await asyncio.sleep(0.01)
    print(*parts.problems())

asyncio.run(main())
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.startswith("False\n") and "agent-narrator[mqtt]" in printed
