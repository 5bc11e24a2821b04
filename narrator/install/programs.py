"""How another program is to start narrator, whatever its own PATH and environment are."""

import os
import shutil
import sys
import sysconfig

from narrator.errors import NarratorError


def script(name: str) -> str:
    """The absolute path of one of this installation's commands."""
    folders = [os.path.dirname(sys.executable), sysconfig.get_path("scripts"), os.path.dirname(sys.argv[0])]
    found = shutil.which(name, path=os.pathsep.join(filter(None, folders))) or shutil.which(name)
    if not found:
        raise NarratorError(f"the command `{name}` is missing; install narrator again with pipx, uv or pip")
    return os.path.abspath(found)


def carried_variables(*more: str) -> dict[str, str]:
    """The folders that the user has moved."""
    names = ("NARRATOR_HOME", "NARRATOR_MODELS", *more)
    return {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in names if os.environ.get(name)}
