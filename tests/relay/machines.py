"""Several machines on this one: each is a scratch home, with real commands and a real daemon."""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

from tests.support.machine import ROOT, eventually, program
from tests.support.product import UNSETTLED


def documented(opening):
    """The block of the manual that begins with these words."""
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/remote.md").read_text(), re.DOTALL)
    (block,) = [block for block in blocks if block.partition("\n")[0] == opening]
    return block


def end(process):
    """With whatever it started, except a daemon, which has a session of its own."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGTERM)
    process.wait(20)
    if process.stdin:
        process.stdin.close()


class Machine:
    def __init__(self, home):
        self.home, self.state = home, home / "narrator"
        self.state.mkdir(parents=True)
        self.env = {**os.environ, "HOME": str(home), "NARRATOR_HOME": str(self.state)}
        self.env |= {"NARRATOR_MODELS": str(home / "models"), "PULSE_SERVER": f"unix:{home}/no-sound-server"}
        self.env["ALSA_CONFIG_PATH"] = str(home.parent / "alsa.conf")  # Leads only to that sound server
        self.prefix = []  # Goes before each command

    def give_voice(self, speaker, quick=True):
        self.env |= speaker.env | {"NARRATOR_MODELS": os.environ["NARRATOR_MODELS"]}
        if quick:
            program("espeak-ng")
            (self.state / "config.toml").write_text("speed = 2\n[speech]\nengine = 'system'\n")
        return self

    def call(self, *command, input="", check=True):
        result = subprocess.run(
            [*self.prefix, *command], env=self.env, input=input, capture_output=True, text=True, timeout=120
        )
        assert "Traceback" not in result.stderr and (not check or result.returncode == 0), result.stderr
        return result

    def run(self, *arguments, **options):
        return self.call("narrator", *map(str, arguments), **options)

    def shell(self, script, **options):
        return self.call("sh", "-ec", script, **options)

    def hook(self, payload):
        return self.call("narrator-hook", "claude", input=json.dumps(payload)).stdout

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def wait_for_problem(self, words):
        eventually(lambda: words in " ".join(self.status()["problems"]), 60)

    def rows(self):
        """Oldest first."""
        return json.loads(self.run("history", "--limit", 1000, "--json").stdout)[::-1]

    def settled(self, count):
        def rows():
            found = self.rows()
            return len(found) >= count and not any(row["fate"] in UNSETTLED for row in found) and found

        return eventually(rows, 90)

    def log(self):
        return path.read_text() if (path := self.state / "daemon.log").exists() else ""

    def times_spoken(self):
        return self.log().count(": spoken\n")

    def kill_daemon(self):
        os.kill(self.status()["daemon"]["pid"], signal.SIGKILL)
        eventually(lambda: self.status()["daemon"] is None)


class Machines:
    def __init__(self, home: Path):
        self.home, self._machines, self._processes = home, [], []

    def add(self, name):
        self._machines.append(Machine(self.home / name))
        return self._machines[-1]

    def spawn(self, *command, log, env=None):
        """Its standard input stays open, like a terminal's."""
        with (self.home / log).open("a") as file:
            options = {"stdin": subprocess.PIPE, "stdout": file, "stderr": file, "start_new_session": True}
            self._processes.append(subprocess.Popen(list(map(str, command)), env=env, **options))
        return self._processes[-1]

    def stop(self):
        for process in reversed(self._processes):
            with contextlib.suppress(ProcessLookupError):
                end(process)
        for machine in self._machines:
            machine.prefix = []
            machine.run("daemon", "stop", check=False)
        for log in self.home.rglob("*.log"):  # Shown if the test failed
            print(log, log.read_text()[-3000:], sep="\n")
