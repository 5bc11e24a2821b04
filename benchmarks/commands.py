"""`python -m benchmarks.commands`: every command and hook, on small inputs and on large ones."""

import json
import os
import subprocess
import time
import uuid
from statistics import median

import numpy as np
import soundfile

from benchmarks import stackvox
from benchmarks.rig import BRIEFINGS, Narrator, scratch_home
from narrator import client
from narrator.audio import cache
from narrator.config.settings import CacheSettings
from narrator.events import Briefing
from narrator.history import Recorder
from tests.room.visiting import Visitor
from tests.support import product

RUNS = 7
HISTORY_ROWS, PACK_CLIPS, TRANSCRIPT_MB = 100_000, 500, 200
MESSAGE = "\n\n".join(BRIEFINGS[:6])
LARGE_MESSAGE = (MESSAGE + "\n\n") * (2**20 // len(MESSAGE))


def ms(*command, stdin=lambda: "", runs=RUNS):
    times = []
    for _ in range(runs):
        text, began = stdin(), time.perf_counter()
        ran = subprocess.run(list(map(str, command)), input=text, text=True, capture_output=True)
        times.append((time.perf_counter() - began) * 1000)
        assert ran.returncode == 0 or "stackvox" in str(command[0]), ran.stderr
        client.ask("skip", 60)  # Speech would take a core from the next run
        time.sleep(0.25)
    return median(times)


def payload(agent, message):
    turn = {"session_id": "one", "cwd": "/projects/shop", "turn_id": str(uuid.uuid4())}
    reply = {"info": {"id": turn["turn_id"], "finish": "stop"}, "parts": [{"type": "text", "text": message}]}
    ends = {
        "claude": product.stop(message),
        "codex": {**turn, "hook_event_name": "Stop", "last_assistant_message": message},
        "gemini": {**turn, "hook_event_name": "AfterAgent", "prompt_response": message},
        "opencode": {"type": "session.idle", "properties": {"sessionID": "one"}, "message": reply},
        "cursor": {"conversation_id": "one", "hook_event_name": "afterAgentResponse", "text": message},
    }
    return json.dumps(ends[agent])


def make_files(folder, is_large):
    def line(role, text):
        message = {"role": role, "content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
        return json.dumps({"type": role, "message": message}) + "\n"

    turn = line("user", "Go on.") + line("assistant", MESSAGE)
    (folder / "transcript.jsonl").write_text(turn * (TRANSCRIPT_MB * 10**6 // len(turn) if is_large else 1))
    (folder / "message.md").write_text(LARGE_MESSAGE if is_large else MESSAGE)
    (folder / "pack").mkdir(exist_ok=True)
    clips = [f"{number}.wav" for number in range(PACK_CLIPS if is_large else 5)]
    for name in clips:
        soundfile.write(folder / "pack" / name, np.sin(np.arange(44_100) / 9) / 4, 44_100)
    sounds = {"task.complete": {"sounds": [{"file": name} for name in clips]}}
    (folder / "pack/openpeon.json").write_text(json.dumps({"name": "many", "categories": sounds}))


def fill_history(rows):
    history, now = Recorder(), time.time()
    for number in range(rows):
        history.save(
            Briefing(
                id=f"old{number}", time=now - number * 10, agent="claude", session=str(number // 20),
                project=f"app{number % 30}", event="turn_end", summary=BRIEFINGS[number % len(BRIEFINGS)],
                outcome="done", needs_user=False, by="offline", fate="spoken",
            )
        )  # fmt: skip
    history.close()


def fill_cache():
    limits = CacheSettings()
    for number in range(limits.max_entries):
        cache.put(str(number), np.zeros(50_000, np.float32), limits)


def off_to_silence_ms(ours):
    times = []
    for text in BRIEFINGS[:RUNS]:
        ours.first_sound_ms(text)
        time.sleep(0.3)
        began = time.monotonic()
        ours.product.hook(product.claude("UserPromptSubmit", prompt="/tts-off"))
        time.sleep(1)
        times.append((ours.speaker.sound_times()[-1] - began) * 1000)
        ours.product.run("on")
    return max(times)


def time_http(ours, message):
    def request_ms(visitor, method, path, **options):
        with visitor.client() as http:
            took = http.request(method, path, **options).raise_for_status().elapsed.total_seconds() * 1000
        client.ask("skip", 60)
        time.sleep(0.25)
        return took

    link = Visitor.of_link(ours.product.json("room", "open", "--all", "--port", 0)["url"])
    owner = Visitor(link.port, ours.product.run("room", "token").stdout.strip())
    speech = {"text": message[:200_000], "summarize": True}
    times = {
        "`POST /v1/speak`, up to 200 KB": [request_ms(owner, "POST", "/v1/speak", json=speech) for _ in range(RUNS)],
        "`GET /v1/status`": [request_ms(owner, "GET", "/v1/status") for _ in range(RUNS)],
        "`GET /`, the room's page": [request_ms(link, "GET", "/") for _ in range(RUNS)],
    }
    ours.product.run("room", "close")
    return {name: median(each) for name, each in times.items()}


def time_all(ours, folder, is_large):
    make_files(folder, is_large)
    message = (folder / "message.md").read_text()
    times = {"`/tts-off` to silence, worst": off_to_silence_ms(ours)}
    ours.product.run("packs", "use", folder / "pack")
    for agent in ("claude", "codex", "gemini", "opencode", "cursor"):
        times[f"`narrator-hook {agent}`"] = ms(
            "narrator-hook", agent, stdin=lambda agent=agent: payload(agent, message)
        )
    for command in (
        "status", "replay", "history", "skip", "notify --summary Done.",
        "brief --json --since 30d",
        "summarize message.md", "summarize --transcript transcript.jsonl", "say --dry-run src/app.py", "config show",
        "config set speed 1", "config validate", "cache", "voices", "engines", "packs list", "packs check pack",
        "install claude --dry-run", "doctor",
    ):  # fmt: skip
        times[f"`narrator {command}`"] = ms("narrator", *command.split(), runs=3 if command == "doctor" else RUNS)
    ours.product.run("config", "unset", "pack")
    return times | time_http(ours, message)


def time_instant_commands():
    """In turns, so that all meet the same noise."""
    commands = {"stackvox status": (stackvox.PROGRAM, "status")}
    commands |= {f"narrator {name}": ("narrator", name) for name in ("off", "on", "status", "--help", "replay")}
    rounds = [[ms(*command, runs=1) for command in commands.values()] for _ in range(3 * RUNS)]
    return dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True))


def main():
    with scratch_home() as speaker:
        os.chdir(speaker.home)
        ours, theirs = Narrator(speaker), stackvox.Stackvox(speaker)
        ours.start()
        ours.product.run("install", "claude", "--yes")
        small = time_all(ours, speaker.home, is_large=False)
        fill_history(HISTORY_ROWS)
        fill_cache()
        large = time_all(ours, speaker.home, is_large=True)
        os.environ.update(theirs.environment)
        instant = time_instant_commands()
    print("| Command | ms | Of `stackvox status` |\n|---|---|---|")
    for name, value in instant.items():
        print(f"| `{name}` | {value:.0f} | {value / instant['stackvox status']:.0%} |")
    print("\n| Command | Small, ms | Large, ms |\n|---|---|---|")
    for name, value in small.items():
        print(f"| {name} | {value:,.0f} | {large[name]:,.0f} |")


if __name__ == "__main__":
    main()
