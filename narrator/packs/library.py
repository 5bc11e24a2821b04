"""Where packs are installed: narrator's own folder, then those of OpenPeon's players."""

import os
from pathlib import Path

from narrator import paths
from narrator.errors import NarratorError
from narrator.packs import manifest

OTHER_PLAYERS_FOLDERS = ("~/.openpeon/packs", "~/.claude/hooks/peon-ping/packs")


def own_folder() -> Path:
    return Path(paths.data_dir(), "packs")


def installed() -> dict[str, Path]:
    found: dict[str, Path] = {}
    for folder in (own_folder(), *(Path(name).expanduser() for name in OTHER_PLAYERS_FOLDERS)):
        for path in sorted(folder.glob("[!.]*")):
            if os.path.isdir(path) and manifest.find(path):
                found.setdefault(path.name, path)
    return found


def locate(name_or_path: str, base: Path) -> Path:
    """A path from `base`, or else an installed pack by its name."""
    path = base / os.path.expanduser(name_or_path)
    if not (os.path.isdir(path) and manifest.find(path)):
        by_name = {name.lower(): folder for name, folder in installed().items()}
        path = by_name.get(name_or_path.strip().lower(), path)
    if not os.path.exists(path):
        raise NarratorError(f"there is no pack {name_or_path!r}; give a pack's folder, or see `narrator packs list`")
    return path
