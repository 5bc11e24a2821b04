"""narrator's entries in the `hooks` object of a client's settings."""

import shlex
from collections.abc import Iterator
from typing import Any

from narrator.install.jsonc import Document, Route
from narrator.install.programs import carried_variables, script

Entry = dict[str, Any]
# Tells the daemon which process to watch, and tells narrator's entries from those that the user wrote.
_MARK = "NARRATOR_CLIENT_PID=$PPID"


class ShapeError(Exception):
    """Valid JSON that has something else where hooks belong."""


def command(agent: str, keeps_stdout: bool) -> str:
    """Whatever becomes of narrator this exits 0. Any other status blocks prompts, or loops on paid model calls."""
    variables = [f"{name}={shlex.quote(value)}" for name, value in carried_variables().items()]
    silence = "2>/dev/null" if keeps_stdout else ">/dev/null 2>&1"
    return " ".join([_MARK, *variables, shlex.quote(script("narrator-hook")), agent, silence, "|| true"])


def may_be_in(text: str) -> bool:
    return _MARK in text


def ours(document: Document) -> Iterator[tuple[Route, Entry]]:
    """Each of narrator's handlers, with its place: under `hooks`, an event, an index and, if nested, an index more."""
    for event, entries in _events(document).items():
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            if _is_ours(entry):
                yield ("hooks", event, index), entry
            elif isinstance(entry, dict) and isinstance(entry.get("hooks"), list):
                for inner, handler in enumerate(entry["hooks"]):
                    if _is_ours(handler):
                        yield ("hooks", event, index, "hooks", inner), handler


def installed(document: Document) -> dict[str, Entry]:
    """For each event, the entry that holds narrator's handler and no other."""
    entries = {str(route[1]): document.value["hooks"][route[1]][route[2]] for route, _ in ours(document)}
    return {event: entry for event, entry in entries.items() if _has_one_handler(entry)}


def with_entries(document: Document, wanted: dict[str, Entry]) -> Document:
    """Leave exactly `wanted`, one entry for each event, as narrator's share of the document.

    New entries go last and old ones are changed in place, since Codex withdraws its trust from a hook that moves.
    """
    placed: set[str | int] = set()
    for route, _ in reversed(list(ours(document))):
        event = str(route[1])
        entry = document.value["hooks"][event][route[2]]
        if event in wanted and event not in placed and _has_one_handler(entry):
            placed.add(event)
            document = document if entry == wanted[event] else document.replace(route[:3], wanted[event])
        else:
            document = _remove(document, route)
    # In the file's own order, so that the layout does not depend on the order of `wanted`.
    for event in dict.fromkeys([*_events(document), *wanted]):
        if event in wanted and event not in placed:
            document = _add(document, event, wanted[event])
    return document


def _events(document: Document) -> dict[str, Any]:
    events = document.value.get("hooks") if isinstance(document.value, dict) else None
    return events if isinstance(events, dict) else {}


def _has_one_handler(entry: Entry) -> bool:
    return _is_ours(entry) or len(entry["hooks"]) == 1


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and str(handler.get("command")).startswith(_MARK)


def _add(document: Document, event: str, entry: Entry) -> Document:
    if not isinstance(document.value, dict):
        raise ShapeError(f"line {document.line_of(())}: the file must hold a JSON object")
    if "hooks" not in document.value:
        return document.add((), {event: [entry]}, key="hooks")
    if not isinstance(events := document.value["hooks"], dict):
        raise ShapeError(f"line {document.line_of(('hooks',))}: `hooks` must be an object")
    if event not in events:
        return document.add(("hooks",), [entry], key=event)
    if not isinstance(events[event], list):
        raise ShapeError(f"line {document.line_of(('hooks', event))}: `hooks.{event}` must be a list")
    return document.add(("hooks", event), entry)


def _remove(document: Document, route: Route) -> Document:
    """Remove a handler, and what was there only to hold it."""
    document = document.remove(route)
    if len(route) > 3 and not document.is_vacant(route[:4]):
        return document
    if len(route) > 3:
        document = document.remove(route[:3])
    for container in (route[:2], route[:1]):
        if not document.is_vacant(container):
            break
        document = document.remove(container)
    return document
