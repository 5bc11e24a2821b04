"""The settings file. One in a working directory is never read: a cloned repository must not redirect text."""

import tomllib
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any

from narrator import paths
from narrator.config import schema, text_file
from narrator.config.settings import Settings
from narrator.errors import NarratorError

Check = Callable[[Settings], None]  # For what only a higher layer knows, such as the voices' names
MAX_FILE_BYTES = 1024 * 1024
_PASTED = {"\u00a0": "a no-break space", "“": "curly quotes", "```": "a Markdown fence"}
TEMPLATE = """\
# narrator's settings. `narrator config show` lists every key; a running daemon picks up changes.

# voice = "af_bella"  # Unset, each agent has its own. `narrator voices` lists them.
# speed = 1.0
# volume = 1.0

# [summary]
# model = "anthropic/claude-haiku-5-5"  # Unset, summaries are made offline.
# deadline_s = 2.5

# [quiet]
# hours = "22:00-08:00"
"""


def path() -> Path:
    return Path(paths.config_file())


def load() -> Settings:
    return _checked(_read())


def set_value(key: str, text: str, check: Check = lambda _: None) -> None:
    names, value = schema.parse(key, text)
    for name in reversed(names[1:]):
        value = {name: value}
    update({names[0]: value}, check)


def update(changes: dict[str, Any], check: Check = lambda _: None) -> None:
    """Merge nested settings into the file, keeping its comments."""
    _edit(lambda document: _merge(document, changes), check)


def unset(key: str) -> None:
    """Any key in the file can be removed, a misspelt one too."""

    def remove(table: Any, rest: str) -> None:
        for name in list(table) if isinstance(table, MutableMapping) else ():
            if rest.lower() == name.lower():
                del table[name]
            elif rest.lower().startswith(f"{name.lower()}."):
                remove(table[name], rest[len(name) + 1 :])

    before = _read()
    _edit(lambda document: remove(document, key), lambda _: None)
    if _read() == before:
        raise NarratorError(f"{key} is not set in {path()}")


def write(text: str) -> None:
    paths.private_dir(paths.config_dir())
    paths.write_atomically(str(path()), text.encode())


def _merge(table: MutableMapping[str, Any], changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        written = next((key for key in table if key.lower().replace("-", "_") == name.lower().replace("-", "_")), name)
        if isinstance(value, dict) and isinstance(table.get(written), MutableMapping):
            _merge(table[written], value)
        else:
            table[written] = value


def _edit(change: Callable[[MutableMapping[str, Any]], None], check: Check) -> None:
    import tomlkit

    text = _read()
    _parsed(text)
    document = tomlkit.parse(text)
    change(document)
    edited = tomlkit.dumps(document)
    # A file with two bad settings must be mendable one at a time.
    if _is_valid(text, check):
        check(_checked(edited))
    write(edited)


def _is_valid(text: str, check: Check) -> bool:
    try:
        check(_checked(text))
    except NarratorError:
        return False
    return True


def _read() -> str:
    return text_file.read(path(), MAX_FILE_BYTES) if path().exists() else ""


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = next((f"; it has {name}" for character, name in _PASTED.items() if character in text), "")
        raise NarratorError(f"{path()} is not valid TOML: {error}{hint}") from None


def _checked(text: str) -> Settings:
    table = _parsed(text)
    try:
        return schema.validate(table)
    except NarratorError as error:
        raise NarratorError(f"{path()}: {error}") from None
