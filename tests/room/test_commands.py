"""`narrator room`, with a real daemon."""

import json
import socket
import subprocess
import sys

import psutil
import pytest

from tests.room.visiting import Visitor
from tests.support import machine
from tests.support.machine import eventually, free_port, is_listening
from tests.support.product import stop


def listening(process):
    return {tuple(each.laddr) for each in process.net_connections("tcp") if each.status == psutil.CONN_LISTEN}


def test_a_room_from_open_to_close(narrator, home):
    narrator.use_quick_voice()
    (shop := home / "shop").mkdir()
    printed = narrator.run("room", "open", "--port", free_port(), cwd=shop).stdout
    opened = narrator.json("room", "open", cwd=shop)
    link = Visitor.of_link(opened["url"])
    assert opened["url"] in printed and "█" in printed and str(shop) in printed
    assert listening(narrator.daemon()) == {("127.0.0.1", link.port)}
    stream = link.listen()
    narrator.hook(stop("I drafted the merger.", session="m", cwd="/client/shop"))
    narrator.hook(stop("I fixed it.", cwd=str(shop)))
    eventually(lambda: stream.of("end"))
    assert stream.said() == ["Claude in shop. I fixed it."]
    assert len(link.get(stream.of("caption")[0]["audio"]).content) > 20_000  # This machine has no speaker
    script = Visitor(link.port, narrator.run("room", "token").stdout.strip())
    assert script.post("/v1/speak", json={"text": "Lunch."}).status_code == 202
    eventually(lambda: "Lunch." in stream.said())
    assert link.get(f"/nowhere?token={link.token}").status_code == 404
    status = narrator.run("status").stdout
    assert f"on port {link.port}, sharing {shop}" in status
    assert narrator.run("room", "close").stdout == "The room is closed.\n"
    eventually(stream.has_ended)
    assert not is_listening(link.port) and narrator.json("status")["room"] is None
    shown = status + (narrator.home / "daemon.log").read_text()
    assert link.token not in shown and script.token not in shown
    assert (narrator.home / "api-token").stat().st_mode & 0o077 == 0


def test_closing_no_room_starts_no_daemon(narrator):
    assert narrator.run("room", "close").stdout == "No room is open.\n"
    assert not (narrator.home / "daemon.log").exists()


def test_the_daemon_loads_no_web_framework_until_it_is_needed():
    code = "import sys, narrator.daemon.app; print({'fastapi', 'starlette', 'uvicorn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
def test_bad_arguments_name_their_fix(narrator):
    narrator.use_quick_voice()
    with socket.create_server(("127.0.0.1", 0)) as other:
        for arguments, cause in [
            (["--all", "--project", "shop"], "not both"),
            (["--project", " "], "name or folder"),
            (["--port", 70_000], "65535"),
            (["--port", other.getsockname()[1]], "is in use; choose another with --port"),
        ]:
            result = narrator.run("room", "open", *arguments, check=False)
            assert result.returncode and cause in result.stderr
    assert listening(narrator.daemon()) == set() and narrator.json("status")["room"] is None
    opened = narrator.json("room", "open", "--port", 0, "--project", "shop", "api@box", "--project", "/a/b/")
    assert sorted(opened["projects"]) == ["/a/b", "api@box", "shop"]


@pytest.mark.slow
def test_a_room_outlives_a_killed_daemon_and_can_be_closed_without_one(narrator):
    narrator.use_quick_voice()
    link = Visitor.of_link(narrator.json("room", "open", "--port", 0, "--project", "shop")["url"])
    narrator.kill_daemon()
    assert narrator.json("status")["room"]["projects"] == ["shop"]
    narrator.hook(stop("I drafted the merger.", session="m", cwd="/merger"))
    narrator.hook(stop("I fixed it."))
    eventually(lambda: [row["fate"] for row in narrator.history()] == ["spoken", "held"], 90)
    assert [row["summary"] for row in link.status()["recent"]] == ["I fixed it."]
    narrator.run("daemon", "stop")
    assert narrator.run("room", "close").stdout == "The room is closed.\n"
    assert narrator.json("status")["room"] is None


@pytest.mark.slow
def test_lan_warns_and_answers_on_the_network_address(narrator):
    """In a network namespace, so that nothing is offered to a real network."""
    narrator.use_quick_voice()
    isolated = [machine.program("unshare"), "--net", "--map-root-user"]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("this system does not allow a network namespace")
    visit = "import httpx, json; url = json.loads(input())['url']; print(url, httpx.get(url, timeout=60).status_code)"
    ip = machine.program("ip")
    script = f"""
        {ip} link set lo up && {ip} address add 192.0.2.7/24 dev lo || exit
        narrator room open --all --lan --json | {sys.executable} -c {json.dumps(visit)}
        narrator daemon stop
    """
    result = subprocess.run([*isolated, "sh", "-c", script], capture_output=True, text=True)
    url, code = result.stdout.split()[:2]
    assert url.startswith("http://192.0.2.7:4555/?token=") and code == "200"
    assert "not encrypted" in result.stderr
