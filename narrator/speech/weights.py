"""Where the PyTorch engines' weights are, and how they get there. Nothing heavy is imported at the top."""

import os
from pathlib import Path

from narrator import paths
from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError

KOKORO = "hexgrad/Kokoro-82M"
QWEN_SPEAKERS = "Qwen/Qwen3-TTS-12Hz-0.6B-CustomVoice"
QWEN_INSTRUCTED = "Qwen/Qwen3-TTS-12Hz-1.7B-CustomVoice"  # The library drops `instruct` for the smaller one
QWEN_CLONING = "Qwen/Qwen3-TTS-12Hz-0.6B-Base"


def local_path(written: str) -> Path:
    """A relative path starts in the models folder, since the daemon has no working directory to speak of."""
    return Path(paths.models_dir(), os.path.expanduser(written))


def reference_audio(settings: SpeechSettings) -> Path:
    if not os.path.isfile(path := local_path(settings.ref_audio)):
        raise NarratorError(f"speech.ref_audio names {path}, which is not a file; correct it, or empty it")
    return path


def is_present(settings: SpeechSettings) -> bool:
    if settings.engine == "pocket-tts" and not (settings.model and local_path(settings.model).is_file()):
        wanted = settings.model or settings.language.lower() or "english"
        return any(wanted in file.parts for file in _hub_cache().glob("models--kyutai--*/**/model.safetensors"))
    return local_path(_name(settings)).exists()


def prepare_hub(settings: SpeechSettings) -> None:
    """The hub's client reads these as it is imported, which is why an engine gets a process of its own."""
    os.environ["HF_HUB_CACHE"] = str(_hub_cache())
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if not settings.downloads:
        os.environ["HF_HUB_OFFLINE"] = "1"


def folder(settings: SpeechSettings, patterns: list[str] | None = None) -> Path:
    """`speech.model` is a folder, or a repository on the hub, which is fetched once."""
    name = _name(settings)
    if (path := local_path(name)).is_dir():
        return path
    if name.startswith(("/", "~", ".")) or name.count("/") != 1:
        raise NarratorError(f"speech.model names {path}, which is not a folder; correct it, or empty it")
    fix = f"put the files of huggingface.co/{name} in {path}"
    if not settings.downloads:
        raise NarratorError(f"{name} is not downloaded, and speech.downloads is false; {fix}")
    from huggingface_hub import snapshot_download

    partial = path.with_name(f"{path.name}.partial")
    try:
        snapshot_download(name, local_dir=partial, allow_patterns=patterns)
        # With no network the client hands back whatever an earlier attempt left.
        if any(partial.rglob("*.incomplete")):
            raise ConnectionError
        partial.rename(path)
    except Exception as error:  # Its HTTP library, and so its exceptions, differ by version
        raise NarratorError(f"cannot download {name} ({type(error).__name__}); try again, or {fix}") from None
    return path


def device(settings: SpeechSettings) -> str:
    import torch

    usable = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if (wanted := settings.device.lower()) == "auto":
        return next(name for name in usable if usable[name])
    if not usable[wanted.partition(":")[0]]:
        raise NarratorError(f"PyTorch finds no {wanted} device; set speech.device to auto")
    return wanted


def _name(settings: SpeechSettings) -> str:
    if settings.model or settings.engine == "kokoro-torch":
        return settings.model or KOKORO
    return QWEN_CLONING if settings.ref_audio else QWEN_INSTRUCTED if settings.instruct else QWEN_SPEAKERS


def _hub_cache() -> Path:
    return Path(paths.models_dir(), "hub")
