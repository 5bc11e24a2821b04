"""Asks the user's model for a briefing, and falls back on the offline one."""

import asyncio
import contextlib
import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from narrator.config.settings import SummarySettings
from narrator.errors import NarratorError
from narrator.events import BAD_NEWS, MAX_SUMMARY_CHARS, MAX_SUMMARY_WORDS, Summary
from narrator.summary import checks, cues, prompts, providers
from narrator.summary.breaker import Breaker
from narrator.summary.calls import CUT, MAX_CHARS_PER_TOKEN, Call, Reply, too_late
from narrator.summary.offline.language import is_english
from narrator.summary.offline.summarize import summarize as summarize_offline
from narrator.summary.process import ModelProcess
from narrator.text import secret_context
from narrator.text.redact import redacted_ends

REMEMBERED_REPLIES = 512
TOKENS_PER_WORD = 6  # Room for scripts that take several tokens a word
CHARS_PER_DIGEST_WORD = 9
USUAL_LOAD_S = 5  # A shorter deadline would be spent on waiting for litellm, and to no end
STILL_LOADING = "the model's library was still loading"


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
        self._last_failure = ""
        self._process: ModelProcess | None = None
        self._calls: dict[bytes, asyncio.Task[Reply]] = {}  # By the request's hash

    async def warm(self) -> None:
        """Load what the first message would otherwise wait for. Nothing is sent."""
        await asyncio.to_thread(secret_context.compile_all)
        if self._settings.model:
            with contextlib.suppress(NarratorError, OSError):  # Each summary will give it as its reason
                await self._running_process().provider()

    def close(self) -> None:
        """Free the model's process. It also ends with the event loop."""
        if self._process:
            self._process.stop()

    def offline(self, message: str) -> Summary:
        return summarize_offline(message)

    async def summarize(self, message: str, offline: Summary, language: str = "English") -> Summary:
        """The model's briefing if it comes in time and passes the checks, else `offline` with the reason."""
        if not self._settings.model or not _needs_model(message, offline, language):
            return offline
        try:
            reply = await self._ask(
                _Request(prompt="summary", text=message, language=language, max_words=MAX_SUMMARY_WORDS)
            )
            source = checks.Source(
                text=reply.sent,
                offline=offline.summary,
                has_bad_news=offline.outcome in BAD_NEWS,
                needs_user=offline.needs_user,
                in_english=language == "English",
                max_words=MAX_SUMMARY_WORDS,
                max_chars=MAX_SUMMARY_CHARS,
            )
            text = checks.review(reply.text, reply.is_cut_off, source)
            if source.in_english:
                offline = _second_opinion(offline, summarize_offline(text), was_read=is_english(reply.sent))
        except Exception as error:
            return replace(offline, reason=_reason(error))
        return replace(offline, summary=text, by=self._settings.model)

    async def digest(self, offline_digest: str, language: str = "English", max_words: int = 80) -> tuple[str, str]:
        """The digest, and who worded it."""
        if self._settings.model and offline_digest.strip():
            with contextlib.suppress(Exception):
                reply = await self._ask(
                    _Request(prompt="brief", text=offline_digest, language=language, max_words=max_words)
                )
                source = checks.Source(
                    text=reply.sent,
                    offline="",  # With several questions there is no one to put back
                    has_bad_news=cues.tells_of_trouble(reply.sent),
                    needs_user=cues.asks(reply.sent),
                    in_english=language == "English",
                    max_words=max_words,
                    max_chars=max_words * CHARS_PER_DIGEST_WORD,
                )
                text = checks.review(reply.text, reply.is_cut_off, source)
                if source.in_english:
                    checks.check_nothing_dropped(text, reply.sent)
                return text, self._settings.model
        return offline_digest, "offline"

    def _running_process(self) -> ModelProcess:
        if not self._process or self._process.has_crashed:
            self._process = ModelProcess(self._settings)
        return self._process

    async def _ask(self, request: _Request) -> Reply:
        deadline = asyncio.get_running_loop().time() + self._settings.deadline_s
        instructions = prompts.instructions(request.prompt, request.language, request.max_words)
        process = self._running_process()
        if process.is_loading and self._settings.deadline_s < USUAL_LOAD_S:
            raise NarratorError(STILL_LOADING)
        try:
            async with asyncio.timeout_at(deadline):
                provider = await process.provider()
        except TimeoutError:
            raise NarratorError(STILL_LOADING) from None
        text = CUT.join(redacted_ends(request.text, self._settings.max_input_tokens * MAX_CHARS_PER_TOKEN // 2))
        fingerprint = hashlib.sha256(f"{instructions}\0{text}".encode()).digest()
        if fingerprint not in self._calls:
            call = Call(
                instructions=instructions,
                text=text,
                max_tokens=request.max_words * TOKENS_PER_WORD,
                key=providers.key_for_call(provider, self._settings.api_base),
                limit_s=deadline - asyncio.get_running_loop().time(),
            )
            if not self._breaker.admit():
                raise NarratorError(f"the model is left alone after repeated failures; the last: {self._last_failure}")
            self._calls[fingerprint] = asyncio.create_task(self._call(process, call, fingerprint))
            if len(self._calls) > REMEMBERED_REPLIES:
                del self._calls[next(iter(self._calls))]
        return await asyncio.shield(self._calls[fingerprint])  # Another caller may be waiting for it too

    async def _call(self, process: ModelProcess, call: Call, fingerprint: bytes) -> Reply:
        try:
            async with asyncio.timeout(call.limit_s):
                reply = await process.ask(call)
        except (TimeoutError, NarratorError) as error:
            self._calls.pop(fingerprint, None)
            self._breaker.failed()
            self._last_failure = str(error) or too_late(self._settings.deadline_s)
            raise NarratorError(self._last_failure) from None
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


def _second_opinion(of_message: Summary, of_briefing: Summary, was_read: bool) -> Summary:
    """A model puts plainly what the rules may have missed. Its words can add bad news, but never take any away."""
    if not was_read:
        return replace(of_briefing, needs_user=of_briefing.needs_user or of_message.needs_user)
    if of_message.outcome == "done" and of_briefing.outcome in BAD_NEWS:
        return replace(of_message, outcome="partial", needs_user=of_briefing.needs_user or of_message.needs_user)
    return of_message


def _reason(error: Exception) -> str:
    if isinstance(error, checks.Rejected):
        return f"the model's reply {error}"
    # Any other error's own words may quote the message.
    return str(error) if isinstance(error, NarratorError) else f"the model call failed ({type(error).__name__})"
