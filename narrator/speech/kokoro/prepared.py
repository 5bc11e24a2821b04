"""Where the fast path's files are kept, whether they are sound, and how to have them made."""

import contextlib
import functools
import hashlib
import platform
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from narrator.config.sound import SpeechSettings
from narrator.speech.kokoro import files, runtime, voices
from narrator.speech.kokoro.statistics import Predictor

PREFIX = "fast-"
SEAL = "SHA256SUMS"  # Written last, so graphs without it are unfinished
_HERE = Path(__file__).parent


@functools.cache
def _recipe() -> bytes:
    """Everything but the model on which the files, or the verdict on them, depend."""
    sources = [*sorted(_HERE.glob("graphs/*.py")), _HERE / "statistics.py", _HERE / "calibration.txt"]
    return b"".join(map(Path.read_bytes, sources)) + f"{runtime.VERSION} {platform.machine()}".encode()


def seal_of(graphs: Path) -> bytes:
    parts = sorted([*graphs.glob("*.onnx"), *graphs.glob("*.weights")])
    return "".join(f"{files.remembered_sha256(part)}  {part.name}\n" for part in parts).encode()


class Prepared:
    """What has been derived from one model. A read-only models folder may hold some of it."""

    def __init__(self, model: Path) -> None:
        self.model = model
        name = PREFIX + hashlib.sha256(_recipe() + files.remembered_sha256(model).encode()).hexdigest()[:12]
        self._folders = [folder / name for folder in files.search_dirs()]
        self.own_folder = self._folders[0]

    def graphs(self) -> Path | None:
        for folder in (folder / "graphs" for folder in self._folders):
            with contextlib.suppress(OSError):
                if (folder / SEAL).read_bytes() == seal_of(folder):
                    return folder
        return None

    def predictor(self, voice: str) -> Predictor | None:
        for folder in self._folders:
            with contextlib.suppress(Exception):  # Damage to an archive can raise nearly anything
                return Predictor.from_bytes((folder / f"{voice}.npz").read_bytes())
        return None

    def refusal(self, voice: str) -> str:
        """Why the voice stays on the stock graph for good, if it does."""
        for folder in self._folders:
            with contextlib.suppress(OSError):
                return (folder / f"{voice}.refused").read_text(errors="replace")
        return ""

    def is_due(self, voice: str) -> bool:
        return not self.refusal(voice) and not (self.predictor(voice) and self.graphs())

    def make(self, voice: str, voice_file: Path, *, in_background: bool) -> str:
        """Prepare a voice in a process of its own. Returns why it is still not prepared, if it is not."""
        if not self.is_due(voice):
            return self.refusal(voice)
        arguments = [str(self.model), voice, str(voice_file), "background" if in_background else "foreground"]
        command = [sys.executable, "-P", "-m", "narrator.speech.kokoro.preparation", *arguments]
        try:
            result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        except OSError as error:
            return str(error)
        if result.returncode:
            return result.stderr.strip().rpartition("\n")[2] or f"preparing ended with status {result.returncode}"
        return self.refusal(voice)


def due(settings: SpeechSettings, names: Iterable[str]) -> list[str]:
    """Those of these voices that `prepare` has work to do for."""
    if settings.exact:
        return []
    prepared = Prepared(files.model_path(settings))
    return [voice for voice in dict.fromkeys(map(voices.check, names)) if prepared.is_due(voice)]


def prepare(settings: SpeechSettings, voice: str) -> str:
    """Returns once the voice's fast path is ready, or with the reason why the stock graph will speak instead."""
    voice = voices.check(voice)
    return Prepared(files.model_path(settings)).make(voice, files.voice_path(settings, voice), in_background=False)
