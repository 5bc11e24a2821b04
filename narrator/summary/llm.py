"""One request to a model, through litellm. Importing this takes seconds and 250 MB, so only the worker does."""

import asyncio
import contextlib
import os
import re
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
import httpx2
import litellm
import openai
import tiktoken
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

from narrator.config.settings import SummarySettings
from narrator.errors import NarratorError
from narrator.summary import prompts, providers
from narrator.summary.calls import CUT, Call, Reply, too_late

NO_KEY = "none"  # For a server that needs none, since litellm insists on one
THINKING_TOKENS = 4096  # Thinking counts against the reply's limit

# litellm ships the vocabulary that tiktoken would otherwise download.
os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(litellm.__file__).parent / "litellm_core_utils" / "tokenizers")
_ENCODING = tiktoken.get_encoding("cl100k_base")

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


class Model:
    def __init__(self, settings: SummarySettings) -> None:
        self._settings = settings
        self._effort: str = settings.reasoning_effort
        self.provider, self._name = _split(settings)
        self._address = settings.api_base.rstrip("/") or _ADDRESSES.get(self.provider)
        if self._address and self.provider in ("anthropic", "ollama", "ollama_chat"):
            self._address = self._address.removesuffix("/v1")
        if self.provider.startswith("ollama"):
            # Of an unlisted model litellm asks Ollama for details, in a blocking call to the default address.
            listing = {"litellm_provider": self.provider, "mode": "chat"}
            litellm.model_cost.update({f"{prefix}/{self._name}": listing for prefix in ("ollama", "ollama_chat")})
        self._client = self._new_client(None) if self.provider in _ADDRESSES else None

    async def rehearse(self) -> None:
        """litellm loads much of itself during its first call, so make one that never leaves the process."""
        if self._client:
            library: Any = httpx2 if self.provider == "openai" else httpx
            client = self._new_client(library.MockTransport(lambda _: library.Response(200, json=_REHEARSAL_REPLY)))
            call = Call(instructions="Reply.", text="Ready?", max_tokens=10, key=None, limit_s=0)
            with contextlib.suppress(Exception):  # At worst the first real call is slower
                await self._complete(call, self._effort, client)

    async def ask(self, call: Call) -> Reply:
        try:
            async with asyncio.timeout(call.limit_s):  # litellm's own applies to each read
                return await self._with_accepted_effort(call)
        except Exception as error:
            raise NarratorError(self._explain(error)) from None

    async def _with_accepted_effort(self, call: Call) -> Reply:
        """Many servers refuse a reasoning effort for a model that does not reason."""
        try:
            return await self._complete(call, self._effort, self._client)
        except (litellm.exceptions.BadRequestError, litellm.exceptions.UnprocessableEntityError):
            if self._effort != "none":
                raise
        reply = await self._complete(call, "", self._client)
        self._effort = ""
        return reply

    async def _complete(self, call: Call, effort: str, client: Any) -> Reply:
        key = call.key or (NO_KEY if self._address else None)  # Of its other providers litellm knows the variables
        if isinstance(client, openai.AsyncOpenAI):
            client = client.with_options(api_key=key)
        sent = fit(call.text, self._settings.max_input_tokens)
        response = await litellm.acompletion(
            model=f"{self.provider}/{self._name}",
            messages=[
                {"role": "system", "content": call.instructions},
                {"role": "user", "content": prompts.as_data(sent)},
            ],
            max_tokens=call.max_tokens + (0 if effort in ("", "none") else THINKING_TOKENS),
            reasoning_effort=effort or None,
            api_base=self._address,
            api_key=key,
            client=client,
            max_retries=0,
            drop_params=True,
        )
        choice, usage = response.choices[0], response.usage
        prices = litellm.model_cost.get(f"{self.provider}/{self._name}") or litellm.model_cost.get(self._name, {})
        return Reply(
            sent=sent,
            text=(choice.message.content or "").encode(errors="ignore").decode(),
            is_cut_off=choice.finish_reason == "length",
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
            dollars=usage.prompt_tokens * prices.get("input_cost_per_token", 0.0)
            + usage.completion_tokens * prices.get("output_cost_per_token", 0.0),
        )

    def _new_client(self, transport: Any) -> Any:
        """It follows no redirect, which would carry the key elsewhere, and keeps no connection that could go stale."""
        options: dict[str, Any] = {
            "transport": transport,
            "follow_redirects": False,
            "timeout": None,
            "trust_env": not transport and not providers.is_local(self._address or ""),
            "headers": {"Connection": "close"},
        }
        if self.provider == "openai":
            http = openai.DefaultAsyncHttpxClient(**options)
            return openai.AsyncOpenAI(api_key=NO_KEY, base_url=self._address, max_retries=0, http_client=http)
        return AsyncHTTPHandler(client=httpx.AsyncClient(**options))

    def _explain(self, error: Exception) -> str:
        """In narrator's own words, since a server's may quote the message or the key."""
        if isinstance(error, TimeoutError):
            return too_late(self._settings.deadline_s)
        status = 0
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, OSError | httpx.TransportError | httpx2.TransportError):
                return "the model's server cannot be reached"
            # litellm makes up a status for any failure, so only one from the wire counts.
            if isinstance(cause, httpx.HTTPStatusError | httpx2.HTTPStatusError):
                status = cause.response.status_code
            cause = cause.__cause__ or cause.__context__
        if isinstance(error, litellm.exceptions.AuthenticationError) or status in (401, 403):
            refusal = f"answered HTTP {status}" if status else "needs a key"
            name = providers.key_name(self.provider)
            return f"the model's server {refusal}; store a valid key with `narrator keys set {name}`"
        if status == 429:
            return "the model's server answered HTTP 429; it is over its rate limit or quota"
        if status >= 500:
            return f"the model's server answered HTTP {status}"
        answer = f"answered HTTP {status}" if status else "gave no reply that could be read"
        return f"the model's server {answer}; check summary.model and summary.api_base"


def fit(text: str, budget_tokens: int) -> str:
    """The start and the end of a long text: results come first, problems and questions last."""
    # The tokenizer's time is quadratic in the length of an unbroken run.
    tokens = _ENCODING.encode_ordinary(re.sub(r"(\S{500})(?=\S)|(\s{20})\s+", r"\1\2 ", text))
    if len(tokens) <= budget_tokens:
        return text
    half = (budget_tokens - len(_ENCODING.encode_ordinary(CUT))) // 2
    return _ENCODING.decode(tokens[:half], "ignore") + CUT + _ENCODING.decode(tokens[-half:], "ignore")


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
