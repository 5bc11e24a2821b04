"""What the real clients sent, as the daemon would get it."""

import json
import subprocess
from datetime import datetime
from pathlib import Path

from narrator.install.clients import OPENCODE_SETUP_PREFIX
from tests.support.machine import ROOT, program

PAYLOADS = ROOT / "tests/fixtures/clients/payloads"
TRANSCRIPTS = ROOT / "tests/fixtures/clients/transcripts"
# When each event sequence began, which lines it up with the client's transcript.
STARTS = {
    agent: datetime.fromisoformat(f"2027-01-02T{clock}Z").timestamp()
    for agent, clock in {
        "claude": "16:32:07.81",
        "codex": "16:38:18.76",
        "gemini": "16:42:16.76",
        "opencode": "16:46:05.57",
    }.items()
}
REPLY = (
    "I fixed the **retry bug** in `src/client.py` and all 12 tests pass.\n\n"
    "- Added a backoff cap\n- Should I open a PR?"
)


def payload(agent, name):
    return json.loads((PAYLOADS / agent / f"{name}.json").read_text())


def records(agent, name):
    return [json.loads(line) for line in (TRANSCRIPTS / agent / f"{name}.jsonl").read_text().splitlines()]


def write_records(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return str(path)


def through_plugin(events, folder):
    """Run the shipped OpenCode plugin on recorded events, and return its calls of the hook in the same form."""
    hook, calls, plugin = folder / "hook", folder / "calls.jsonl", folder / "plugin.mjs"
    hook.write_text(f"""#!/bin/sh\nprintf '{{"t": %s, "payload": %s}}\\n' "$MOMENT" "$(cat)" >> {calls}\n""")
    hook.chmod(0o755)
    calls.write_text("")
    source = (ROOT / "narrator/install/opencode_plugin.js").read_text()
    setup = OPENCODE_SETUP_PREFIX + json.dumps({"hook": str(hook)})
    plugin.write_text(source.replace(OPENCODE_SETUP_PREFIX + "{}", setup))
    host = Path(__file__).with_name("opencode_host.mjs")
    subprocess.run([program("node"), host, plugin], input=json.dumps(events), text=True, check=True)
    return [json.loads(line) for line in calls.read_text().splitlines()]
