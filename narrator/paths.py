"""Where narrator keeps things. The hook imports this, so it uses plain strings and nothing heavier than `os`."""

import os
import stat
import sys

PACKAGE_DIR = os.path.dirname(os.path.abspath(__file__))
# A Unix socket's path holds 104 bytes on macOS; this leaves room for the file's name.
MAX_RUNTIME_DIR_BYTES = 88


def _folder(variable: str, linux_default: str, mac_default: str) -> str:
    if home := os.environ.get("NARRATOR_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    default = mac_default if sys.platform == "darwin" else linux_default
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(default), "narrator")


def config_dir() -> str:
    return _folder("XDG_CONFIG_HOME", "~/.config", "~/Library/Application Support")


def state_dir() -> str:
    return _folder("XDG_STATE_HOME", "~/.local/state", "~/Library/Application Support")


def data_dir() -> str:
    return _folder("XDG_DATA_HOME", "~/.local/share", "~/Library/Application Support")


def audio_cache_dir() -> str:
    return os.path.join(_folder("XDG_CACHE_HOME", "~/.cache", "~/Library/Caches"), "audio-cache")


def models_dir() -> str:
    chosen = os.environ.get("NARRATOR_MODELS")
    return os.path.abspath(os.path.expanduser(chosen)) if chosen else os.path.join(data_dir(), "models")


def config_file() -> str:
    return os.path.join(config_dir(), "config.toml")


def state_file(name: str) -> str:
    return os.path.join(state_dir(), name)


def log_file() -> str:
    return state_file("daemon.log")


def runtime_file(name: str) -> str:
    """A file in the private runtime folder, which is created if need be.

    The folder follows from the state folder alone. Agents start hooks with and without XDG_RUNTIME_DIR
    or TMPDIR, and all of them must find the same daemon.
    """
    folder = state_file("run")
    if len(os.fsencode(folder)) > MAX_RUNTIME_DIR_BYTES:
        from zlib import adler32, crc32

        key = os.fsencode(folder)
        folder = f"/tmp/narrator-{os.getuid()}-{crc32(key):08x}{adler32(key):08x}"
    return os.path.join(private_dir(folder), name)


def shipped(folder: str) -> str:
    """`prompts` or `commands`: inside the package once installed, beside it in a checkout."""
    installed = os.path.join(PACKAGE_DIR, folder)
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(PACKAGE_DIR), folder)


def private_dir(path: str) -> str:
    """Make sure that `path` is a folder which only this user can enter."""
    try:
        # In a shared folder such as /tmp a link could be anyone's, so it is not followed there.
        info = os.lstat(path) if os.path.dirname(path) == "/tmp" else os.stat(path)
    except FileNotFoundError:
        if not os.path.isdir(parent := os.path.dirname(path)):
            private_dir(parent)
        os.makedirs(path, 0o700, exist_ok=True)
        info = os.lstat(path)
    if not stat.S_ISDIR(info.st_mode) or info.st_uid != os.getuid():
        raise PermissionError(f"{path} is not a folder of this user's; remove it, or set NARRATOR_HOME")
    if info.st_mode & 0o077:
        os.chmod(path, 0o700)
    return path


def write_atomically(path: str, content: bytes, mode: int = 0o600) -> None:
    """Replace a file whole or not at all. A symlink stays, and its target is replaced."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(content)
        os.chmod(draft, mode)
        os.replace(draft, target)
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)
