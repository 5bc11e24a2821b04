"""`python -m benchmarks.scaling`: CPU time and peak memory at a large usual size, and at ten times that."""

import contextlib
import json
import os
import tempfile
import time
import tracemalloc

from benchmarks.commands import MESSAGE, fill_history
from narrator import spool, wire
from narrator.daemon.operations import Operations
from narrator.daemon.server import Server
from narrator.text.speakable import speakable
from tests.daemon.desk import Desk
from tests.support.product import stop


def spooled(desk, payloads):
    """Puts the payloads in the spool, and returns the work of taking them as far as the speaker."""
    for number, payload in enumerate(payloads):
        report = {"id": str(number), "time": desk.now, "agent": "claude", "payload": payload}
        spool.add(wire.encode("hook", report=report))
    server = Server(desk.parts.tasks, desk.parts.catch_up_with_files, print)
    Operations(desk.parts, server, print, print)
    return lambda: (desk.do(server.read_spool), [speakable(words) for words in desk.hear()])


def message(desk, size):
    return spooled(desk, [stop((MESSAGE + "\n\n") * (size // len(MESSAGE)))])


def word(desk, size):
    return spooled(desk, [stop(f"I fixed {'ab' * (size // 2)} today.")])


def queue(desk, size):
    return spooled(desk, [stop("I fixed the login bug.", session=str(n), cwd=f"/app{n}") for n in range(size)])


def one_sessions_spool(desk, size):
    return spooled(desk, [stop(f"I fixed bug {n}.") for n in range(size)])


def history(desk, size):
    fill_history(size)
    speak = spooled(desk, [stop(MESSAGE)])
    return lambda: (speak(), json.dumps(desk.parts.requests.offline_digest(0).summary))


CASES = {
    "Payload and message, characters": (message, 1_000_000),
    "One word, characters": (word, 600),
    "Queue, sessions at once": (queue, 50),
    "Spool, events": (one_sessions_spool, 100),
    "History, rows, with a digest of them all": (history, 20_000),
}


def measure(case, size, trace):
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.environ.update(HOME=home, NARRATOR_HOME=home)
        with contextlib.closing(Desk()) as desk:
            work = case(desk, size)
            if trace:
                tracemalloc.start()
            began = time.process_time()
            work()
            result = tracemalloc.get_traced_memory()[1] / 1e6 if trace else (time.process_time() - began) * 1000
            tracemalloc.stop()
            return result


def main():
    os.environ.clear()
    print("| Input | Size | ms | MB | Ten times: ms | MB |\n|---|---|---|---|---|---|")
    for name, (case, size) in CASES.items():
        measure(case, size, trace=False)  # Compiles the patterns
        figures = [measure(case, each, trace) for each in (size, size * 10) for trace in (False, True)]
        print(f"| {name} | {size:,} | " + " | ".join(f"{figure:,.1f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
