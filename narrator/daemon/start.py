"""The daemon's first moments, in the order that brings the first word soonest."""

import contextlib
import logging
import os
from typing import NoReturn

from narrator.config import file
from narrator.daemon import logs
from narrator.errors import NarratorError
from narrator.speech.process import EngineProcess


def run(lock: int, in_terminal: bool) -> NoReturn:
    os.umask(0o077)
    os.set_inheritable(lock, False)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads spin as they start
    with contextlib.suppress(OSError):
        os.pwrite(lock, f"{os.getpid():<12}".encode(), 0)
    logs.start(also_to_stderr=in_terminal)
    status = 1
    try:
        engine = _start_engine()  # It loads while this process imports the rest

        import asyncio

        from narrator.daemon.app import Daemon

        asyncio.new_event_loop().run_until_complete(Daemon(lock, engine).run())
        status = 0
    except Exception:
        logging.getLogger(__name__).exception("the daemon failed")
    finally:
        os._exit(status)  # Threads may be stuck in a sound library, and all state is on disk


def _start_engine() -> EngineProcess | None:
    with contextlib.suppress(NarratorError):  # Reported once the daemon reads the settings itself
        settings = file.load()
        if not settings.remote.socket:
            engine = EngineProcess(settings.speech)
            engine.start()
            return engine
    return None
