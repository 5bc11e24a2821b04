"""Asks the user's model for a briefing, and falls back on the offline one."""

import asyncio
import contextlib
import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from narrator.config.settings import SummarySettings
from narrator.errors import NarratorError
from narrator.events import BAD_NEWS, MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS, Summary
from narrator.summary import checks, prompts
from narrator.summary.breaker import Breaker
from narrator.summary.offline.language import is_english
from narrator.summary.offline.summarize import summarize as summarize_offline
from narrator.text import secret_context
from narrator.text.redact import redact

if TYPE_CHECKING:
    from narrator.summary.llm import Model, Reply

REMEMBERED_REPLIES = 512
TOKENS_PER_WORD = 6  # Room for scripts that take several tokens a word
CHARS_PER_DIGEST_WORD = 9


@dataclass(frozen=True, kw_only=True)
class _Request:
    prompt: str
    text: str
    language: str
    max_words: int


class Summarizer:
    def __init__(
        self,
        settings: SummarySettings,
        on_usage: Callable[[str, int, int, float], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings = settings
        self._on_usage = on_usage
        self._breaker = Breaker(clock)
        self._loading: asyncio.Task[Model] | None = None
        self._calls: dict[bytes, asyncio.Task[Reply | str]] = {}  # By the request's hash; a string is why it failed

    async def warm(self) -> None:
        """Load what the first message would otherwise wait for. Nothing is sent."""
        await asyncio.to_thread(secret_context.compile_all)
        if self._settings.model:
            with contextlib.suppress(Exception):  # Each summary will give it as its reason
                await self._model()

    def offline(self, message: str) -> Summary:
        return summarize_offline(message)

    async def summarize(self, message: str, offline: Summary, language: str = "English") -> Summary:
        """The model's briefing if it comes in time and passes the checks, else `offline` with the reason."""
        if not self._settings.model or not _needs_model(message, offline, language):
            return offline
        try:
            sent, reply = await self._ask(
                _Request(prompt="summary", text=message, language=language, max_words=MAX_SUMMARY_WORDS)
            )
            source = checks.Source(
                text=sent,
                offline=offline.summary,
                has_bad_news=offline.outcome in BAD_NEWS,
                needs_user=offline.needs_user,
                in_english=language == "English",
                max_words=MAX_SUMMARY_WORDS,
                max_chars=MAX_SUMMARY_CHARS,
            )
            text = checks.review(reply.text, reply.is_cut_off, source)
            if source.in_english and not is_english(sent):
                # The rules could not read the message, but they can read its translation.
                translated = summarize_offline(text)
                offline = replace(translated, needs_user=translated.needs_user or offline.needs_user)
        except Exception as error:
            return replace(offline, reason=_reason(error))
        return replace(offline, summary=text, by=self._settings.model)

    async def digest(self, offline_digest: str, language: str = "English", max_words: int = 80) -> tuple[str, str]:
        """The digest, and who worded it."""
        if self._settings.model and offline_digest.strip():
            with contextlib.suppress(Exception):
                sent, reply = await self._ask(
                    _Request(prompt="brief", text=offline_digest, language=language, max_words=max_words)
                )
                source = checks.Source(
                    text=sent,
                    offline="",  # With several questions there is no one to put back
                    has_bad_news=checks.tells_of_trouble(sent),
                    needs_user=checks.asks(sent),
                    in_english=language == "English",
                    max_words=max_words,
                    max_chars=max_words * CHARS_PER_DIGEST_WORD,
                )
                text = checks.review(reply.text, reply.is_cut_off, source)
                if source.in_english:
                    checks.check_nothing_dropped(text, sent)
                return text, self._settings.model
        return offline_digest, "offline"

    async def _model(self) -> "Model":
        def load() -> "Model":
            from narrator.summary.llm import Model

            return Model(self._settings)

        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(load))
        return await asyncio.shield(self._loading)

    async def _ask(self, request: _Request) -> "tuple[str, Reply]":
        """What the model was sent, and its reply."""
        deadline = asyncio.get_running_loop().time() + self._settings.deadline_s
        try:
            async with asyncio.timeout_at(deadline):
                model = await self._model()
                sent = await asyncio.to_thread(
                    lambda: model.fit(redact(request.text.encode(errors="replace").decode()))
                )
        except TimeoutError:
            raise NarratorError("the model's library was still loading") from None
        instructions = prompts.instructions(request.prompt, request.language, request.max_words)
        fingerprint = hashlib.sha256(f"{instructions}\0{sent}".encode()).digest()
        if fingerprint not in self._calls:
            key = model.key()
            if not self._breaker.admit():
                raise NarratorError("the model is left alone for a while, after repeated failures")
            call = self._call(model, instructions, sent, request.max_words, key, deadline)
            self._calls[fingerprint] = asyncio.create_task(call)
            if len(self._calls) > REMEMBERED_REPLIES:
                del self._calls[next(iter(self._calls))]
        reply = await asyncio.shield(self._calls[fingerprint])  # Another caller may be waiting for it too
        if isinstance(reply, str):
            raise NarratorError(reply)
        return sent, reply

    async def _call(
        self, model: "Model", instructions: str, text: str, max_words: int, key: str | None, deadline: float
    ) -> "Reply | str":
        try:
            async with asyncio.timeout_at(deadline):
                reply = await model.ask(instructions, prompts.as_data(text), max_words * TOKENS_PER_WORD, key)
        except (TimeoutError, NarratorError) as error:
            self._breaker.failed()
            return str(error) or f"the model did not reply within {self._settings.deadline_s:g} s"
        self._breaker.succeeded()
        if self._on_usage:
            self._on_usage(self._settings.model, reply.input_tokens, reply.output_tokens, reply.dollars)
        return reply


def _needs_model(message: str, offline: Summary, language: str) -> bool:
    """A short message is spoken as it is, unless it has to be translated."""
    is_short = len(message) <= MAX_SUMMARY_CHARS and len(message.split()) <= MAX_SUMMARY_WORDS
    if language == "English" and (offline.by == "verbatim" or (is_short and is_english(message))):
        return False
    return not message.isspace() and bool(message)


def _reason(error: Exception) -> str:
    if isinstance(error, checks.Rejected):
        return f"the model's reply {error}"
    # Any other error's own words may quote the message.
    return str(error) if isinstance(error, NarratorError) else f"the model call failed ({type(error).__name__})"
