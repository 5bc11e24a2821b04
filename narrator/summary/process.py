"""litellm in a child process.

Loading it holds the interpreter for longer than the speaker's buffer lasts, and it obeys dozens of environment
variables that were exported for other programs. A child stalls nothing, and sees only the variables given to it.
"""

import asyncio
import contextlib
import itertools
import os
import re
import socket
import subprocess
import sys

from narrator.config.settings import SummarySettings
from narrator.errors import NarratorError
from narrator.summary import calls, providers
from narrator.summary.calls import Call, Loaded, Reply

ENDED = "the process that calls the model ended"

_BASIC_VARIABLES = re.compile(
    r"HOME|PATH|TMPDIR|LANG|LC_\w+|PYTHON\w+|(?:DY)?LD_LIBRARY_PATH|SSL_CERT_(?:FILE|DIR)|(?i:(?:https?|all|no)_proxy)"
)
_CLOUD_PREFIXES = {"bedrock": "AWS_", "sagemaker": "AWS_", "vertex": "GOOGLE_"}


class ModelProcess:
    """Starts to load at once."""

    def __init__(self, settings: SummarySettings) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "narrator.summary.worker"],
                env=_environment(settings),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # litellm prints requests and replies
            )
        self._loaded: asyncio.Future[Loaded] = asyncio.get_running_loop().create_future()
        self._waiting: dict[int, asyncio.Future[Reply | str]] = {}
        self._numbers = itertools.count()
        self._listening = asyncio.create_task(self._listen(settings))

    @property
    def is_loading(self) -> bool:
        return not self._loaded.done()

    @property
    def has_crashed(self) -> bool:
        """False if it refused the settings, which a new one would do too."""
        return self._listening.done() and self._loaded.result().error in ("", ENDED)

    async def provider(self) -> str:
        """Waits until it has loaded."""
        loaded = await asyncio.shield(self._loaded)
        if loaded.error:
            raise NarratorError(loaded.error)
        return loaded.provider

    async def ask(self, call: Call) -> Reply:
        if self._listening.done():
            raise NarratorError(ENDED)
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            calls.send(self._writer, (number, call))
            reply = await self._waiting[number]
        finally:
            del self._waiting[number]
        if isinstance(reply, str):
            raise NarratorError(reply)
        return reply

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()

    async def _listen(self, settings: SummarySettings) -> None:
        try:
            reader, self._writer = await asyncio.open_connection(sock=self._socket)
            with contextlib.closing(self._writer), contextlib.suppress(EOFError, OSError):
                calls.send(self._writer, settings)
                self._loaded.set_result(await calls.receive(reader, Loaded))
                while True:
                    self._settle(*await calls.receive(reader, tuple[int, Reply | str]))
        finally:
            self.stop()
            if self.is_loading:
                self._loaded.set_result(Loaded(error=ENDED))
            for number in self._waiting:
                self._settle(number, ENDED)

    def _settle(self, number: int, reply: Reply | str) -> None:
        if (waiting := self._waiting.get(number)) and not waiting.done():
            waiting.set_result(reply)


def _environment(settings: SummarySettings) -> dict[str, str]:
    """A provider that only litellm knows, such as groq, also gets the variables that bear its name."""
    provider, slash, _ = settings.model.partition("/")
    family = provider.partition("_")[0].lower()
    is_own = not slash or not family or family in (*providers.HOSTED, "ollama") or bool(settings.api_base)
    prefixes = () if is_own else (family.upper(), _CLOUD_PREFIXES.get(family, family.upper()))
    return {
        name: value
        for name, value in os.environ.items()
        if _BASIC_VARIABLES.fullmatch(name) or name.startswith(prefixes)
    }
