"""One request to a model, through litellm. Importing this takes seconds and 250 MB."""

import asyncio
import contextlib
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Without these, importing litellm fetches files and loads any .env above the installed package.
os.environ.update(
    LITELLM_OFFLINE_MODE="true",
    LITELLM_LOCAL_MODEL_COST_MAP="true",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="true",
    LITELLM_MODE="PRODUCTION",
)

import httpx
import litellm
import openai
import tiktoken
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

from narrator.config.settings import SummarySettings
from narrator.errors import NarratorError
from narrator.summary import providers

NO_KEY = "none"  # Given no key at all, litellm would send one from the environment
CUT = "\n[...]\n"

litellm.suppress_debug_info = True
# Their records quote requests and replies.
for _logger in ("LiteLLM", "openai", "httpx", "httpx2"):
    logging.getLogger(_logger).disabled = True
# litellm ships the vocabulary that tiktoken would otherwise download.
os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(litellm.__file__).parent / "litellm_core_utils" / "tokenizers")
_ENCODING = tiktoken.get_encoding("cl100k_base")
_MAX_CHARS_PER_TOKEN = 8

_ADDRESSES = {name: provider.address for name, provider in providers.HOSTED.items()}
_ADDRESSES |= dict.fromkeys(("ollama", "ollama_chat"), providers.OLLAMA_ADDRESS)
_SAID = {"role": "assistant", "content": "Ready."}
# A reply that each of those providers' parsers accepts.
_REHEARSAL_REPLY = {
    "id": "0", "model": "rehearsal", "role": "assistant", "done": True, "stop_reason": "end_turn", "response": "Ready.",
    "choices": [{"index": 0, "message": _SAID, "finish_reason": "stop"}], "message": _SAID,
    "content": [{"type": "text", "text": "Ready."}],
    "candidates": [{"content": {"role": "model", "parts": [{"text": "Ready."}]}, "finishReason": "STOP"}],
    "usage": {"input_tokens": 1, "output_tokens": 1, "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
}  # fmt: skip


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_off: bool
    input_tokens: int
    output_tokens: int
    dollars: float


class Model:
    def __init__(self, settings: SummarySettings) -> None:
        self._settings = settings
        self._provider, self._name = _split(settings)
        # Always stated, since litellm would otherwise obey variables such as ANTHROPIC_BASE_URL.
        self._address = settings.api_base.rstrip("/") or _ADDRESSES.get(self._provider)
        if self._provider == "anthropic" and self._address:
            self._address = self._address.removesuffix("/v1")
        if self._provider.startswith("ollama"):
            # Of an unlisted model litellm asks Ollama for details, in a blocking call to the default address.
            listing = {"litellm_provider": self._provider, "mode": "chat"}
            litellm.model_cost.update({f"{prefix}/{self._name}": listing for prefix in ("ollama", "ollama_chat")})
        providers.forget_ambient_headers()
        self._client = None
        if self._provider in _ADDRESSES:
            self._rehearse()
            self._client = self._new_client(None)

    def fit(self, text: str) -> str:
        """The start and the end of a long text: results come first, problems and questions last."""
        budget = self._settings.max_input_tokens
        most_chars = budget * _MAX_CHARS_PER_TOKEN
        if len(text) > 2 * most_chars:
            text = text[:most_chars] + CUT + text[-most_chars:]
        # The tokenizer's time is quadratic in the length of an unbroken run.
        tokens = _ENCODING.encode_ordinary(re.sub(r"(\S{500})(?=\S)|(\s{20})\s+", r"\1\2 ", text))
        if len(tokens) <= budget:
            return text
        half = (budget - len(_ENCODING.encode_ordinary(CUT))) // 2
        return _ENCODING.decode(tokens[:half], "ignore") + CUT + _ENCODING.decode(tokens[-half:], "ignore")

    def key(self) -> str | None:
        api_base = self._settings.api_base
        if key := providers.find_key(self._provider.removesuffix("_chat"), api_base):
            return key
        if self._provider in providers.HOSTED and not providers.is_custom(self._provider, api_base):
            raise NarratorError(f"no key for {self._provider}; run `narrator keys set {self._provider}`")
        return NO_KEY if self._address else None  # For its other providers litellm knows the usual variable

    async def ask(self, instructions: str, text: str, max_tokens: int, key: str | None) -> Reply:
        try:
            return await self._complete(instructions, text, max_tokens, key, self._client)
        except Exception as error:
            raise NarratorError(self._explain(error)) from None

    async def _complete(self, instructions: str, text: str, max_tokens: int, key: str | None, client: Any) -> Reply:
        effort = self._settings.reasoning_effort
        if isinstance(client, openai.AsyncOpenAI):
            client = client.with_options(api_key=key)
        response = await litellm.acompletion(
            model=f"{self._provider}/{self._name}",
            messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
            max_tokens=max_tokens if effort == "none" else max_tokens + 4096,  # Thinking counts against the limit
            reasoning_effort=effort or None,
            api_base=self._address,
            api_key=key,
            client=client,
            max_retries=0,
            drop_params=True,
        )
        choice, usage = response.choices[0], response.usage
        prices = litellm.model_cost.get(f"{self._provider}/{self._name}") or litellm.model_cost.get(self._name, {})
        dollars = usage.prompt_tokens * prices.get("input_cost_per_token", 0.0)
        dollars += usage.completion_tokens * prices.get("output_cost_per_token", 0.0)
        is_cut_off = choice.finish_reason == "length"
        return Reply(choice.message.content or "", is_cut_off, usage.prompt_tokens, usage.completion_tokens, dollars)

    def _new_client(self, transport: Any) -> Any:
        """It follows no redirect, which would carry the key elsewhere, and keeps no connection that needs closing."""
        options = {"transport": transport, "follow_redirects": False, "timeout": None}
        options["trust_env"] = not transport and not providers.is_local(self._address or "")
        options["headers"] = {"Connection": "close"}
        if self._provider == "openai":
            http = openai.DefaultAsyncHttpxClient(**options)
            return openai.AsyncOpenAI(api_key=NO_KEY, base_url=self._address, max_retries=0, http_client=http)
        return AsyncHTTPHandler(client=httpx.AsyncClient(**options))

    def _rehearse(self) -> None:
        """litellm loads much of itself during its first call, so make one that never leaves the process."""
        import httpx2

        library: Any = httpx2 if self._provider == "openai" else httpx
        client = self._new_client(library.MockTransport(lambda _: library.Response(200, json=_REHEARSAL_REPLY)))
        with contextlib.suppress(Exception):  # At worst the first real call is slower
            asyncio.run(self._complete("Reply.", self.fit("Ready?"), 10, NO_KEY, client))

    def _explain(self, error: Exception) -> str:
        """In narrator's own words, since a server's may quote the message or the key."""
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, OSError | httpx.TransportError):
                return "the model's server cannot be reached"
            cause = cause.__cause__ or cause.__context__
        status = getattr(error, "status_code", 0)
        hints = {
            400: "; if the server does not know reasoning_effort, set summary.reasoning_effort to an empty string",
            401: f"; store a valid key with `narrator keys set {self._provider}`",
            403: f"; store a valid key with `narrator keys set {self._provider}`",
            404: "; check summary.model and summary.api_base",
            429: "; it is over its rate limit or quota",
        }
        if status in hints:
            return f"the model's server answered HTTP {status}{hints[status]}"
        return f"the model's server failed ({type(error).__name__})"


def _split(settings: SummarySettings) -> tuple[str, str]:
    """The provider, and its name for the model."""
    prefix, _, name = settings.model.partition("/")
    if name and prefix in litellm.provider_list:
        return prefix, name
    listed = litellm.model_cost.get(settings.model, {}).get("litellm_provider")
    if listed in ("anthropic", "openai"):
        return listed, settings.model
    if settings.api_base:
        return "openai", settings.model
    if settings.model.startswith("gemini"):
        return "gemini", settings.model
    raise NarratorError("summary.model names no provider; write it like anthropic/claude-haiku-5-5")
