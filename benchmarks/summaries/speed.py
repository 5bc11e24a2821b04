"""CPU time of the offline summarizer: `python -m benchmarks.summaries.speed [CORPUS]`."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.summaries.corpus import messages
from narrator.summary.offline.summarize import summarize

MEGABYTE = 1 << 20
# Each is repeated to fill a megabyte.
UNITS = {
    "sentences": "I moved the cache into its own module, but one test still fails. ",
    "no full stops": "the cache moved and then the queue ",
    "one word": "a",
    "short lines": "Fixed it.\n",
    "long sentences": "I fixed the queue, and the cache (which was stale), " * 16 + "but it fails.\n\n",
    "questions": "Should I keep it, or drop it? ",
    "list items": "- **Cache:** the build failed because `key` is missing\n",
    "nested lists": "".join(f"{'  ' * depth}- item fails:\n" for depth in range(30)),
    "table rows": "| a | b |\n|---|---|\n" + "| `x` | ❌ failed |\n" * 5000,
    "table columns": "|a" * 2000 + "|\n" + "|-" * 2000 + "|\n" + "b\n" * 200,
    "headings": "## Option 1: the plan\n",
    "quotes": "> ",
    "open brackets": "[",
    "open links": "[a](",
    "parentheses": "((a ",
    "backticks": "`",
    "code spans": "`a b` ",
    "fences": "```\n",
    "stars": "**a *",
    "punctuation": ".!?,;: — ",
    "spaces": " ",
    "commas": "a, ",
    "digits": "1 of ",
    "emoji": "✅ ❌ ",
    "Chinese": "修好了",
}
COLD_START = """
import time
start = time.process_time()
from narrator.summary.offline.summarize import summarize
imported = time.process_time()
summarize("Added a retry:\\n\\n- `send()` now waits.\\n\\nOne test still fails. Should I skip it, or fix it?")
print(imported - start, time.process_time() - imported)
"""


def milliseconds(message: str) -> float:
    start = time.process_time()
    summarize(message)
    return (time.process_time() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="also time every message of this corpus")
    corpus = parser.parse_args().corpus
    starts = [subprocess.check_output([sys.executable, "-c", COLD_START]).split() for _ in range(7)]
    for name, seconds in zip(("import", "first call"), zip(*starts, strict=True), strict=True):
        print(f"{name:16} {statistics.median(map(float, seconds)) * 1000:6.1f} ms")
    summarize("Warm up.")
    if corpus:
        times = sorted(milliseconds(row["text"]) for row in messages(corpus).values())
        median, high = statistics.median(times), times[len(times) * 95 // 100]
        print(f"{len(times)} messages: median {median:.1f} ms, 95th percentile {high:.1f} ms, most {times[-1]:.1f} ms")
    print(f"{'':16} {'20 kB':>9} {'1 MB':>9}")
    for name, unit in UNITS.items():
        text = unit * (MEGABYTE // len(unit) + 1)
        print(f"{name:16} {milliseconds(text[:20_000]):6.1f} ms {milliseconds(text[:MEGABYTE]):6.1f} ms")


if __name__ == "__main__":
    main()
