"""narrator's own API keys. Exporting a key instead would also change how an agent bills."""

import re
import tomllib
from pathlib import Path

from narrator import paths
from narrator.errors import NarratorError


def path() -> Path:
    return Path(paths.config_dir(), "keys.toml")


def stored() -> dict[str, str]:
    try:
        table = tomllib.loads(path().read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError:
        # The parser's own message may quote part of a key.
        raise NarratorError(f'{path()} is not UTF-8 TOML; each line must look like openai = "KEY"') from None
    return {provider.lower(): str(key).strip() for provider, key in table.items()}


def get(provider: str) -> str | None:
    return stored().get(provider.lower())


def cleaned(pasted: str) -> str:
    key = pasted.lstrip("\ufeff").strip().strip("\"'")
    if not re.fullmatch(r"[ -~]+", key):
        raise NarratorError("the key is empty or holds characters that no key has; copy it again")
    return key


def save(provider: str, key: str) -> None:
    if not re.fullmatch(r"[a-z][\w-]{0,23}", provider.lower()):
        raise NarratorError("name the provider, such as anthropic, openai or gemini; the key is asked for next")
    _write({**stored(), provider.lower(): cleaned(key)})


def remove(provider: str) -> None:
    keys = stored()
    if not keys.pop(provider.lower(), None):
        raise NarratorError(f"no {provider} key is stored; `narrator keys list` names those that are")
    _write(keys)


def _write(keys: dict[str, str]) -> None:
    import tomlkit

    paths.private_dir(paths.config_dir())
    paths.write_atomically(str(path()), tomlkit.dumps(keys).encode())
