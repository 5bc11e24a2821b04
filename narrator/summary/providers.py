"""The providers that narrator knows: their addresses, their keys, and the cheap models that they still serve."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from narrator.config import keys
from narrator.errors import NarratorError

TIMEOUT_S = 10
OLLAMA_ADDRESS = "http://localhost:11434"


@dataclass(frozen=True)
class Provider:
    title: str
    address: str
    key_variables: tuple[str, ...]
    cheap: str  # Matches the ids of its small models


HOSTED = {
    "anthropic": Provider("Anthropic", "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "haiku"),
    "openai": Provider("OpenAI", "https://api.openai.com/v1", ("OPENAI_API_KEY",), r"^gpt-[\d.o]+-(?:luna|nano|mini)$"),
    "gemini": Provider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "flash-lite$",
    ),
}
# The SDKs add these to every request, whatever its address. They were exported for the user's agents.
_AMBIENT_HEADERS = ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID")


def is_custom(provider: str, api_base: str) -> bool:
    own = urlsplit(HOSTED[provider].address)[:2] if provider in HOSTED else None
    return bool(api_base) and urlsplit(api_base)[:2] != own


def is_local(address: str) -> bool:
    """Text for a server on this machine must not go through a proxy named in the environment."""
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")


def find_key(provider: str, api_base: str = "") -> str | None:
    """narrator's own key, else the provider's usual variable, which is never sent to another address."""
    if stored := keys.get(provider):
        return stored
    if provider not in HOSTED or is_custom(provider, api_base):
        return None
    return next(filter(None, (os.environ.get(name, "").strip() for name in HOSTED[provider].key_variables)), None)


def key_name(provider: str) -> str:
    return provider.removesuffix("_chat")


def key_for_call(provider: str, api_base: str) -> str | None:
    """None if the server may need none, or litellm knows where to look."""
    key = find_key(key_name(provider), api_base)
    if not key and provider in HOSTED and not is_custom(provider, api_base):
        raise NarratorError(f"no key for {provider}; run `narrator keys set {provider}`")
    return key


def served_models(provider: str, key: str, api_base: str = "") -> list[str]:
    """Checks the key, at no cost, and names each model as `summary.model` takes it."""
    title, address = HOSTED[provider].title, (api_base or HOSTED[provider].address).rstrip("/")
    for name in _AMBIENT_HEADERS:
        os.environ.pop(name, None)
    sdk: Any
    if provider == "anthropic":
        import anthropic as sdk

        make_client, address = sdk.Anthropic, address.removesuffix("/v1")
    else:
        import openai as sdk

        make_client, address = sdk.OpenAI, f"{address}/openai" if provider == "gemini" else address
    http = sdk.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local(address))
    try:
        with make_client(api_key=key, base_url=address, timeout=TIMEOUT_S, max_retries=0, http_client=http) as client:
            page = client.models.list(limit=1000) if provider == "anthropic" else client.models.list()
            return [f"{provider}/{model.id.removeprefix('models/')}" for model in page.data]
    # The SDKs' own messages may quote the key.
    except sdk.APIStatusError as error:
        # Gemini answers a bad key with 400.
        if error.status_code in (400, 401, 403):
            raise NarratorError(f"{title} refused the key; store another with `narrator keys set {provider}`") from None
        raise NarratorError(
            f"{title} answered HTTP {error.status_code}; check summary.api_base, or try later"
        ) from None
    except sdk.APIConnectionError:
        raise NarratorError(f"cannot reach {urlsplit(address).hostname}; check the network and the key") from None
    except (sdk.APIError, AttributeError, TypeError, ValueError):
        raise NarratorError(f"{title} gave no list of models; check summary.api_base and the key") from None


def cheap_models(provider: str, key: str, api_base: str = "") -> list[str]:
    """Checks the key, and lists the provider's small models, newest first."""
    return cheap_among(provider, served_models(provider, key, api_base))


def cheap_among(provider: str, served: list[str]) -> list[str]:
    cheap = (model for model in served if re.search(HOSTED[provider].cheap, model.partition("/")[2]))
    return sorted(cheap, key=lambda model: [int(n) for n in re.findall(r"(?<!\d)\d\d?(?!\d)", model)], reverse=True)


def ollama_models(address: str) -> list[str]:
    """Its chat models, smallest first. Empty if no Ollama answers there."""
    import httpx

    try:
        models = httpx.get(f"{address.rstrip('/')}/api/tags", timeout=2, trust_env=False).json()["models"]
        # A cloud model would send text off the machine, which is not what a user picks Ollama for.
        local = (model for model in models if not model.get("remote_host") and "embed" not in model["name"])
        return [f"ollama_chat/{model['name']}" for model in sorted(local, key=lambda model: model.get("size", 0))]
    except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError):
        return []
