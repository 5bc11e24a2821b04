"""narrator's own API keys. Exporting a key instead would also change how an agent bills."""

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
        raise NarratorError(f"{path()} is not UTF-8 TOML; delete it and run `narrator keys set PROVIDER`") from None
    return {provider.lower(): str(key).strip() for provider, key in table.items()}


def get(provider: str) -> str | None:
    return stored().get(provider.lower())


def save(provider: str, key: str | None) -> None:
    """Store a key, or with None forget it."""
    import tomlkit

    keys = {name: value for name, value in {**stored(), provider.lower(): key}.items() if value}
    paths.private_dir(paths.config_dir())
    paths.write_atomically(str(path()), tomlkit.dumps(keys).encode())
