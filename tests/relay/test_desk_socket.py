import asyncio
import contextlib
import json
import os
import socket
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from narrator import wire
from narrator.errors import NarratorError
from narrator.relay import desk
from tests.support.machine import eventually

SECRET = "ghp_" + "a1B2c3D4e5" * 4
NEWS = {
    "type": "briefing", "id": "one", "host": "devbox", "agent": "claude", "session": "a", "project": "shop",
    "event": "turn_end", "summary": "The tests pass.", "outcome": "done", "needs_user": False,
}  # fmt: skip


def exchange(pair, line):
    async def run():
        reader, writer = await asyncio.open_unix_connection(pair.socket)
        with contextlib.closing(writer):
            writer.write(line)
            return json.loads(await reader.readline())

    return pair.remote.do(run)


def send(pair, *messages, version=1):
    return exchange(pair, json.dumps({"version": version, "messages": messages}).encode() + b"\n")


def fault(path):
    with pytest.raises(NarratorError) as caught:
        asyncio.run(desk.send(str(path), [], 0.1))
    return str(caught.value)


@pytest.mark.parametrize("op", ["stop", "status", "replay", "brief", "say", "hook", "notify"])
def test_the_daemons_own_operations_are_not_offered(pair, op):
    pair.desk.event("turn_end", "A private result.")
    pair.desk.hear()
    reply = exchange(pair, wire.encode(op, time=pair.desk.now))
    assert reply == {"receipts": [], "is_on": True, "error": "the message is malformed"}
    assert pair.desk.hear() == []


def test_a_bad_request_is_refused_whole(pair):
    assert "upgrade" in send(pair, NEWS, version=2)["error"]
    assert "malformed" in send(pair, *[NEWS] * (desk.MAX_BATCH + 1))["error"]
    for line in (b"", b"\xff", b'{"version": 1, "x": ' + b"[" * 100_000):
        assert "malformed" in exchange(pair, line + b"\n")["error"]
    assert "over 8 MB" in exchange(pair, b"x" * (desk.MAX_LINE_BYTES + 1))["error"]
    assert pair.desk.rows() == []


def test_stalled_connections_hold_up_nobody_and_are_limited(pair):
    with contextlib.ExitStack() as stack:

        def stall(count):
            for _ in range(count):
                stack.enter_context(socket.socket(socket.AF_UNIX)).connect(str(pair.socket))

        stall(desk.MAX_CONNECTIONS - 1)
        assert len(send(pair, NEWS)["receipts"]) == 1
        stall(1)
        assert "connections are open" in send(pair, NEWS)["error"]
    assert len(eventually(lambda: send(pair, NEWS)["receipts"])) == 1


def test_a_bad_message_spoils_no_other(pair):
    bad = [{"summary": "x" * 1001}, {"summary": " "}, {"event": "nudge"}, {"age_s": -1}, {"type": "stop"}, {"id": ""}]
    reply = send(pair, *(NEWS | change for change in bad), None, NEWS)
    assert [receipt["fate"] for receipt in reply["receipts"]] == ["failed"] * 7 + ["spoken"]
    assert pair.desk.hear() == ["shop on devbox. The tests pass."]


def test_what_arrives_is_redacted_again_and_cannot_pass_for_this_machine(pair):
    split = f"{SECRET[:2]}\0{SECRET[2:]}"
    send(pair, NEWS | {"summary": f"Use {split} now. " + "And more. " * 60, "project": split, "host": " "})
    send(pair, {"type": "say", "id": "two", "host": "devbox", "text": f"Use {split} now."})
    said, briefing = pair.desk.hear()
    assert said == "From devbox. Use [redacted] now."
    assert briefing.startswith("[redacted] on another machine. Use [redacted] now.")
    assert len(pair.desk.rows()[0].summary.split()) <= 35


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.fixed_dictionaries(dict.fromkeys(["host", "agent", "project", "summary", "by"], st.text(max_size=200))))
def test_any_words_are_stored_printable_and_bounded(pair, words):
    briefing_id = os.urandom(8).hex()
    (receipt,) = send(pair, NEWS | words | {"id": briefing_id})["receipts"]
    if row := pair.desk.parts.ledger.history.get(briefing_id):
        assert row.host and len(row.host) <= 60 and len(row.summary) <= 300
        assert (row.host + row.agent + row.project + row.summary + row.by).isprintable()
    else:
        assert "no words" in receipt["reason"]


def test_each_state_of_the_socket_has_its_own_explanation(home):
    path = home / "desk.sock"
    assert "there is no socket" in fault(path)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(path))
        assert "nothing listens" in fault(path) and path.exists()  # It may be about to
        server.listen()
        assert "does not answer" in fault(path)
        home.chmod(0o1777)
        with patch.object(os, "getuid", return_value=os.getuid() + 1):
            assert "another user" in fault(path)
    os.utime(path, (0, 0))
    assert "nothing listens" in fault(path) and not path.exists()
    path.write_text("notes")
    os.utime(path, (0, 0))
    assert "not a socket" in fault(path) and path.exists()
    assert "cannot open" in fault(path / "inside")
