"""`python -m benchmarks.speed [PART...]`: narrator beside stackvox, as the table in docs/performance.md.

It needs PulseAudio and PortAudio. Run it on an idle machine. Only a run of every part writes the chart.
"""

import argparse
import contextlib
import itertools
import json
import subprocess
import sys
import time
from statistics import mean, median

import soundfile

from benchmarks import listening, report
from benchmarks.quality import VOICES, prepare_voices, quality
from benchmarks.report import Row, against_stackvox
from benchmarks.rig import BRIEFINGS, VOICE, Narrator, scratch_home
from benchmarks.stackvox import Stackvox
from narrator.audio import cache
from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files
from tests.support import product
from tests.support.machine import ROOT, eventually
from tests.support.model_server import ModelServer

CHART = ROOT / "docs/images/performance.svg"
MODEL_DELAY_MS = 500
IDLE_S = 30
_DETAIL = "\n\nI read through the surrounding code first and followed the conventions that are already used there." * 2


def first_word(ours, theirs):
    """Each briefing finds the audio device closed, as it would after a turn of work."""
    times, cpu = {ours: [], theirs: []}, {ours: [], theirs: []}
    ours.start()
    theirs.start()
    for text in BRIEFINGS[:12]:
        for side in (ours, theirs):
            before = side.cpu_s()
            times[side].append(side.first_sound_ms(text))
            if row := side.finish():
                text = row["summary"]
            cpu[side].append(side.cpu_s() - before)
            side.wait_for_release()
    yield against_stackvox("First word, uncached", *map(median, times.values()), "ms", 1 / 8, "8 times sooner")
    yield against_stackvox("CPU for a briefing", *map(mean, cpu.values()), "s", 2 / 3, "67%")
    yield against_stackvox("Memory, one voice", ours.memory_mb(), theirs.memory_mb(), "MB", 0.7, "70%")


def model(ours, _):
    """Each text is said once as it stands, and once as the model's reply to a longer message."""
    added = {"first": [], "later": []}
    with ModelServer() as server:
        server.delay_s = MODEL_DELAY_MS / 1000

        def time_to_say(message):
            cache.clear()
            time.sleep(0.5)  # For the engine to drop what was skipped
            took = ours.first_sound_ms(message)
            ours.skip()
            return took, ours.finish()["by"]

        for index, server.reply in enumerate(BRIEFINGS[36:56]):
            if is_first := index % 4 == 0:
                ours.start(**server.settings())
            took, by = time_to_say(server.reply + _DETAIL)
            assert by == server.settings()["model"], ours.finish()
            added["first" if is_first else "later"].append(took - time_to_say(server.reply)[0] - MODEL_DELAY_MS)
        for which, name in (("later", "Through a model"), ("first", "The same, a daemon's first call")):
            figure = median(added[which])
            yield Row(name, f"{figure:+.0f} ms", f"offline plus its {MODEL_DELAY_MS} ms", "+50 ms", figure <= 50)
        yield Row("Memory with litellm loaded", f"{ours.memory_mb():.0f} MB")


def _run_ms(*command, **options):
    began = time.monotonic()
    subprocess.run(command, check=True, **options)
    return (time.monotonic() - began) * 1000


def _against_python(measure, figures, bare, limit=None):
    ratio = median(figures) / median(bare)
    ours, beside = f"{median(figures):.0f} ms ({ratio:.1f} times)", f"`python -c pass`: {median(bare):.1f} ms"
    return Row(measure, ours, beside, *((f"{limit} times", ratio <= limit) if limit else ()))


def cached(ours, _):
    text, bare, still_open, reopened, hooks = "Tests pass.", [], [], [], []
    ours.start()
    for index in range(21):
        if is_closed := index > 15:
            ours.wait_for_release()
        bare.append(_run_ms(sys.executable, "-c", "pass"))
        (reopened if is_closed else still_open).append(ours.first_sound_ms(text))
        ours.finish()
        time.sleep(0.1 + index / 20)  # Meets the device's buffer at different moments
    yield _against_python("Cached, device open", still_open[1:], bare, 5)
    yield _against_python("Cached, device reopened", reopened, bare)
    bare = []
    for _ in range(30):
        bare.append(_run_ms(sys.executable, "-c", "pass"))
        hooks.append(_run_ms("narrator-hook", "claude", input=json.dumps(product.stop(text)).encode()))
        ours.skip()
    yield _against_python("The hook's process", hooks, bare, 2.5)


def cold(ours, theirs):
    times = {ours: [], theirs: []}
    ours.start()
    ours.stop()
    for text in BRIEFINGS[21:26]:
        for side in times:
            times[side].append(side.first_sound_ms(text))
            if side is ours:
                ours.skip()
            side.stop()
            time.sleep(1)
    yield against_stackvox("First word with no daemon running", *map(median, times.values()), "ms", 1, "no later")


def idle(ours, _):
    def wakings():
        return sum(sum(process.num_ctx_switches()) for process in ours.processes())

    ours.start()
    ours.first_sound_ms(BRIEFINGS[0])
    ours.finish()
    time.sleep(8)
    cpu_s, woken = ours.cpu_s(), wakings()
    time.sleep(IDLE_S)
    share, woken, is_held = (ours.cpu_s() - cpu_s) / IDLE_S, wakings() - woken, ours.holds_device()
    figure = f"{share:.2%} of a core, {woken} wakings, device {'held' if is_held else 'released'}"
    yield Row(
        f"Idle for {IDLE_S} s", figure, "", "0.1%, no polling, released", share < 0.001 and woken < 3 and not is_held
    )


def memory(ours, _):
    """Every fifth briefing is synthesized to its end, and the rest are skipped at their first sound."""
    prepare_voices()
    ours.start()
    readings = []
    for index, text in enumerate(itertools.islice(itertools.cycle(BRIEFINGS[1:]), 500)):
        cache.clear()
        ours.first_sound_ms(f"Step {index}: {text}")
        if index % 5 == 0:
            eventually(lambda: cache.usage().entries)
        ours.skip()
        readings.append(ours.memory_mb())
    early, late = median(readings[:100]), median(readings[-100:])  # One reading swings with its briefing's length
    figure = f"{early:.0f} MB in the first 100, {late:.0f} MB in the last"
    yield Row("Memory over 500 briefings", figure, "", "flat, within 3%", late <= 1.03 * early)
    for voice in VOICES:
        ours.product.run("say", BRIEFINGS[0], "--voice", voice, "--out", ours.speaker.home / "said.wav")
    added = ours.memory_mb() - late
    yield Row("Memory for four more voices", f"{added:+.0f} MB", "", "within 10%", added <= late / 10)


@contextlib.contextmanager
def _one_core_busy():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def busy(ours, _):
    times, gaps, file = [], [], ours.speaker.home / "said.wav"
    ours.start()
    with _one_core_busy():
        for text in BRIEFINGS[26:36]:
            times.append(ours.first_sound_ms(text))
            summary = ours.finish()["summary"]
            recording = ours.speaker.recording()
            ours.product.run("say", summary, "--voice", VOICE, "--out", file)
            gaps.append(listening.inserted_ms(recording, soundfile.read(file)[0]))
    underruns = sum(abs(gap) > 2 for gap in gaps)
    yield Row("Underruns with one core busy", f"{underruns} in {len(gaps)} briefings", "", "none", not underruns)
    yield Row("First word with one core busy", f"{median(times):.0f} ms")


PARTS = {part.__name__: part for part in (first_word, model, cached, cold, idle, memory, busy, quality)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}; choose from {', '.join(PARTS)}")
    rows = []
    with scratch_home() as speaker:
        files.fetch(SpeechSettings())
        sides = Narrator(speaker), Stackvox(speaker)
        print(report.HEADING)
        for name in chosen or PARTS:
            try:
                for row in PARTS[name](*sides):
                    rows.append(row)
                    print(row, flush=True)
            finally:
                for side in sides:
                    side.stop()
    if not chosen:
        CHART.write_text(report.chart(rows))


if __name__ == "__main__":
    main()
