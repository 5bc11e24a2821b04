"""The real hook and daemon, with a model server that misbehaves or an environment full of other programs' keys."""

import json
import textwrap

import pytest

from narrator.summary.offline.summarize import summarize
from tests.summary.messages import TROUBLE, TROUBLE_BRIEFING
from tests.support.machine import eventually
from tests.support.model_server import INPUT_TOKENS, MODELS, ModelServer
from tests.support.product import stop

pytestmark = pytest.mark.slow
KEY = "made-up-model-key"
SECRET = "ghp_" + "Zq8x" * 9


@pytest.fixture
def server():
    with ModelServer(TROUBLE_BRIEFING) as server:
        yield server


def start(narrator, **summary):
    narrator.use_quick_voice("[summary]\n" + "".join(f"{key} = {value!r}\n" for key, value in summary.items()))
    narrator.run("daemon", "start")


def heard(narrator, speaker, message):
    """The history's row for a turn, once the speaker has played it."""
    earlier = len(narrator.history())
    speaker.clear()
    narrator.hook(stop(message))
    speaker.wait_for_sound()
    eventually(lambda: len(narrator.history()) > earlier)
    row = next(row for row in narrator.settled() if row["event"] == "turn_end")
    assert row["fate"] == "spoken"
    return row


def test_whatever_the_server_does_a_summary_is_heard_and_the_history_says_why(narrator, speaker, server):
    narrator.run("keys", "set", "openai", input=KEY)
    start(narrator, **server.settings())
    faults = [
        ({"hang": True}, "did not reply within 2.5 s"),
        ({"trickle": True}, "did not reply within 2.5 s"),
        ({}, ""),  # Three failures in a row would pause the calls
        ({"status": 401}, "HTTP 401"),
        ({"status": 429}, "HTTP 429"),
        ({}, ""),
        ({"status": 500}, "HTTP 500"),
    ]
    for turn, (fault, why) in enumerate(faults):
        server.reset(TROUBLE_BRIEFING)
        vars(server).update(fault)
        message = f"{TROUBLE}\n```\nexport TOKEN={SECRET}  # zebra {turn}\n```"
        row = heard(narrator, speaker, message)
        expected = (summarize(message).summary, "offline") if fault else (TROUBLE_BRIEFING, "openai/local-model")
        assert (row["summary"], row["by"]) == expected and why in row["reason"]
        (request,) = server.requests
        assert request.headers["authorization"] == f"Bearer {KEY}" and "zebra" in request.text
        assert SECRET not in request.text

    assert str(2 * INPUT_TOKENS) in json.dumps(narrator.json("status"))
    assert "Redis" not in (narrator.home / "daemon.log").read_text()
    for path in narrator.home.rglob("*"):
        if path.is_file() and path.name != "keys.toml":
            assert not [text for text in (KEY, SECRET, "zebra") if text.encode() in path.read_bytes()], path


@pytest.fixture
def contacts(home, monkeypatch):
    """Every name that any of narrator's processes looks up and every address that it dials. Only loopback gets by."""
    log = home / "contacts"
    log.touch()
    (home / "sitecustomize.py").write_text(
        textwrap.dedent(f"""
        import sys

        def watch(event, arguments):
            if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
                host, port = arguments[1][:2]
            elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
                host, port = (*arguments, 0)[:2]
            else:
                return
            host = host.decode() if isinstance(host, bytes) else host
            with open({str(log)!r}, "a") as log:
                print(f"http://{{host}}:{{port}}", file=log)
            if host != "127.0.0.1":
                raise OSError("not loopback")

        sys.addaudithook(watch)
        """)
    )
    monkeypatch.setenv("PYTHONPATH", str(home))
    return lambda: set(log.read_text().split())


@pytest.fixture
def other_programs_settings(monkeypatch):
    with ModelServer() as elsewhere:
        for provider in ("ANTHROPIC", "OPENAI", "GEMINI", "OLLAMA", "LITELLM_PROXY"):
            monkeypatch.setenv(f"{provider}_API_KEY", "ambient")
            monkeypatch.setenv(f"{provider}_API_BASE", elsewhere.url)
            monkeypatch.setenv(f"{provider}_BASE_URL", elsewhere.url)
        monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "ambient")
        monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway: ambient")
        monkeypatch.setenv("USE_LITELLM_PROXY", "true")
        yield


@pytest.mark.usefixtures("other_programs_settings")
@pytest.mark.parametrize("shape", [*MODELS, "groq"])
def test_only_the_models_server_is_contacted(narrator, speaker, server, contacts, shape, monkeypatch):
    monkeypatch.setenv("GROQ_API_BASE", f"{server.url}/v1")
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    start(narrator, deadline_s=60, **({"model": "groq/small"} if shape == "groq" else server.settings(shape)))
    assert not contacts()
    assert heard(narrator, speaker, TROUBLE)["summary"] == TROUBLE_BRIEFING
    assert contacts() == {server.url}
    (request,) = server.requests
    assert "ambient" not in str(request) and (KEY in str(request)) == (shape == "groq")


@pytest.mark.usefixtures("other_programs_settings")
def test_with_no_model_chosen_no_key_is_spent(narrator, speaker, contacts):
    start(narrator)
    assert heard(narrator, speaker, TROUBLE)["by"] == "offline"
    assert not contacts()


def test_a_model_that_is_unset_frees_its_process(narrator, server):
    start(narrator, **server.settings())
    (worker,) = [child for child in narrator.daemon().children() if "narrator.summary.worker" in child.cmdline()]
    start(narrator)
    eventually(lambda: not worker.is_running())


def test_a_killed_daemon_leaves_no_process_behind(narrator, server):
    start(narrator, **server.settings())
    children = narrator.daemon().children()
    narrator.kill_daemon()
    eventually(lambda: all(not child.is_running() or child.status() == "zombie" for child in children))


def test_the_summarize_command_waits_for_the_library_and_says_who_wrote(narrator, server):
    narrator.configure(f"[summary]\napi_base = '{server.url}/v1'")
    server.status = lambda _: 200 if len(server.requests) == 1 else 500
    lines = "".join(json.dumps({"text": TROUBLE + " " * extra}) + "\n" for extra in range(2))
    printed = narrator.run("summarize", "--jsonl", "--model", "tiny", input=lines).stdout
    first, second = map(json.loads, printed.splitlines())
    assert (first["summary"], first["by"]) == (TROUBLE_BRIEFING, "tiny")
    assert second["by"] == "offline" and "HTTP 500" in second["reason"]
