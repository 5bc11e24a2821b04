"""The key check and the list of models, through the providers' own SDKs, against a scripted server."""

import json

import pytest

from narrator.config import keys
from narrator.errors import NarratorError
from narrator.summary import providers
from tests.support.model_server import ModelServer

KEY = "made-up-key"
CASES = {
    "anthropic": (
        "/v1/models",
        ["claude-haiku-4-5-20251001", "claude-opus-5", "claude-haiku-5-5", "claude-3-haiku-20240307"],
        ["claude-haiku-5-5", "claude-haiku-4-5-20251001", "claude-3-haiku-20240307"],
    ),
    "openai": (
        "/v1/models",
        ["gpt-4o-mini", "gpt-6", "gpt-4o-mini-tts", "gpt-6-luna", "gpt-realtime-mini", "gpt-5.1-codex-mini"],
        ["gpt-6-luna", "gpt-4o-mini"],
    ),
    "gemini": (
        "/v1beta/openai/models",
        ["models/gemini-3.1-flash-lite", "models/gemini-3.5-pro", "models/gemini-3.5-flash-lite"],
        ["gemini-3.5-flash-lite", "gemini-3.1-flash-lite"],
    ),
}


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def cheap_models(server, provider):
    return providers.cheap_models(provider, KEY, server.settings(provider)["api_base"])


@pytest.mark.parametrize("provider", CASES)
def test_the_cheap_models_are_listed_newest_first(server, provider):
    path, server.models, cheap = CASES[provider]
    assert cheap_models(server, provider) == [f"{provider}/{name}" for name in cheap]
    (request,) = server.requests
    assert (request.method, request.path.partition("?")[0]) == ("GET", path)
    assert {KEY, f"Bearer {KEY}"} & set(request.headers.values())


@pytest.mark.parametrize("provider", CASES)
def test_nothing_from_the_environment_is_sent_or_obeyed(server, provider, monkeypatch):
    with ModelServer() as elsewhere:
        for name in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ORG_ID"):
            monkeypatch.setenv(name, "ambient")
        for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
            monkeypatch.setenv(name, "X-Gateway: ambient")
        cheap_models(server, provider)
    assert not elsewhere.requests and "ambient" not in str(server.requests[0].headers)


@pytest.mark.parametrize("provider", CASES)
@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ({"status": 401}, "refused the key"),
        ({"status": 500}, "HTTP 500"),
        ({"body": b"<html>"}, "no list of models"),
        ({"body": b"{}"}, "no list of models"),
        ({"body": b"Welcome", "headers": {"Content-Type": "text/html"}}, "no list of models"),
    ],
)
def test_a_fault_is_named_without_the_key(server, provider, fault, why):
    vars(server).update(fault)
    with pytest.raises(NarratorError, match=why) as raised:
        cheap_models(server, provider)
    assert KEY not in str(raised.value) and len(server.requests) == 1


@pytest.mark.parametrize("provider", CASES)
def test_a_server_that_is_down_is_named(server, provider):
    server.stop()
    with pytest.raises(NarratorError, match=r"cannot reach 127\.0\.0\.1"):
        cheap_models(server, provider)


def test_ollamas_own_chat_models_are_listed_smallest_first(server):
    models = [
        {"name": "llama3:8b", "size": 8},
        {"name": "nomic-embed-text", "size": 1},
        {"name": "big:cloud", "size": 0, "remote_host": "https://example.com"},
        {"name": "qwen3:1b", "size": 2},
    ]
    server.body = json.dumps({"models": models}).encode()
    assert providers.ollama_models(server.url) == ["ollama_chat/qwen3:1b", "ollama_chat/llama3:8b"]
    server.body = b"<html>"
    assert providers.ollama_models(server.url) == []


def test_an_exported_key_goes_only_to_its_own_provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "exported")
    assert providers.key_for_call("openai", "") == "exported"
    assert providers.key_for_call("openai", "https://api.openai.com/v1/") == "exported"
    for elsewhere in ("http://api.openai.com/v1", "https://api.openai.com.example.com", "http://localhost:8080/v1"):
        assert providers.key_for_call("openai", elsewhere) is None
    assert providers.key_for_call("ollama_chat", "") is None
    with pytest.raises(NarratorError, match="narrator keys set anthropic"):
        providers.key_for_call("anthropic", "")


def test_a_stored_key_outranks_an_exported_one(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "exported")
    keys.save("anthropic", "stored")
    assert providers.key_for_call("anthropic", "") == "stored"
