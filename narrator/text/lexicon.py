"""How developer words are said."""

import functools
import tomllib
from pathlib import Path

from narrator import paths
from narrator.errors import NarratorError

MAX_ENTRIES = 5000
MAX_ENTRY_CHARS = 200


@functools.cache
def shipped_lexicon() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def user_path() -> Path:
    return Path(paths.config_dir(), "lexicon.toml")


def load_user_lexicon() -> dict[str, str]:
    example = 'each line looks like kubectl = "cube control"'
    try:
        table = tomllib.loads(user_path().read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise NarratorError(f"cannot read {user_path()}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise NarratorError(f"{user_path()} is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise NarratorError(f"{user_path()}: {error}; {example}") from None
    if len(table) > MAX_ENTRIES:
        raise NarratorError(f"{user_path()} has over {MAX_ENTRIES:,} entries; keep those that you need")
    for written, said in table.items():
        if isinstance(said, dict):
            fix = 'use no [headings], and quote a dotted word: "node.js" = ...'
            raise NarratorError(f"{user_path()}: `{written}` starts a table; {fix}")
        if not isinstance(said, str) or not written.strip():
            raise NarratorError(f"{user_path()}: `{written}` needs a word and its sound in quotes; {example}")
        if max(len(written), len(said)) > MAX_ENTRY_CHARS:
            raise NarratorError(f"{user_path()}: `{written[:40]}` is over {MAX_ENTRY_CHARS} characters; shorten it")
    return {written.strip(): said for written, said in table.items()}
