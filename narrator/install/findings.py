"""For `doctor`: will each client run narrator's hook?"""

import hashlib
import json
import os
import re
import shlex
import tomllib
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from narrator.errors import NarratorError
from narrator.install import changes, hook_entries, planner
from narrator.install.clients import CLIENTS, OPENCODE_SETUP_PREFIX, Claude, Client, Codex, Gemini, OpenCode
from narrator.install.jsonc import Document

_Fault = tuple[str, str]  # What is wrong, and the fix


class Finding(Struct, frozen=True, kw_only=True):
    agent: str
    installed: bool
    ok: bool
    detail: str
    fix: str = ""


def findings() -> list[Finding]:
    """One for each agent that is on this machine, or has narrator installed."""
    examined = ((client, examine(client)) for client in (each() for each in CLIENTS.values()))
    return [finding for client, finding in examined if finding.installed or client.is_found()]


def examine(client: Client) -> Finding:
    try:
        programs = _hook_programs(client)
        has_plugin = not programs and isinstance(client, Claude) and _has_plugin(_settings(client))
        detail, fix = (
            ("the plugin is enabled", "") if has_plugin else next(_faults(client, programs), ("installed", ""))
        )
    except NarratorError as error:
        return Finding(agent=client.name, installed=False, ok=False, detail=str(error), fix="mend that file")
    return Finding(agent=client.name, installed=bool(programs) or has_plugin, ok=not fix, detail=detail, fix=fix)


def _faults(client: Client, programs: set[str]) -> Iterator[_Fault]:
    install = f"run `narrator install {client.name}`"
    if not programs:
        yield "not installed", install
    for program in programs:
        if not os.access(program, os.X_OK):
            yield f"its hooks call {program}, which no longer exists", install
    if planner.install(client).changes:
        yield "installed for another version or location of narrator or of the agent", install
    if isinstance(client, Claude) and _settings(client).value.get("disableAllHooks"):
        yield "all hooks are turned off", f"remove disableAllHooks from {client.root() / client.settings_name}"
    if isinstance(client, Codex):
        yield from _codex_faults(client)
    if isinstance(client, Gemini):
        yield from _gemini_faults(client)


def _hook_programs(client: Client) -> set[str]:
    if isinstance(client, OpenCode):
        plugin = changes.read(client.root() / client.PLUGIN) or ""
        paths = re.findall(re.escape(OPENCODE_SETUP_PREFIX) + r'\{"hook": ("(?:[^"\\]|\\.)*")', plugin)
        return set(map(json.loads, paths))
    try:
        words = [word for _, ours in hook_entries.ours(_settings(client)) for word in shlex.split(ours["command"])]
    except ValueError:
        raise NarratorError(f"a hook in {client.root() / client.settings_name} has an unclosed quote") from None
    return {word for word in words if word.endswith("/narrator-hook")}


def _settings(client: Client) -> Document:
    return _document(client.root() / client.settings_name)


def _document(path: Path) -> Document:
    return planner.parse(path, changes.read(path) or "")


def _has_plugin(settings: Document) -> bool:
    match settings.value:
        case {"enabledPlugins": dict(plugins)}:
            return any(name.startswith("narrator@") and enabled for name, enabled in plugins.items())
    return False


def _codex_faults(client: Codex) -> Iterator[_Fault]:
    """Codex's record of trust is only ever read: granting it is the user's business."""
    config_path, hooks_path = client.root() / "config.toml", client.root() / client.settings_name
    try:
        config = tomllib.loads((changes.read(config_path) or "").removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise NarratorError(f"{config_path} is not valid TOML: {error}") from None
    match config:
        case {"features": {"hooks": False}}:
            yield "hooks are turned off", f"remove `hooks = false` from {config_path}"
    document = _settings(client)
    for (_, event, group, _, index), handler in hook_entries.ours(document):
        label = re.sub(r"(?<!^)(?=[A-Z])", "_", str(event)).lower()
        entry = {**document.value["hooks"][event][group], "event_name": label, "hooks": [{"async": False, **handler}]}
        digest = hashlib.sha256(json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode())
        keys = {
            f"{folder / hooks_path.name}:{label}:{group}:{index}" for folder in (client.root(), client.root().resolve())
        }
        states = [state for key in keys if (state := _member(config, "hooks", "state", key))]
        if not any(_member(state, "trusted_hash") == f"sha256:{digest.hexdigest()}" for state in states):
            yield (
                "its hooks are not trusted, so Codex skips them",
                'start `codex` and trust them at "Hooks need review"',
            )
        if any(_member(state, "enabled") is False for state in states):
            yield f"the {event} hook is turned off", "turn it on under /hooks in Codex"


def _gemini_faults(client: Gemini) -> Iterator[_Fault]:
    settings = _settings(client).value
    disabled = _member(settings, "hooksConfig", "disabled")
    if _member(settings, "hooksConfig", "enabled") is False or (isinstance(disabled, list) and "narrator" in disabled):
        yield "its hooks are turned off", f"see hooksConfig in {client.root() / client.settings_name}"
    folders = _document(client.root() / "trustedFolders.json").value
    trusts_any = isinstance(folders, dict) and any(level != "DO_NOT_TRUST" for level in folders.values())
    if not trusts_any and _member(settings, "security", "folderTrust", "enabled") is not False:
        yield "no folder is trusted, so Gemini runs no hooks", "start `gemini` in your project and trust the folder"


def _member(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
