"""`python -m benchmarks.room`: 50 listeners and 50 sessions in one room, as the table in docs/room.md.

It needs PulseAudio and PortAudio, and takes about five minutes. Run it on an idle machine.
"""

import asyncio
import hashlib
import json
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from benchmarks.report import HEADING, Row
from benchmarks.rig import Narrator, scratch_home
from narrator import client
from tests.room.visiting import Visitor
from tests.support import product
from tests.support.machine import eventually

LISTENERS = SESSIONS = 50
WITHIN_MS = 250


async def get(link, path):
    """HTTP/1.0, so that the body needs no decoding and the listeners take little CPU from the daemon."""
    reader, writer = await asyncio.open_connection("127.0.0.1", link.port, limit=2**20)
    writer.write(f"GET {path}?token={link.token} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
    assert (await reader.readuntil(b"\r\n\r\n")).split()[1] == b"200"
    return reader, writer


async def download(link, path):
    reader, writer = await get(link, path)
    samples = (await reader.read())[44:]
    writer.close()
    return hashlib.sha256(samples).hexdigest() if samples else None


async def listen(link, ready):
    """As the page does: every event, and the audio of every caption."""
    reader, writer = await get(link, "/v1/events")
    ready.put(None)
    captions, downloads, state = [], [], b"{}"
    while b"event: closed" not in (frame := await reader.readuntil(b"\n\n")):
        data = frame.partition(b"data: ")[2]
        if b"event: caption" in frame:
            captions.append((time.monotonic(), json.loads(data)))
            downloads.append(asyncio.create_task(download(link, captions[-1][1]["audio"])))
        elif frame.startswith(b"event: state"):
            state = data
    writer.close()
    return {"captions": captions, "sounds": await asyncio.gather(*downloads), "cards": json.loads(state)["sessions"]}


def audience(link, ready):
    async def everyone():
        _, stalled = await get(link, "/v1/events")
        stalled.transport.pause_reading()
        return await asyncio.gather(*(listen(link, ready) for _ in range(LISTENERS)))

    return asyncio.run(everyone())


def session(number):
    return {"session": f"session-{number}", "cwd": f"/projects/app{number}"}


def wait_for_quiet(ours):
    while client.ask("status", 30)["queued"]:
        time.sleep(0.25)
    eventually(lambda: time.monotonic() - max(ours.speaker.sound_times(), default=0) > 0.3)


def one_by_one(ours):
    """When the speaker first sounded for each session."""
    moments = []
    for number in range(SESSIONS):
        ours.speaker.clear()
        ours.product.hook(product.stop(f"I fixed bug {number}.", **session(number)))
        moments.append(ours.speaker.wait_for_sound())
        wait_for_quiet(ours)
    return moments


def all_at_once(ours):
    texts = [f"Which database should app {n} use?" if n % 10 == 0 else f"I added test {n}." for n in range(SESSIONS)]
    for hook in [ours.product.start_hook(product.stop(text, **session(n))) for n, text in enumerate(texts)]:
        hook.communicate()
    ours.product.settled(2 * SESSIONS)
    wait_for_quiet(ours)


def measure(ours):
    ours.product.configure("[nudges]\nenabled = false\n")
    ours.product.run("daemon", "start")
    link = Visitor.of_link(ours.product.json("room", "open", "--all", "--port", 0)["url"])
    spawning = multiprocessing.get_context("spawn")
    with spawning.Manager() as manager, ProcessPoolExecutor(1, spawning) as elsewhere:
        listening = elsewhere.submit(audience, link, ready := manager.Queue())
        try:
            for _ in range(LISTENERS):
                ready.get(timeout=60)
            for number in range(SESSIONS):
                ours.product.hook(product.claude("UserPromptSubmit", **session(number)))
            # The speaking token's stream is fed apart from the room's, so it tells what the room should have got.
            owner = Visitor(link.port, ours.product.run("room", "token").stdout.strip()).listen()
            sounded = one_by_one(ours)
            all_at_once(ours)
        finally:
            ours.product.run("room", "close")
        return sounded, owner.said(), listening.result()


def report(sounded, said, heard, history):
    offsets = [1000 * (at - sound) for each in heard for (at, _), sound in zip(each["captions"], sounded, strict=False)]
    spread = f"median {median(offsets):+.0f} ms, from {min(offsets):+.0f} to {max(offsets):+.0f} ms"
    yield Row(
        "Caption, after the first sound", spread, "", f"within {WITHIN_MS} ms", max(map(abs, offsets)) <= WITHIN_MS
    )
    shown = [[f"{each['opening']} {each['text']}".strip() for _, each in one["captions"]] for one in heard]
    whole = sum(captions == said for captions in shown)
    yield Row(f"Listeners with all {len(said)} captions, in order", str(whole), "", str(LISTENERS), whole == LISTENERS)
    alike = sum(all(each["sounds"]) and each["sounds"] == heard[0]["sounds"] for each in heard)
    yield Row("Listeners with the same audio for each", str(alike), "", str(LISTENERS), alike == LISTENERS)
    latest = {row["summary"] for row in history[:SESSIONS]}
    current = sum({card["summary"] for card in each["cards"]} == latest for each in heard)
    yield Row(
        f"Listeners with all {len(latest)} cards up to date", str(current), "", str(LISTENERS), current == LISTENERS
    )
    told = sum(row["fate"] in ("spoken", "merged") for row in history)
    yield Row("Briefings spoken, alone or in a roll call", str(told), "", str(2 * SESSIONS), told == 2 * SESSIONS)


def main():
    with scratch_home() as speaker:
        ours = Narrator(speaker)
        rows = list(report(*measure(ours), ours.product.history()))
    print(HEADING, *rows, sep="\n")
    sys.exit(not all(row.is_met for row in rows))


if __name__ == "__main__":
    main()
