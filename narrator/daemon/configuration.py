"""The settings and the lexicon as they stand, read again whenever their files change."""

import os
import random
from collections.abc import Callable

from narrator import paths
from narrator.config import file
from narrator.config.settings import Settings
from narrator.daemon.spoken import check_voices
from narrator.errors import NarratorError
from narrator.packs.router import Router
from narrator.text import lexicon


class Configuration:
    def __init__(self) -> None:
        self.settings = Settings()
        self.lexicon: dict[str, str] = {}
        self.router = Router(self.settings, random.Random())
        self.problems: list[str] = []
        self.on_change: list[Callable[[], None]] = []
        self._stamps: list[tuple[int, int]] = []
        self.refresh()

    @property
    def is_remote(self) -> bool:
        """This machine summarizes, and another one speaks."""
        return bool(self.settings.remote.socket)

    def refresh(self) -> None:
        """A file with a mistake in it leaves the last good values in force."""
        stamps = [_stamp(paths.config_file()), _stamp(str(lexicon.user_path()))]
        if stamps == self._stamps:
            return
        self.problems = []
        try:
            settings = file.load()
            check_voices(settings)
            self.settings = settings
        except NarratorError as error:
            self.problems.append(str(error))
        try:
            self.lexicon = lexicon.load_user_lexicon()
        except NarratorError as error:
            self.problems.append(str(error))
        self._stamps = stamps
        self.router = Router(self.settings, random.Random())
        for notify in self.on_change:
            notify()


def _stamp(name: str) -> tuple[int, int]:
    try:
        info = os.stat(name)
    except OSError:
        return 0, 0
    return info.st_ctime_ns, info.st_size
