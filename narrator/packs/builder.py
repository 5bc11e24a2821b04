"""Renders a phrase list into a pack in agent-chime's format."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from narrator import paths
from narrator.config import text_file
from narrator.config.agent_chime import EVENTS
from narrator.config.sound import EventName
from narrator.errors import NarratorError
from narrator.events import MAX_SUMMARY_CHARS, SAMPLE_RATE, Voice
from narrator.packs import manifest

SHIPPED_LISTS = {"ambient": Path(__file__).with_name("ambient.txt")}
MAX_LIST_BYTES = 1024 * 1024
MAX_VARIANTS = 500
_CHIME_EVENTS = {ours: theirs for theirs, ours in EVENTS.items()}
_OUTPUT = {"format": "wav", "sample_rate_hz": SAMPLE_RATE, "bit_depth": 16, "channels": 1}

Phrases = dict[str, list[str]]
Render = Callable[[str, str], bytes]  # From words, and the agent that they are for if any, to a WAV


def read_list(path: Path) -> Phrases:
    phrases: Phrases = {}
    variants: list[str] | None = None
    for number, line in enumerate(map(str.strip, text_file.read(path, MAX_LIST_BYTES).splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if heading := re.fullmatch(r"\[\s*([\w.-]{1,80})\s*\]\s*(#.*)?", line):
            variants = phrases.setdefault(heading[1], [])
        elif variants is None or line.startswith("["):
            raise NarratorError(f"{path}, line {number}: expected a heading such as [turn_end], with phrases under it")
        elif len(line) > MAX_SUMMARY_CHARS:
            raise NarratorError(f"{path}, line {number}: a phrase holds at most {MAX_SUMMARY_CHARS} characters")
        elif line not in variants:
            variants.append(line)
    if not 0 < sum(map(len, phrases.values())) <= MAX_VARIANTS:
        raise NarratorError(f"{path} must hold from 1 to {MAX_VARIANTS} phrases, under headings such as [turn_end]")
    return {key: variants for key, variants in phrases.items() if variants}


def build(phrases: Phrases, folder: Path, voice: Voice, render: Render) -> manifest.Pack:
    """Nothing is written until every phrase has been rendered, and only an earlier build's files are replaced."""
    stale = _earlier_clips(folder)
    files: dict[str, bytes] = {}
    table: dict[str, Any] = {
        "schema_version": "1.0",
        "pack_id": f"narrator.{folder.name}",
        "display_name": folder.name,
        "built_by": "narrator",
        "provider": {"name": voice.engine, "voice_name": voice.name},
        "output": _OUTPUT,
        "events": {name: [] for name in EVENTS},
        "phrases": {},
    }
    for key, texts in phrases.items():
        event, dot, detail = manifest.moment_named(key).partition(".")
        if is_event := event in get_args(EventName):
            table["events"].setdefault(_CHIME_EVENTS.get(event, event) + dot + detail, []).append(key)
        variants = []
        for text in texts:
            wav = render(text, detail if is_event else "")
            # Named by content, so a daemon that plays the earlier build meanwhile is not disturbed.
            file = f"clips/{key}-{hashlib.sha256(wav).hexdigest()[:10]}.wav"
            files[file] = wav
            variants.append({"file": file, "text": text, **_OUTPUT})
        table["phrases"][key] = {"text": texts[0], "variants": variants}
    files["manifest.json"] = json.dumps(table, indent=2, ensure_ascii=False).encode()
    try:
        (folder / "clips").mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            paths.write_atomically(str(folder / file), content, 0o644)
        for path in stale - {(folder / file).resolve() for file in files}:
            path.unlink()
    except OSError as error:
        raise NarratorError(f"cannot write the pack to {folder}: {error.strerror}") from None
    return manifest.load(folder)


def _earlier_clips(folder: Path) -> set[Path]:
    if not (existing := manifest.find(folder)):
        return set()
    try:
        is_ours = text_file.read_json(existing, manifest.MAX_MANIFEST_BYTES).get("built_by") == "narrator"
    except NarratorError:
        is_ours = False
    if not is_ours:
        raise NarratorError(f"{existing} is in the way, and narrator did not build it; move it, or use --out")
    return {clip.path for clip in manifest.load(folder).clips() if re.search(r"-[0-9a-f]{10}\.wav$", clip.path.name)}
