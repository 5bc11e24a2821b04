"""The CPU time that a large pack costs: `python -m benchmarks.packs`."""

import random
import statistics
import tempfile
import time
from pathlib import Path

import regex

from narrator.audio import clips
from narrator.config import schema
from narrator.events import Briefing
from narrator.packs.router import Router
from tests.packs.making import categories, write_manifest, write_tone

CLIPS, ROUTES = 500, 50


def median_ms(work):
    def once():
        regex.purge()  # Or patterns would be compiled only the first time
        began = time.process_time()
        work()
        return (time.process_time() - began) * 1000

    return statistics.median(once() for _ in range(11))


def main():
    with tempfile.TemporaryDirectory() as name:
        files = [f"sounds/{number}.wav" for number in range(CLIPS)]
        for file in files:
            write_tone(Path(name, file), seconds=0.1)
        write_manifest(Path(name, "openpeon.json"), categories(task_complete=files))
        mp3 = write_tone(Path(name, "a.mp3"), seconds=2, rate=44_100, channels=2)
        routes = [{"pattern": rf"\b{number} tests? failed", "phrases": [str(number)]} for number in range(ROUTES)]
        settings = schema.validate({"pack": {"path": name, "routes": routes}})
        router = Router(settings, random.Random(0))
        who = {"id": "1", "time": 0, "agent": "claude", "session": "1", "project": "shop", "by": "offline"}
        briefing = Briefing(**who, event="turn_end", summary="Done.", outcome="done", needs_user=False)
        message = "I updated the docs. " * 100
        assert router.route(briefing, message).clips and not router.warnings
        for measure, work in {
            f"Load {CLIPS} clips and {ROUTES} routes": lambda: Router(settings, random.Random(0)),
            f"Choose a clip for a message of {len(message):,} characters": lambda: router.route(briefing, message),
            "Decode a 2 s stereo MP3": lambda: clips.decode(mp3),
        }.items():
            print(f"{measure}: {median_ms(work):.1f} ms")


if __name__ == "__main__":
    main()
