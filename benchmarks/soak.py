"""`python -m benchmarks.soak [EVENTS]`: mixed events from 20 sessions through the real hook, with the daemon killed.

The kills are in the first half, so that one daemon lives through the second and any growth shows.
Exits 1 if an event is unaccounted for, or if memory, threads or file descriptors grow.
"""

import random
import sys
import time
from collections import Counter
from statistics import median

from benchmarks.rig import BRIEFINGS, Narrator, scratch_home
from narrator import client, spool
from tests.support.product import claude

SESSIONS, KILLS, SAMPLES = 20, 10, 10
PAUSE_S = 0.04  # Between events, so that some are spoken and not all replaced
MAX_GROWTH = 1.05
# A session's errors alternate, since the same one twice in two seconds counts as a second report of the first.
ERRORS = ("rate_limit", "authentication_failed")


def some_event(rng, number, errors):
    """A payload, and whether it must have a row in the history."""
    session = rng.randrange(SESSIONS)
    message = f"{rng.choice(BRIEFINGS)} That was task {number}."
    command = {"tool_name": "Bash", "tool_input": {"command": f"make target{number}"}}
    name, fields, is_news = rng.choice(
        [
            *[("Stop", {"last_assistant_message": message}, True)] * 4,
            ("Stop", {"last_assistant_message": f"{message}\n\n" * 40 + "Should I go on?"}, True),
            ("PermissionRequest", command, True),
            ("StopFailure", {"error": ERRORS[errors[session] % 2]}, True),
            *[("UserPromptSubmit", {"prompt": "Go on."}, False)] * 2,
            ("PostToolUse", command, False),
            (rng.choice(["SessionStart", "SessionEnd"]), {}, False),
        ]
    )
    errors[session] += name == "StopFailure"
    return claude(name, f"session-{session}", f"/projects/app{session}", **fields), is_news


def measure(ours):
    """With the queue empty and the device released, so that samples can be compared."""
    ours.product.settled(timeout_s=600)
    ours.wait_for_release()
    processes = ours.processes()
    return round(ours.memory_mb()), *(
        sum(getattr(each, name)() for each in processes) for name in ("num_threads", "num_fds")
    )


def main(count):
    rng, expected, errors, samples = random.Random(1), Counter(), Counter(), []
    kill_at = set(rng.sample(range(count // 2), KILLS))
    with scratch_home() as speaker:
        ours = Narrator(speaker)
        ours.start()
        ours.product.run("config", "set", "speed", "2")
        for number in range(1, count + 1):
            payload, is_news = some_event(rng, number, errors)
            ours.product.hook(payload)
            expected[payload["session_id"]] += is_news
            time.sleep(PAUSE_S)
            if number in kill_at and client.daemon_pid():
                ours.product.kill_daemon()
            if number > count // 2 and number % (count // 2 // SAMPLES) == 0:
                samples.append(measure(ours))
                print(f"After {number:,} events: {samples[-1]} MB, threads and file descriptors", flush=True)
            speaker.clear()
        rows = [row for row in ours.product.settled(timeout_s=600) if row["event"] != "nudge"]
        faults = (ours.product.home / "daemon.log").read_text().count(" ERROR ") + len(spool.waiting())
    found = Counter(row["session"] for row in rows)
    print(f"{count:,} events, {KILLS} kills: {expected.total():,} to account for, {len(rows):,} in the history")
    print(f"Fates: {dict(Counter(row['fate'] for row in rows).most_common())}; errors logged: {faults}")
    # Memory swings with the length of the last briefing, so the medians of the earlier and later samples are compared.
    memory, *handles = (
        (median(each[: SAMPLES // 2]), median(each[SAMPLES // 2 :])) for each in zip(*samples, strict=True)
    )
    print(f"Earlier and later medians of MB, threads and file descriptors: {memory}, {handles[0]}, {handles[1]}")
    is_flat = memory[1] <= memory[0] * MAX_GROWTH and all(last <= first for first, last in handles)
    return found == +expected and is_flat and not faults


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 5000))
