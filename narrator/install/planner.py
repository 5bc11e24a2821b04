"""Works out what installing into a client, or uninstalling from it, has to change."""

import json
from contextlib import suppress
from pathlib import Path

from narrator.errors import NarratorError
from narrator.install import changes, hook_entries
from narrator.install.changes import BACKUP_SUFFIX, Plan
from narrator.install.clients import Client, Codex
from narrator.install.hook_entries import Entry, ShapeError
from narrator.install.jsonc import Document


def install(client: Client) -> Plan:
    plan = Plan(client.root(), notes=client.notes())
    if client.settings_name:
        path = client.root() / client.settings_name
        text = changes.read(path)
        installed = _with_hooks(client, path, text or "", client.entries())
        if installed != text:
            plan.put(_backup_of(path), _without_hooks(client, path, text))
            plan.put(path, installed)
    for name, content in client.files().items():
        plan.put_unless_users(client.root() / name, content)
    return plan


def uninstall(client: Client) -> Plan:
    plan = Plan(client.root())
    path = client.root() / client.settings_name
    # A broken file that narrator never touched is no reason to fail.
    if client.settings_name and hook_entries.may_be_in(text := changes.read(path) or ""):
        plan.put(path, _without_hooks(client, path, text))
        if plan.changes:
            plan.put(_backup_of(path), None)
        if isinstance(client, Codex) and _moves_other_hooks(parse(path, text)):
            plan.notes.append(
                "Hooks that you added after narrator's move up, so Codex will ask you to trust them again."
            )
    for name in client.files():
        plan.put_unless_users(client.root() / name, None)
    return plan


def parse(path: Path, text: str) -> Document:
    try:
        return Document(text)
    except json.JSONDecodeError as error:
        raise NarratorError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}); mend it first") from None
    except (RecursionError, ValueError):
        raise NarratorError(f"{path} nests too deeply, or has too long a number; mend it first") from None


def _with_hooks(client: Client, path: Path, text: str, entries: dict[str, Entry]) -> str:
    try:
        document = hook_entries.with_entries(parse(path, text), entries)
    except ShapeError as error:
        raise NarratorError(f"{path}, {error}; mend it first") from None
    for key, value in client.required.items():
        if key not in document.value:
            document = document.add((), value, key)
    return document.text


def _without_hooks(client: Client, path: Path, text: str | None) -> str | None:
    """The file less narrator's hooks, or None if nothing else is in it and narrator created it.

    The text alone cannot tell whether an empty list, or the file itself, was there before. The backup can, so it is
    used if the user has changed nothing else since.
    """
    if text is None or not any(hook_entries.ours(document := parse(path, text))):
        return text
    remainder = _with_hooks(client, path, text, {})
    backup = changes.read(_backup_of(path))
    with suppress(NarratorError):  # A backup that someone has damaged is no use
        if _with_hooks(client, path, backup or "", hook_entries.installed(document)) == text:
            return remainder if backup is None and path.is_symlink() else backup
    return remainder


def _moves_other_hooks(document: Document) -> bool:
    routes = [route for route, _ in hook_entries.ours(document)]
    return any(route[2] != len(document.value["hooks"][route[1]]) - 1 for route in routes)


def _backup_of(path: Path) -> Path:
    return path.with_name(path.name + BACKUP_SUFFIX)
