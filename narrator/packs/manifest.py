"""Reads agent-chime and OpenPeon manifests into one shape. A faulty entry costs only itself."""

import glob
import os
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from narrator.config import text_file
from narrator.config.agent_chime import EVENTS
from narrator.errors import NarratorError

MANIFEST_NAMES = ("openpeon.json", "manifest.json")
MAX_MANIFEST_BYTES = 2 * 1024 * 1024
MAX_ENTRIES = 5000  # Clips and events' phrases together; the daemon looks at each as it loads
# A moment is an event, perhaps narrowed after a dot: `turn_end.claude`, `nudge.again`, `error.limit`.
OPENPEON_MOMENTS = {
    "session.start": "session_start", "greeting": "session_start",
    "task.acknowledge": "prompt", "acknowledge": "prompt",
    "task.complete": "turn_end", "complete": "turn_end",
    "task.error": "error", "error": "error",
    "input.required": "decision", "permission": "decision",
    "resource.limit": "error.limit", "resource_limit": "error.limit",
    "session.end": "session_end",
}  # fmt: skip


@dataclass(frozen=True)
class Clip:
    path: Path  # Resolved, and inside the pack
    text: str = ""
    sha256: str = ""


@dataclass
class Pack:
    manifest: Path
    name: str
    format: str
    phrases: dict[str, list[Clip]] = field(default_factory=dict)
    moments: dict[str, list[str]] = field(default_factory=dict)  # To keys of `phrases`
    warnings: list[str] = field(default_factory=list)
    entries_read: int = 0
    listings: dict[Path, dict[str, str]] = field(default_factory=dict)  # A folder's names, by their folded forms

    @property
    def root(self) -> Path:
        return self.manifest.parent

    def clips(self) -> list[Clip]:
        """Each file once."""
        return list({clip.path: clip for clips in self.phrases.values() for clip in clips}.values())


def find(path: Path) -> Path | None:
    """The manifest that `path` is or holds."""
    return next((file for file in (path, *(path / name for name in MANIFEST_NAMES)) if os.path.isfile(file)), None)


def moment_named(written: str) -> str:
    """Takes narrator's, agent-chime's and OpenPeon's names."""
    event, dot, detail = (plain := written.strip().lower()).partition(".")
    event = event.replace("-", "_")
    return OPENPEON_MOMENTS.get(plain) or EVENTS.get(event, event) + dot + detail


def load(path: Path) -> Pack:
    if not (manifest := find(path)):
        raise NarratorError(f"{path} is not a pack; name a folder that holds {' or '.join(MANIFEST_NAMES)}")
    manifest = manifest.parent.resolve() / manifest.name
    table = text_file.read_json(manifest, MAX_MANIFEST_BYTES)
    name = _text(table.get("display_name")) or _text(table.get("name")) or manifest.parent.name
    if isinstance(table.get("phrases"), dict):
        return _read_agent_chime(table, Pack(manifest, name, "agent-chime"))
    if isinstance(table.get("categories"), dict):
        return _read_openpeon(table, Pack(manifest, name, "OpenPeon"))
    raise NarratorError(f'{manifest} is not a pack\'s manifest; it needs a "phrases" or a "categories" object')


def _read_agent_chime(table: dict[str, Any], pack: Pack) -> Pack:
    for key, phrase in table["phrases"].items():
        where = f"phrase {key!r}"
        variants = _entries(phrase, "variants", where, pack)
        if variants == []:
            pack.warnings.append(f"{where} has no variants")
        clips = (_clip(variant, where, pack, _text(phrase.get("text"))) for variant in variants or ())
        pack.phrases[key] = [clip for clip in clips if clip]
    events = table.get("events")
    if not isinstance(events, dict):
        pack.warnings.append('"events" is missing or not an object, so only routes reach the phrases')
        return pack
    for written in events:
        for key in _entries(events, written, "events", pack) or ():
            if isinstance(key, str) and key in pack.phrases:
                pack.moments.setdefault(moment_named(written), []).append(key)
            else:
                pack.warnings.append(f"event {written!r} names the phrase {key!r}, which the pack lacks")
    return pack


def _read_openpeon(table: dict[str, Any], pack: Pack) -> Pack:
    """Each category is a phrase, and so is each sound, under its file's name less the ending."""
    if (version := str(table.get("cesp_version", 1))).split(".")[0] != "1":
        pack.warnings.append(f"cesp_version is {version!r}; it is read as version 1")
    aliases = table.get("category_aliases")
    for category, entry in table["categories"].items():
        where = f"category {category!r}"
        pack.phrases[category] = []
        for sound in _entries(entry, "sounds", where, pack) or ():
            if clip := _clip(sound, where, pack):
                pack.phrases[category].append(clip)
                if clip.path.stem not in table["categories"]:
                    pack.phrases.setdefault(clip.path.stem, [clip])
        alias = _text(aliases.get(category)) if isinstance(aliases, dict) else ""
        if moment := OPENPEON_MOMENTS.get(category) or OPENPEON_MOMENTS.get(alias):
            pack.moments.setdefault(moment, []).append(category)
    return pack


def _entries(table: object, name: str, where: str, pack: Pack) -> list[Any] | None:
    if isinstance(table, dict) and isinstance(entries := table.get(name), list):
        pack.entries_read += len(entries)
        if pack.entries_read > MAX_ENTRIES:
            raise NarratorError(f"{pack.manifest} has over {MAX_ENTRIES:,} entries; split the pack")
        return entries
    pack.warnings.append(f"{where} needs a list under {name!r}")
    return None


def _clip(entry: object, where: str, pack: Pack, phrase_text: str = "") -> Clip | None:
    if not isinstance(entry, dict) or not isinstance(file := entry.get("file"), str) or not file.strip():
        pack.warnings.append(f'{where} has an entry without a "file"')
        return None
    relative = file.strip().replace("\\", "/")
    folders = [pack.root / "sounds", pack.root] if pack.format == "OpenPeon" and "/" not in relative else [pack.root]
    places = (_as_on_disk(folder, relative, pack) for folder in folders)
    found = next(filter(os.path.isfile, places), None)
    if not found:
        pack.warnings.append(f"{where}: the clip {file!r} is missing")
    elif not found.resolve().is_relative_to(pack.root):
        pack.warnings.append(f"{where}: the clip {file!r} is outside the pack's folder, and is refused")
    else:
        text = _text(entry.get("text") or entry.get("label") or entry.get("line")) or phrase_text
        return Clip(found.resolve(), text, _text(entry.get("sha256")).lower())
    return None


def _as_on_disk(folder: Path, relative: str, pack: Pack) -> Path:
    """A pack made on macOS or Windows may spell a file in another letter case, or with its accents apart."""
    if os.path.exists(exact := folder / relative):
        return exact
    path = pack.root
    for part in exact.parts[len(pack.root.parts) :] if exact.is_relative_to(pack.root) else ():
        if path not in pack.listings:
            pack.listings[path] = {_folded(name): name for name in glob.glob("*", root_dir=path)}
        if not (name := pack.listings[path].get(_folded(part))):
            return exact
        path /= name
    return path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _text(value: object) -> str:
    """A stranger's text reaches the terminal, so control characters go."""
    return "".join(filter(str.isprintable, value)).strip() if isinstance(value, str) else ""
