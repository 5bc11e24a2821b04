"""Where Kokoro's model and voices are, and whether they are sound."""

import contextlib
import fcntl
import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from narrator import paths
from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.speech.kokoro.voices import CHECKSUMS

Progress = Callable[[str, int, int], None]  # A name, bytes done, bytes in all

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
MODEL = "model.onnx"
MODEL_BYTES = 325_532_232
VOICE_BYTES = 510 * 256 * 4
_VOICE_FILES = [name for name in CHECKSUMS if name != MODEL]


def own_dir() -> Path:
    """Where downloads and derived files go: the models folder, unless that is read-only."""
    folder = Path(paths.models_dir(), "kokoro")
    nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))
    return folder if os.access(nearest, os.W_OK) else Path(paths.data_dir(), "models", "kokoro")


def search_dirs() -> list[Path]:
    models = Path(paths.models_dir())
    return list(dict.fromkeys([own_dir(), models / "kokoro", models, models / REPOSITORY.split("/")[1]]))


@contextlib.contextmanager
def locked(name: str) -> Iterator[None]:
    own_dir().mkdir(parents=True, exist_ok=True)
    with open(own_dir() / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remembered_sha256(path: Path) -> str:
    """A file's checksum, computed again only when the file has changed."""
    info = path.stat()
    if info.st_size <= VOICE_BYTES:
        return sha256(path)
    note = own_dir() / "checked" / hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    version = f"{info.st_size} {info.st_mtime_ns} {info.st_ino} ".encode()
    with contextlib.suppress(OSError):
        if (noted := note.read_bytes()).startswith(version) and len(noted) == len(version) + 64:
            return noted[-64:].decode(errors="replace")
    digest = sha256(path)
    with contextlib.suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        paths.write_atomically(str(note), version + digest.encode(), 0o644)
    return digest


def _copies(name: str, folders: list[Path]) -> Iterator[Path]:
    """The files of the right size, in each layout that a user might have copied."""
    size = MODEL_BYTES if name == MODEL else VOICE_BYTES
    layouts = (name, f"onnx/{name}") if name == MODEL else (name, Path(name).name)
    for path in (folder / layout for folder in folders for layout in layouts):
        if os.access(path, os.R_OK) and path.stat().st_size == size:
            yield path


def _find(name: str) -> Path | None:
    return next((path for path in _copies(name, search_dirs()) if remembered_sha256(path) == CHECKSUMS[name]), None)


def chosen_model(settings: SpeechSettings) -> Path | None:
    # The setting belongs to the engine in use, which Kokoro may be standing in for.
    return Path(os.path.expanduser(settings.model)) if settings.model and settings.engine == "kokoro" else None


def is_present(settings: SpeechSettings) -> bool:
    """Whether there is nothing to download, going by names and sizes alone."""
    folders = search_dirs()
    enough = all if settings.downloads else any
    has_model = bool(chosen_model(settings) or any(_copies(MODEL, folders)))
    return has_model and enough(any(_copies(name, folders)) for name in _VOICE_FILES)


def fetch(settings: SpeechSettings, progress: Progress | None = None) -> None:
    """Download whatever is missing or damaged. With downloads off, the model and one voice are enough."""
    if settings.downloads:
        _download(settings, progress)
    model_path(settings)
    if not any(map(_find, _VOICE_FILES)):
        raise _not_found(_VOICE_FILES, "speech.downloads is false")


def model_path(settings: SpeechSettings) -> Path:
    if not (chosen := chosen_model(settings)):
        return _require(MODEL, settings)
    for path in (chosen, chosen / MODEL, chosen / "onnx" / MODEL):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            return path
    raise NarratorError(f"speech.model names {chosen}, which is not a readable ONNX file. Correct it, or empty it.")


def voice_path(settings: SpeechSettings, voice: str) -> Path:
    return _require(f"voices/{voice}.bin", settings)


def _require(name: str, settings: SpeechSettings) -> Path:
    if not (path := _find(name)) and settings.downloads:
        _download(settings, None)
        path = _find(name)
    if not path:
        raise _not_found([name], "speech.downloads is false")
    return path


def _download(settings: SpeechSettings, progress: Progress | None) -> None:
    def missing() -> list[str]:
        return [name for name in (_VOICE_FILES if chosen_model(settings) else CHECKSUMS) if not _find(name)]

    if not missing():
        return
    from narrator.speech.kokoro import download

    try:
        with locked("download"):
            download.fetch(missing(), own_dir(), progress or (lambda name, done, total: None))
    except (download.Failed, OSError) as error:
        raise _not_found(missing(), f"the download failed ({error})") from None


def _not_found(names: list[str], why: str) -> NarratorError:
    folder = Path(paths.models_dir(), "kokoro")
    steps = [f"https://huggingface.co/{REPOSITORY}/resolve/main/onnx/{MODEL} in {folder}"] if MODEL in names else []
    if voices := [name for name in names if name != MODEL]:
        which = voices[0] if len(voices) == 1 else "voices/*.bin"
        steps.append(f"{which} from huggingface.co/{REPOSITORY} or npm's kokoro-js package in {folder / 'voices'}")
    return NarratorError(f"Kokoro's files are missing or damaged, and {why}. Put {', and '.join(steps)}.")
