"""Fetches the real clients from npm, once. `python -m tests.clients.downloads` fetches them all."""

import fcntl
import os
import subprocess
import tempfile

from tests.support.machine import CACHE, DOWNLOAD_SETTINGS, program

# Package, version, and the program's place under node_modules.
CLIENTS = {
    "claude": ("@anthropic-ai/claude-code", "2.1.358", "@anthropic-ai/claude-code-*/claude"),
    "codex": ("@openai/codex", "0.177.4", ".bin/codex"),
    "gemini": ("@google/gemini-cli", "0.72.0", ".bin/gemini"),
    "opencode": ("opencode-ai", "1.19.5", "opencode-*-*/bin/opencode"),
}


def fetch(agent, version=None):
    """The path of the client's program."""
    package, pinned, pattern = CLIENTS[agent]
    version = version or pinned
    folder = CACHE / "clients" / f"{agent}-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock, tempfile.TemporaryDirectory() as home:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            command = [program("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder]
            environment = {**DOWNLOAD_SETTINGS, "HOME": home, "PATH": os.environ["PATH"]}
            subprocess.run([*command, f"{package}@{version}"], env=environment, check=True)
            (folder / "complete").touch()
    # Variants for musl and older processors have longer names. An older Claude Code is a script, with no variants.
    programs = (folder / "node_modules").glob(pattern)
    return min(programs, key=lambda path: len(str(path)), default=folder / "node_modules/.bin" / agent)


if __name__ == "__main__":
    for name in CLIENTS:
        print(fetch(name))
