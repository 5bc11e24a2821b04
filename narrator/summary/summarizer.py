"""Chooses between a model's briefing and the offline one."""

from collections.abc import Callable

from narrator.config.settings import SummarySettings
from narrator.events import Summary
from narrator.summary.offline.summarize import summarize as summarize_offline


class Summarizer:
    def __init__(self, settings: SummarySettings, on_usage: Callable[[str, int, int, float], None] | None = None):
        self.settings = settings

    async def warm(self) -> None: ...

    def offline(self, message: str) -> Summary:
        return summarize_offline(message)

    async def summarize(self, message: str, offline: Summary, language: str = "English") -> Summary:
        return offline

    async def digest(self, offline_digest: str, language: str = "English", max_words: int = 80) -> tuple[str, str]:
        return offline_digest, "offline"
