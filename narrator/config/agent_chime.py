"""Converts agent-chime's settings, of the Rust or the older Python version, into narrator's."""

import importlib.util
import os
from pathlib import Path
from typing import Any

from narrator.config import schema, text_file
from narrator.errors import NarratorError

MAX_FILE_BYTES = 1024 * 1024
_MAX_DEPTH = 3
EVENTS = {"agent_yield": "turn_end", "decision_required": "decision", "error_retry": "error"}
STOCK_TEMPLATES = ("Ready.", "I need your input.", "I hit an error. Please review.")
USUAL_PLACES = (
    "~/.config/agent-chime/config.json",
    "~/Library/Application Support/agent-chime/config.json",
    "~/.agent-chime.json",
)
_GENERAL = {
    "volume": "volume",
    "cache_max_mb": "cache.max_mb",
    "cache_max_entries": "cache.max_entries",
    "tts.allow_downloads": "speech.downloads",
}
_OWN_KEYS = ("volume", "cache_", "earcons_dir", "tts.", "voicepack.", *(f"events.{event}." for event in EVENTS))
_ENGINE_KEYS = ("tts.backend", "tts.voice", "tts.instruct", "tts.pocket_tts.", "tts.qwen3_tts.")
_LIBRARIES = {"pocket-tts": "pocket_tts", "qwen3-tts": "qwen_tts"}
_BY_ENGINE = {
    "pocket-tts": {"tts.pocket_tts.voice": "voice", "tts.voice": "voice"},
    "qwen3-tts": {
        "tts.qwen3_tts.speaker": "voice",
        "tts.voice": "voice",
        "tts.instruct": "speech.instruct",
        "tts.qwen3_tts.model": "speech.model",
        "tts.qwen3_tts.language": "speech.language",
        "tts.qwen3_tts.device": "speech.device",
        "tts.qwen3_tts.ref_audio": "speech.ref_audio",
        "tts.qwen3_tts.ref_text": "speech.ref_text",
    },
}


def find() -> Path:
    """The user's own agent-chime settings. A file in the working directory has to be named."""
    for place in USUAL_PLACES:
        if (path := Path(place).expanduser()).is_file():
            return path
    raise NarratorError(f"agent-chime's settings are not in {USUAL_PLACES[0]} or its other places; name the file")


def convert(path: str | Path) -> tuple[dict[str, Any], list[str]]:
    """Nested settings, and notes on what was not carried over."""
    conversion = _Conversion(Path(path))
    if conversion.remaining and not any(key.startswith(_OWN_KEYS) for key in conversion.remaining):
        raise NarratorError(f"{path} holds none of agent-chime's settings; name its config.json")
    for old, new in _GENERAL.items():
        conversion.carry(old, new)
    conversion.engine()
    conversion.pack()
    conversion.events()
    if conversion.remaining:
        conversion.notes.append(f"left out, as narrator has no use for them: {', '.join(conversion.remaining)}")
    return conversion.settings, conversion.notes


class _Conversion:
    def __init__(self, path: Path) -> None:
        self.folder = path.absolute().parent
        self.remaining = _flatten(text_file.read_json(path, MAX_FILE_BYTES))
        self.settings: dict[str, Any] = {}
        self.notes: list[str] = []

    def carry(self, old: str, new: str) -> None:
        if old in self.remaining:
            self.put(old, new, self.remaining.pop(old))

    def put(self, old: str, new: str, value: object) -> None:
        if self.accepts(old, new, value):
            *tables, name = new.split(".")
            table = self.settings
            for step in tables:
                table = table.setdefault(step, {})
            table[name] = value

    def accepts(self, old: str, new: str, value: Any) -> bool:
        for name in reversed(new.split(".")):
            value = {name: value}
        try:
            schema.validate(value)
        except NarratorError as error:
            self.notes.append(f"{old} was left out: {error}")
            return False
        return True

    def engine(self) -> None:
        if self.remaining.get("tts.timeout_seconds") == 0:
            self.remaining["tts.timeout_seconds"] = 600
            self.notes.append("tts.timeout_seconds 0 became 600, the longest limit")
        self.carry("tts.timeout_seconds", "speech.timeout_s")
        if (engine := str(self.remaining.get("tts.backend")).strip().lower()) not in _LIBRARIES:
            return
        if not importlib.util.find_spec(_LIBRARIES[engine]):
            # Choosing it now would leave the user with earcons alone.
            self.remaining = {key: value for key, value in self.remaining.items() if not key.startswith(_ENGINE_KEYS)}
            self.notes.append(
                f"tts.backend and its voice were left out, as {engine} is not installed; "
                "`narrator engines` shows how to install it, and then you can import again"
            )
            return
        self.carry("tts.backend", "speech.engine")
        for key in ("tts.pocket_tts.voice", "tts.voice") if engine == "pocket-tts" else ():
            if Path(str(self.remaining.get(key, ""))).suffix:  # A recording to clone
                self.put(key, "speech.ref_audio", self.existing(written := self.remaining.pop(key)) or written)
        for key in ("tts.qwen3_tts.ref_audio", "tts.qwen3_tts.model"):
            if key in self.remaining:
                self.remaining[key] = self.existing(self.remaining[key]) or self.remaining[key]
        if self.remaining.get("tts.qwen3_tts.device") == "metal":
            self.remaining["tts.qwen3_tts.device"] = "mps"
        for old, new in _BY_ENGINE[engine].items():
            self.carry(old, new)

    def events(self) -> None:
        for event, ours in EVENTS.items():
            old, new = f"events.{event}", f"events.{ours}"
            self.carry(f"{old}.enabled", f"{new}.enabled")
            # Left unset, a mode is speech and lets a pack play, as agent-chime's packs do ahead of an earcon too.
            unneeded = ("tts", "earcon") if "path" in self.settings.get("pack", {}) else ("tts",)
            if str(self.remaining.get(f"{old}.mode")).strip().lower() in unneeded:
                del self.remaining[f"{old}.mode"]
            if self.remaining.get(f"{old}.mode") == "earcon":
                self.notes.append(f"{ours} plays only an earcon; `narrator config unset {new}.mode` has it spoken")
            self.carry(f"{old}.mode", f"{new}.mode")
            template = self.remaining.pop(f"{old}.template", "")
            if self.remaining.pop(f"{old}.read_summary", False) or template in STOCK_TEMPLATES:
                self.notes.append(f"{old}.template was left out, so that the summary is spoken")
            elif template:
                self.put(f"{old}.template", f"{new}.template", template)
                self.notes.append(f"{new}.template is spoken in place of the summary; add {{summary}} to hear both")

    def pack(self) -> None:
        written = self.remaining.pop("voicepack.manifest_path", "voicepack/manifest.json")
        if str(self.remaining.pop("voicepack.enabled", False)).strip().lower() == "true":
            if path := self.existing(written):
                self.put("voicepack.manifest_path", "pack.path", path)
                self.notes.append("clips play before the summary; set pack.mode to clip for the clip alone")
            else:
                self.notes.append(f"the pack {written!r} was not found; choose it with `narrator packs use PATH`")
        if isinstance(self.remaining.get("voicepack.routes"), list):
            routes = [
                route
                for number, entry in enumerate(self.remaining.pop("voicepack.routes"), 1)
                if self.accepts(f"route {number}", "pack.routes", [route := _route(entry)])
            ]
            if routes:
                self.put("voicepack.routes", "pack.routes", routes)

    def existing(self, written: object) -> str:
        """agent-chime starts relative paths from the working directory, which is often the file's own."""
        places = (base / os.path.expanduser(str(written)) for base in (self.folder, Path.cwd()))
        return next((os.path.abspath(place) for place in places if os.path.exists(place)), "")


def _route(entry: object) -> object:
    if not isinstance(entry, dict):
        return entry
    known = ("pattern", "phrases", "events", "case_sensitive")
    route = {key: value for key, value in _flatten(entry).items() if key in known}
    if isinstance(route.get("events"), list):
        route["events"] = [EVENTS.get(_plain(str(event)), event) for event in route["events"]]
    if isinstance(pattern := route.get("pattern"), str) and pattern != pattern.strip():
        route["pattern"] = f"(?:{pattern})"  # Settings lose their outer blanks
    return route


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Dotted keys in lower case, without the nulls."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < _MAX_DEPTH:
            flat |= _flatten(value, f"{prefix}{_plain(name)}.")
        elif value is not None:
            flat[prefix + _plain(name)] = value
    return flat
