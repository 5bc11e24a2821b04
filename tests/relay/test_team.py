"""The manual's recipe, with a real Mosquitto, TLS and passwords."""

import json
import time

import pytest

from tests.relay.machines import documented
from tests.relay.servers import PASSWORDS, Mosquitto
from tests.room.visiting import Visitor
from tests.support.machine import eventually, module
from tests.support.product import claude, stop

pytestmark = pytest.mark.slow
SECRET = "ghp_" + "a1B2c3D4e5" * 4
EXAMPLE = documented('{"version": 1, "expiry_s": 3600, "briefing": {')


@pytest.fixture
def broker(machines):
    module("paho")
    return Mosquitto(machines)


@pytest.fixture
def laptop(machines, broker):
    """Its own speech fails, for want of a speaker, so whatever is heard comes from a listener."""
    machine = broker.join(machines.add("laptop"), "laptop")
    machine.shell(documented("# Where agents run"))
    machine.run("config", "set", "speech.engine", "system")
    machine.run("config", "set", "remote.host", "laptop")
    return machine


@pytest.fixture
def lobby(machines, broker, speaker):
    return listener(machines, broker, speaker, "lobby")


def listener(machines, broker, speaker, name):
    machine = broker.join(machines.add(name).give_voice(speaker), "lobby")
    machine.shell(documented("# Where the team listens"))
    eventually(lambda: "connected to the team's broker" in machine.log())
    return machine


def message(**changes):
    example = json.loads(EXAMPLE)
    return json.dumps(example | {"briefing": example["briefing"] | changes})


def publish(broker, *payloads):
    messages = [("narrator/briefings", payload, 1) for payload in payloads]
    module("paho.mqtt.publish").multiple(messages, **broker.client_options("laptop"))


def test_every_room_speaks_the_chosen_projects_and_no_others(machines, broker, speaker, laptop, lobby):
    kitchen = listener(machines, broker, speaker, "kitchen")
    laptop.hook(stop("The salaries are exported.", session="private", cwd="/projects/payroll"))
    laptop.run("say", "This is private.", check=False)
    laptop.hook(stop(f"The token {SECRET} works. Should I deploy it to production?"))
    for room in (lobby, kitchen):
        (row,) = room.settled(1)
        assert (row["fate"], row["host"], row["project"]) == ("spoken", "laptop", "shop")
        assert [each["state"] for each in room.status()["sessions"]] == ["waiting"]
    speaker.wait_for_speech()

    kitchen.run("daemon", "stop")  # So that the broker has to store what comes next
    laptop.hook(claude("UserPromptSubmit", prompt="Yes, on the quiet."))
    eventually(lambda: [each["state"] for each in lobby.status()["sessions"]] == ["idle"])
    laptop.hook(stop(f"It is deployed with {SECRET} as planned."))
    lobby.settled(2)
    broker.stop()
    stored = (machines.home / "mosquitto/mosquitto.db").read_bytes()
    assert b"It is deployed" in stored
    assert not any(words in stored for words in (SECRET.encode(), b"on the quiet", b"/projects"))


def test_a_teammates_briefing_reaches_the_rooms_page(laptop, lobby):
    link = json.loads(lobby.run("room", "open", "--project", "shop", "--port", "0", "--json").stdout)["url"]
    visitor = Visitor.of_link(link)
    stream = visitor.listen()
    laptop.hook(stop("Should I deploy it?"))
    assert eventually(stream.said) == ["Claude in shop. Should I deploy it?"]
    assert [(card["project"], card["state"]) for card in visitor.status()["sessions"]] == [("shop", "waiting")]


def test_an_event_sent_while_the_broker_is_down_is_spoken_once_after_it_returns(broker, speaker, laptop, lobby):
    laptop.hook(stop("The first task is done."))
    lobby.settled(1)
    speaker.wait_for_speech()

    broker.stop()
    speaker.clear()
    laptop.hook(stop("The second task is done."))
    laptop.hook(stop("This one is answered in time.", session="other"))
    laptop.settled(3)
    laptop.hook(claude("UserPromptSubmit", session="other", prompt="Go on."))
    laptop.wait_for_problem("cannot be reached")
    laptop.kill_daemon()
    laptop.run("daemon", "start")
    lobby.run("daemon", "stop")
    assert len(lobby.rows()) == 1 and not speaker.sound_times()

    broker.start()
    eventually(lambda: not laptop.status()["problems"])
    lobby.run("daemon", "start")
    lobby.settled(2)
    speaker.wait_for_speech()
    laptop.hook(stop("The third task is done."))  # It is behind any repeat of the second
    rows = lobby.settled(3)
    assert [(row["summary"].split()[1], row["fate"]) for row in rows] == [
        (nth, "spoken") for nth in ("first", "second", "third")
    ]
    assert lobby.times_spoken() == 3


def test_a_listener_reconnects_and_a_backlog_keeps_its_age_and_loses_what_was_answered(broker, laptop, lobby):
    broker.stop()
    lobby.wait_for_problem("cannot be reached")
    broker.start()
    eventually(lambda: lobby.log().count("connected to the team's broker") == 2)
    lobby.run("daemon", "stop")
    laptop.hook(stop("The first task is done."))
    (sent,) = laptop.settled(1)
    eventually(lambda: "connected to the team's broker" in laptop.log())
    asking = {"id": "asked", "session": "other", "needs_user": True}
    publish(broker, message(**asking, summary="Should I go on?"), message(**asking, summary="", answered=True))
    time.sleep(5)
    lobby.run("daemon", "start")
    rows = {row["id"]: row for row in lobby.settled(2)}
    assert (rows[sent["id"]]["fate"], rows["asked"]["fate"]) == ("spoken", "answered")
    assert rows[sent["id"]]["time"] == pytest.approx(sent["time"], abs=3)


def test_bad_messages_are_logged_and_skipped_and_duplicates_dropped(broker, lobby):
    bad = [b"", b"\xff\xfe", "[]", SECRET, "[" * 5000, "x" * 100_000, '{"version": 2}', message(outcome=SECRET)]
    bad += [message(summary=" "), message(type="switched"), message(age_s=-1), message(id="a\nb")]
    too_large_to_be_sent = ["x" * 300_000] * 25
    publish(broker, *bad, *too_large_to_be_sent, EXAMPLE, EXAMPLE)
    lobby.settled(1)
    lobby.run("daemon", "stop")
    lobby.run("daemon", "start")
    publish(broker, EXAMPLE, message(id="last", summary=f"The key is {SECRET} now."))
    rows = lobby.settled(2)
    assert [row["summary"] for row in rows] == ["The checkout tests pass again.", "The key is [redacted] now."]
    assert lobby.times_spoken() == 2
    assert lobby.log().count("skipped a message from the broker") == len(bad)
    assert SECRET not in lobby.log()


def test_status_names_a_bad_password_certificate_or_topic_and_never_the_password(broker, laptop):
    laptop.run("keys", "set", "mqtt", input="made-up-wrong-pass\n")
    laptop.run("daemon", "start")
    laptop.wait_for_problem("refused the login")
    laptop.run("keys", "set", "mqtt", input=PASSWORDS["laptop"] + "\n")
    eventually(lambda: not laptop.status()["problems"])

    laptop.run("config", "set", "team.topic", "another/team")
    laptop.hook(stop("The first task is done."))
    laptop.wait_for_problem("refused a briefing")
    laptop.run("config", "set", "team.broker", broker.url.replace("localhost", "127.0.0.1"))
    laptop.wait_for_problem("mismatch")
    laptop.run("config", "set", "team.broker", broker.url.replace("mqtts", "mqtt"))
    laptop.wait_for_problem("did not answer")
    laptop.run("config", "set", "team.broker", broker.url)
    laptop.run("config", "set", "team.ca_file", "~/absent.crt")
    laptop.wait_for_problem("not a readable PEM")
    laptop.run("config", "unset", "team.ca_file")
    laptop.wait_for_problem("not trusted")
    assert "made-up" not in laptop.log() + laptop.run("config", "show").stdout + laptop.run("status").stdout
