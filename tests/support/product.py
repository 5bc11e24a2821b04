"""narrator as its users run it: the real commands and the real hook, in the test's scratch home."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import msgspec
import psutil

from narrator import client
from narrator.history import History
from tests.support.machine import eventually, program

UNSETTLED = ("queued", "held")


def claude(event, session="one", cwd="/projects/shop", **fields):
    return {"hook_event_name": event, "session_id": session, "cwd": cwd, "prompt_id": str(uuid.uuid4()), **fields}


def stop(text, **fields):
    return claude("Stop", last_assistant_message=text, **fields)


class Product:
    @property
    def home(self):
        return Path(os.environ["NARRATOR_HOME"])

    def run(self, *arguments, check=True, **options):
        options.setdefault("input", "")
        result = subprocess.run(["narrator", *map(str, arguments)], capture_output=True, text=True, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def configure(self, toml):
        self.home.mkdir(exist_ok=True)
        (self.home / "config.toml").write_text(toml)

    def use_quick_voice(self, toml=""):
        """espeak-ng, at double speed, for tests that are not about Kokoro."""
        program("espeak-ng" if sys.platform == "linux" else "say")
        self.configure(f"speed = 2\n{toml}\n[speech]\nengine = 'system'\n")

    def start_hook(self, payload, agent="claude"):
        pipe = subprocess.PIPE
        hook = subprocess.Popen(["narrator-hook", agent], stdin=pipe, stdout=pipe, stderr=pipe)
        with contextlib.suppress(BrokenPipeError):
            hook.stdin.write(payload if isinstance(payload, bytes) else json.dumps(payload).encode())
            hook.stdin.close()
        hook.stdin = None
        return hook

    def hook(self, payload, agent="claude"):
        """What the hook printed. It must succeed and keep stderr empty."""
        hook = self.start_hook(payload, agent)
        printed, errors = hook.communicate(timeout=20)
        assert (hook.returncode, errors) == (0, b"")
        return printed.decode()

    def history(self):
        """Newest first. Read in this process, since tests ask many times a second."""
        with contextlib.closing(History()) as stored:
            return msgspec.to_builtins(stored.recent(100_000))

    def settled(self, count=1, timeout_s=120):
        """The history, once it has `count` rows and none is still to be spoken."""

        def rows():
            found = self.history()
            return len(found) >= count and not any(row["fate"] in UNSETTLED for row in found) and found

        return eventually(rows, timeout_s)

    def daemon(self):
        return psutil.Process(eventually(client.daemon_pid))

    def kill_daemon(self):
        self.daemon().send_signal(signal.SIGKILL)
        eventually(lambda: client.daemon_pid() is None)
