import io
import json
import socket
import wave

import numpy as np
import pytest

from narrator.config import file
from narrator.errors import NarratorError
from narrator.room import limits, tokens
from narrator.room.guard import is_own_host
from narrator.room.limits import Rate, Refusal
from tests.room.meeting import SOUND, Guest
from tests.room.visiting import Visitor
from tests.support.machine import free_port, is_listening
from tests.support.model_server import ModelServer

FIXED = "I fixed the login bug."
LONG = f"{FIXED}\n\n" + "I read through the surrounding code first, as the notes in the repository suggest. " * 20
ROUTES = [
    ("GET", "/"), ("GET", "/v1/status"), ("GET", "/v1/events"), ("GET", "/v1/audio/1"), ("POST", "/v1/speak"),
    ("POST", "/v1/brief"), ("POST", "/v1/replay/1"), ("GET", "/docs"), ("GET", "/openapi.json"), ("OPTIONS", "/"),
]  # fmt: skip


@pytest.fixture
def link(meeting):
    return meeting.open()


@pytest.fixture
def script(meeting, link):
    return meeting.script(link.port)


def keep_api_on(meeting, port):
    file.update({"room": {"port": port, "keep_api_on": True}})
    meeting.do(meeting.parts.catch_up_with_files)
    return meeting.script(port)


@pytest.mark.parametrize("token", ["", "wrong", "%C3%A9%FF%00"])
def test_without_the_token_every_answer_is_the_same(meeting, link, token):
    stranger = Guest(meeting, link.port, token)
    answers = [stranger.request(method, path) for method, path in ROUTES]
    answers += [Guest(meeting, link.port, "").get(f"/v1/status?token={token}", headers={"Host": "other.example"})]
    assert {(each.status_code, each.text, str(each.headers)) for each in answers} == {
        (401, '{"error":"a valid token is needed"}', str(answers[0].headers))
    }
    assert "server" not in answers[0].headers


def test_the_link_cannot_speak(meeting, link):
    for summarize in (False, True):
        assert link.post("/v1/speak", json={"text": "Hello.", "summarize": summarize}).status_code == 403
    link.post("/v1/brief", json={"text": "Hello."})
    assert meeting.hear() == ["Nothing new, and nobody is waiting."]


@pytest.mark.slow
def test_the_link_cannot_spend_money(meeting, link):
    meeting.event("turn_end", FIXED)
    meeting.hear()
    with ModelServer() as paid:
        file.update({"summary": paid.settings(), "speech": {"engine": "openai", "api_base": paid.url}})
        meeting.do(meeting.parts.configuration.refresh)
        assert link.post("/v1/brief").json() == {"summary": f"Finished. Claude in shop: {FIXED}"}
        meeting.hear()
        link.post(f"/v1/replay/{link.status()['recent'][0]['id']}")
        meeting.hear()
        assert paid.requests == []
    assert [take.voice.engine in ("kokoro", "system") for take in meeting.listener.takes[1:]] == [True, True]


def test_a_replay_is_the_same_take_so_the_cache_has_it(meeting, link):
    meeting.event("turn_end", "I deployed it to db1.acme.internal.")
    meeting.hear()
    assert link.post(f"/v1/replay/{link.status()['recent'][0]['id']}").status_code == 202
    meeting.hear()
    first, again = ((take.openings, take.cue.text, take.voice) for take in meeting.listener.takes)
    assert first == again and len(link.status()["recent"]) == len(meeting.rows()) == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_another_host_or_origin_is_refused(meeting, link, script, headers):
    assert link.get("/v1/status", headers=headers).status_code == 403
    assert script.post("/v1/speak", json={"text": "Hello."}, headers=headers).status_code == 403
    assert meeting.hear() == []


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_lan"),
    [
        ("127.0.0.1:4555", True, True),
        ("localhost:9000", True, True),
        ("[::1]:4555", True, True),
        ("192.0.2.7:4555", False, True),
        ("desk.local:4555", False, True),
        ("desk.example:4555", False, False),
        ("127.0.0.1.example:4555", False, False),
        ("localhost.example", False, False),
        ("[", False, False),
        ("", False, False),
    ],
)
def test_which_hosts_are_this_machine(monkeypatch, host, on_loopback, on_lan):
    monkeypatch.setattr(socket, "gethostname", lambda: "Desk")
    assert (is_own_host(host, lan=False), is_own_host(host, lan=True)) == (on_loopback, on_lan)


def test_text_is_spoken_to_the_room_without_its_secrets(meeting, link, script):
    stream = link.listen()
    answer = script.post("/v1/speak", json={"text": f"Lunch is here. Use ghp_{'a1B2' * 9} on wiki.acme.com."})
    assert meeting.hear() == meeting.until(stream.said) == ["Lunch is here. Use [redacted] on a server."]
    assert (answer.status_code, answer.json()) == (202, {"id": meeting.rows()[0].id})


def test_text_to_summarize_follows_its_project(meeting, link, script):
    for fields in ({}, {"project": "shop"}, {"project": "/shop"}, {"project": "merger"}, {"project": "/client/shop"}):
        assert script.post("/v1/speak", json={"text": LONG, "summarize": True, "source": "CI", **fields}).is_success
        meeting.hear()
    assert meeting.fates() == ["spoken", "spoken", "spoken", "held", "held"]
    assert [take.openings for take in meeting.listener.takes] == [("CI.",), ("CI in shop.",), ("CI in shop.",)]
    assert all(row.summary.startswith(FIXED) and len(row.summary.split()) <= 35 for row in meeting.rows())
    assert "/" not in json.dumps(link.status())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "JSON"),
        (b"Hello.", "JSON"),
        (b'["Hello."]', "Expected `object`"),
        (b'{"text": 5}', "$.text"),
        (b'{"text": "Hi", "sumarize": true}', "sumarize"),
        (b'{"text": "\\ud800"}', "JSON"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'{"text": " "}', "no text"),
        (b'{"text": "Hi", "project": "shop"}', "summarize"),
        (b'{"text": "Hi", "summarize": true, "project": "/a\\u0000"}', "project"),
        (b'{"text": ' + b"[" * 100_000, "Expected `str`"),
    ],
    ids=range(11),
)
def test_a_bad_body_gets_its_cause(meeting, script, body, cause):
    answer = script.post("/v1/speak", content=body)
    assert answer.status_code == 400 and cause in answer.json()["error"]
    assert meeting.rows() == []


def test_too_much_gets_413(meeting, link, script):
    huge = json.dumps({"text": "a " * limits.MAX_BODY_BYTES, "summarize": True}).encode()
    assert script.post("/v1/speak", content=iter([huge])).status_code == 413
    assert script.post("/v1/speak", json={"text": "a " * 5001}).status_code == 413
    with socket.create_connection(("127.0.0.1", link.port)) as raw:  # Refused on its word, before any is sent
        raw.sendall(f"POST /v1/brief?token={link.token} HTTP/1.1\r\nHost: localhost\r\n".encode())
        raw.sendall(b"Content-Length: 1000000000\r\n\r\n")
        assert meeting.beside(lambda: raw.recv(100)).startswith(b"HTTP/1.1 413")
    assert meeting.hear() == []


def test_too_often_gets_429(meeting, link, script):
    answers = [script.post("/v1/speak", json={"text": "Hi."}) for _ in range(limits.SPEECHES_PER_MINUTE + 1)]
    assert [each.status_code for each in answers] == [202] * limits.SPEECHES_PER_MINUTE + [429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    assert [link.post("/v1/brief").status_code for _ in range(2)] == [202, 429]  # One is waiting its turn
    codes = []
    for _ in range(limits.ASKS_PER_MINUTE):
        meeting.hear()
        codes.append(link.post("/v1/brief").status_code)
    assert codes == [202] * (limits.ASKS_PER_MINUTE - 1) + [429]


def test_reading_is_limited_too_and_the_room_cannot_starve_scripts(meeting, monkeypatch):
    monkeypatch.setattr(limits, "READS_PER_MINUTE", 3)
    link = meeting.open()
    assert [link.get("/v1/status").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert meeting.script(link.port).get("/v1/status").status_code == 200


def test_a_rate_frees_up_as_its_minute_passes():
    now = 0
    rate = Rate(2, "things", lambda: now)
    rate.spend()
    now = 45
    rate.spend()
    with pytest.raises(Refusal, match="try again in 15 s"):
        rate.spend()
    now = 60
    rate.spend()


def test_every_listener_gets_the_one_recording(meeting, link):
    streams = [link.listen() for _ in range(3)]
    meeting.event("turn_end", FIXED)
    meeting.hear()
    meeting.until(lambda: all(stream.of("end") for stream in streams))
    for stream in streams:
        with wave.open(io.BytesIO(link.get(stream.of("caption")[0]["audio"]).content)) as sound:
            assert (sound.getframerate(), sound.getnframes()) == (24_000, len(SOUND))
            assert np.frombuffer(sound.readframes(10**6), "<i2") / 32767 == pytest.approx(SOUND, abs=1e-4)
    assert len(meeting.listener.takes) == 1


def test_fifty_listeners_lose_nothing_of_fifty_sessions(meeting, link):
    streams = meeting.beside(lambda: [Visitor.listen(link) for _ in range(50)])
    for number in range(50):
        meeting.event("decision", f"Claude wants to push branch {number}.", session=str(number))
    said = meeting.hear()
    meeting.until(lambda: all(len(each.of("end")) == len(each.of("state")[-1]["sessions"]) == 50 for each in streams))
    assert all(stream.said() == said for stream in streams)


def test_a_listener_that_comes_back_gets_what_it_missed_once(meeting, link):
    first = link.listen()
    meeting.event("turn_end", "I fixed one.")
    meeting.hear()
    meeting.until(lambda: first.of("end"))
    left_at = first.last_id
    meeting.event("turn_end", "I fixed two.")
    meeting.hear()
    back, new = link.listen(**{"Last-Event-ID": left_at}), link.listen(**{"Last-Event-ID": "nonsense"})
    meeting.event("turn_end", "I fixed three.")
    meeting.hear()
    meeting.until(lambda: len(back.of("end")) == 2 and new.of("end"))
    assert [each["text"] for each in back.of("caption")] == ["I fixed two.", "I fixed three."]
    assert [each["text"] for each in new.of("caption")] == ["I fixed three."]


def raw_get(link, path):
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    raw.settimeout(30)
    raw.connect(("127.0.0.1", link.port))
    raw.sendall(f"GET {path}?token={link.token} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return raw


def test_a_stalled_listener_holds_up_nobody_and_is_dropped(meeting, link, monkeypatch):
    meeting.sound = np.zeros(12_000_000, np.float32)  # More than the system's buffers take
    healthy = link.listen()
    meeting.event("turn_end", "I fixed one.")
    meeting.hear()
    meeting.sound = SOUND
    (port,) = meeting.host._ports.values()
    open_now = port._connections._state.connections
    audio = meeting.until(lambda: healthy.of("caption"))[0]["audio"]
    with raw_get(link, audio):
        meeting.until(lambda: any(each.flow and each.flow.write_paused for each in list(open_now)))
        meeting.event("turn_end", "I fixed two.")
        assert meeting.hear() == ["Claude in shop. I fixed two."]
        meeting.until(lambda: len(healthy.of("caption")) == 2)
    monkeypatch.setattr(limits, "STALLED_AFTER_S", 0.05)
    with raw_get(link, audio) as stalled:
        assert meeting.beside(lambda: stalled.recv(4)) == b"HTTP"
        meeting.until(lambda: len(open_now) == 1)
    assert not healthy.has_ended()


def test_a_full_room_says_so_until_someone_leaves(meeting, link, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LISTENERS", 1)
    feed = meeting.parts.conductor.audience.feed
    with raw_get(link, "/v1/events"):
        meeting.until(lambda: feed.listeners)
        assert link.get("/v1/events").status_code == 429
    meeting.until(lambda: not feed.listeners)
    assert link.listen().of("state")


def test_silent_connections_are_dropped(meeting, link, monkeypatch):
    stream = link.listen()
    monkeypatch.setattr(limits, "REQUEST_WITHIN_S", 0.2)
    with socket.create_connection(("127.0.0.1", link.port), 30) as silent:
        assert meeting.beside(lambda: silent.recv(1)) == b""
    monkeypatch.setattr(limits, "REQUEST_WITHIN_S", 60)
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    with socket.create_connection(("127.0.0.1", link.port), 30) as one_too_many:
        assert meeting.beside(lambda: one_too_many.recv(1)) == b""
    assert not stream.has_ended()


def test_the_setting_keeps_the_api_on_without_a_room(meeting):
    script = keep_api_on(meeting, free_port())
    stream = script.listen()
    script.post("/v1/speak", json={"text": "See wiki.acme.com."})
    meeting.event("turn_end", FIXED, project="merger")
    assert meeting.hear() == ["See wiki.acme.com.", FIXED]
    assert meeting.until(lambda: len(stream.said()) == 2 and stream.said()) == ["See wiki.acme.com.", FIXED]
    status = script.status()
    assert (status["room"], [row["fate"] for row in status["recent"]]) == (None, ["spoken", "spoken"])
    link = meeting.open(port=None)
    assert link.port == script.port and script.status()["room"]["projects"] == ["/shop"]
    meeting.close_room()
    assert (link.get("/").status_code, script.get("/v1/status").status_code) == (401, 200)
    assert meeting.open(port=free_port()).status() and not stream.has_ended()
    file.set_value("room.keep_api_on", "false")
    meeting.do(meeting.parts.catch_up_with_files)
    assert not is_listening(script.port)


def test_a_new_speaking_token_ends_the_old_one_and_its_streams(meeting, link, script):
    stream = script.listen()
    assert tokens.issue() == script.token != tokens.issue(renew=True)
    assert script.get("/v1/status").status_code == 401
    meeting.until(stream.has_ended)
    assert meeting.script(link.port).status()


def test_a_port_in_use_is_named_and_leaves_the_open_room_alone(meeting, link):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(NarratorError, match=f"port {port} is in use; choose another with --port"):
            meeting.open("/api", port=port)
        keep_api_on(meeting, port)
        assert f"port {port} is in use" in " ".join(meeting.parts.problems())
    assert link.status()["room"]["projects"] == ["shop"]
