"""The child process in which an engine runs, so that a stuck or crashed one can be replaced."""

import os
import select
import sys
import threading
from multiprocessing.connection import Connection
from typing import Literal

import msgspec

from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError


class Job(msgspec.Struct, frozen=True):
    """Any new job also cancels the one under way."""

    number: int
    action: Literal["speak", "warm", "cancel"]
    text: str = ""
    voice: str = ""
    speed: float = 1.0


class Result(msgspec.Struct, frozen=True):
    number: int  # 0 for loading the engine
    samples: bytes = b""  # float32; empty marks the job's end
    error: str = ""
    is_buffering: bool = False  # No samples yet, but the engine is not stuck


def _explain(error: Exception) -> str:
    # Another library's message might quote the text.
    return str(error) if isinstance(error, NarratorError) else f"the engine raised {type(error).__name__}"


def _serve(parent: Connection) -> None:
    def send(result: Result) -> None:
        parent.send_bytes(msgspec.msgpack.encode(result))

    settings = msgspec.msgpack.decode(parent.recv_bytes(), type=SpeechSettings)
    try:
        from narrator.speech import engines

        engine = engines.load(settings)
    except Exception as error:
        return send(Result(0, error=_explain(error)))
    send(Result(0))
    while True:
        job = msgspec.msgpack.decode(parent.recv_bytes(), type=Job)
        try:
            if job.action == "warm" and not parent.poll():
                engine.warm(job.voice)
            elif job.action == "speak":
                for chunk in engine.stream(job.text, job.voice, job.speed):
                    samples = chunk.astype("float32", copy=False).tobytes()
                    send(Result(job.number, samples, is_buffering=not samples))
                    if parent.poll():
                        break
        except Exception as error:
            send(Result(job.number, error=_explain(error)))
        else:
            send(Result(job.number))


def _end_with_parent() -> None:
    """The parent holds standard input open. This ends even an engine that is stuck."""
    select.select([sys.stdin], [], [])
    os.killpg(0, 9)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _serve(Connection(int(sys.argv[1])))
