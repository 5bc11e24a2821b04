"""Where each client keeps its settings, and what narrator adds to them."""

import json
import os
import re
import shutil
import subprocess
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from narrator.install import commands, hook_entries
from narrator.install.hook_entries import Entry
from narrator.install.programs import carried_variables, script

_TIMEOUT_S = 3  # The most that Codex allows for some events
_VERSION_TIMEOUT_S = 20
OPENCODE_SETUP_PREFIX = "const SETUP = "


class Client:
    name: str
    title: str
    settings_name = ""  # The file that holds its hooks
    required: ClassVar[dict[str, Any]] = {}  # Top-level members without which it ignores that file
    next_step = ""

    def root(self) -> Path:
        raise NotImplementedError

    def files(self) -> dict[str, str]:
        """The files that narrator writes whole, by their paths below `root`."""
        raise NotImplementedError

    def entries(self) -> dict[str, Entry]:
        """What narrator adds to each event's list of hooks."""
        return {}

    def notes(self) -> list[str]:
        return [self.next_step]

    def is_found(self) -> bool:
        return self.root().is_dir() or bool(shutil.which(self.name))

    def _handler(self, event: str) -> Entry:
        answers_commands = event in ("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt")
        return {"type": "command", "command": hook_entries.command(self.name, answers_commands), "timeout": _TIMEOUT_S}


class Claude(Client):
    name, title, settings_name = "claude", "Claude Code", "settings.json"
    next_step = "Switch narration with /tts-on and /tts-off."
    # One unknown event name makes an older Claude Code ignore every hook in the file, the user's too.
    # Each of the later events stands with the oldest version that it has been seen to work in.
    EVENTS: ClassVar = {
        **dict.fromkeys(("SessionStart", "UserPromptSubmit", "Notification", "PostToolUse", "Stop"), (0,)),
        **dict.fromkeys(("PermissionRequest", "PostToolUseFailure", "SessionEnd"), (2, 0, 76)),
        "StopFailure": (2, 1, 100),
        "Interrupt": (2, 1, 358),
    }
    _ASSUMED_VERSION = (2, 0, 76)
    _ASYNC_SINCE = (2, 1, 100)

    def root(self) -> Path:
        return _folder("CLAUDE_CONFIG_DIR", "~/.claude")

    def files(self) -> dict[str, str]:
        return {f"commands/{command.name}.md": command.source for command in commands.shipped()}

    def entries(self) -> dict[str, Entry]:
        version = self.version or self._ASSUMED_VERSION
        handlers = {event: self._handler(event) for event, since in self.EVENTS.items() if version >= since}
        if version >= self._ASYNC_SINCE:
            for event in ("PostToolUse", "PostToolUseFailure"):  # These follow every tool call
                handlers[event]["async"] = True
        return {event: {"hooks": [handler]} for event, handler in handlers.items()}

    def notes(self) -> list[str]:
        left_out = ", ".join(event for event in self.EVENTS if event not in self.entries())
        fix = "update Claude Code" if self.version else "put `claude` on the PATH"
        caveat = (
            f"Left out, since your Claude Code may not know them: {left_out}. To add them, {fix} and install again."
        )
        return [self.next_step, caveat] if left_out else [self.next_step]

    @cached_property
    def version(self) -> tuple[int, ...] | None:
        places = [os.environ.get("PATH", os.defpath), os.path.expanduser("~/.local/bin"), str(self.root() / "local")]
        if not (program := shutil.which("claude", path=os.pathsep.join(places))):
            return None
        try:
            shown = subprocess.check_output(
                [program, "--version"], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_VERSION_TIMEOUT_S
            )
        except (OSError, subprocess.SubprocessError):
            return None
        found = re.search(rb"(\d+)\.(\d+)\.(\d+)", shown)
        return tuple(map(int, found.groups())) if found else None


class Codex(Client):
    name, title, settings_name = "codex", "Codex", "hooks.json"
    next_step = (
        'Start `codex` and trust the hooks at "Hooks need review"; until then Codex skips them. '
        "Switch narration with $tts-on and $tts-off."
    )

    def root(self) -> Path:
        return _folder("CODEX_HOME", "~/.codex")

    def files(self) -> dict[str, str]:
        return {
            f"skills/{command.name}/{name}": content
            for command in commands.shipped()
            for name, content in command.as_codex_skill().items()
        }

    def entries(self) -> dict[str, Entry]:
        events = ("SessionStart", "UserPromptSubmit", "PermissionRequest", "Stop", "Interrupt", "SessionEnd")
        return {
            **{event: {"hooks": [self._handler(event)]} for event in (*events, "SubagentStart", "SubagentStop")},
            "PreToolUse": {"matcher": "request_user_input", "hooks": [self._handler("PreToolUse")]},
            "PostToolUse": {"hooks": [{**self._handler("PostToolUse"), "async": True}]},
        }


class Gemini(Client):
    name, title, settings_name = "gemini", "Gemini CLI", "settings.json"
    next_step = (
        "Restart `gemini`. It runs hooks only in folders that you have trusted (/permissions). "
        "Switch narration with /tts-on and /tts-off."
    )

    def root(self) -> Path:
        return _folder("GEMINI_CLI_HOME", "~") / ".gemini"

    def files(self) -> dict[str, str]:
        return {f"commands/{command.name}.toml": command.as_gemini_command() for command in commands.shipped()}

    def entries(self) -> dict[str, Entry]:
        events = ("SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd")
        return {
            **{event: {"hooks": [self._handler(event)]} for event in events},
            "BeforeTool": {"matcher": "ask_user", "hooks": [self._handler("BeforeTool")]},
        }

    def _handler(self, event: str) -> Entry:
        return {"name": "narrator", **super()._handler(event), "timeout": _TIMEOUT_S * 1000}


class OpenCode(Client):
    name, title = "opencode", "OpenCode"
    next_step = "Restart `opencode`. Switch narration with /tts-on and /tts-off."
    PLUGIN = "plugins/narrator.js"

    def root(self) -> Path:
        return _folder("XDG_CONFIG_HOME", "~/.config") / "opencode"

    def files(self) -> dict[str, str]:
        slash = {each.name: {"description": each.description, "template": each.prompt} for each in commands.shipped()}
        setup = json.dumps({"hook": script("narrator-hook"), "env": carried_variables(), "commands": slash})
        source = Path(__file__).with_name("opencode_plugin.js").read_text(encoding="utf-8")
        return {self.PLUGIN: source.replace(OPENCODE_SETUP_PREFIX + "{}", OPENCODE_SETUP_PREFIX + setup)}


class Cursor(Client):
    name, title, settings_name = "cursor", "Cursor", "hooks.json"
    required: ClassVar = {"version": 1}
    next_step = "Restart Cursor. These hooks follow its documentation, and have not been run against Cursor itself."

    def root(self) -> Path:
        return Path.home() / ".cursor"

    def files(self) -> dict[str, str]:
        return {f"commands/{command.name}.md": command.as_cursor_command() for command in commands.shipped()}

    def entries(self) -> dict[str, Entry]:
        events = ("sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "stop", "sessionEnd")
        return {event: {"command": self._handler(event)["command"]} for event in events}

    def is_found(self) -> bool:
        return False  # Untried, so only on request


CLIENTS: dict[str, type[Client]] = {client.name: client for client in (Claude, Codex, Gemini, OpenCode, Cursor)}


def found() -> list[str]:
    """The names of the agents on this machine."""
    return [name for name, client in CLIENTS.items() if client().is_found()]


def _folder(variable: str, default: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))
