"""The engines, and what can be known of each without importing it."""

import importlib
import importlib.util
import re
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from narrator.config.sound import EngineName, SpeechSettings
from narrator.errors import NarratorError
from narrator.events import Voice
from narrator.speech import languages, system, weights
from narrator.speech.kokoro import voices as kokoro_voices

if TYPE_CHECKING:
    from narrator.speech.synthesizer import Synthesizer


@dataclass(frozen=True)
class Engine:
    module: str  # Within narrator.speech
    synthesizer: str
    about: str
    aliases: tuple[str, ...] = ()
    library: str = ""  # What the extra installs
    extra: str = ""
    not_run: str = ""


ENGINES: dict[EngineName, Engine] = {
    "kokoro": Engine("kokoro.engine", "Kokoro", "Kokoro-82M on ONNX Runtime", ("kokoro-onnx", "onnx", "default")),
    "kokoro-torch": Engine(
        "kokoro_torch", "KokoroTorch", "Kokoro-82M on PyTorch, for GPUs", ("kokoro-pytorch", "torch", "pytorch"),
        library="kokoro", extra="torch",
        not_run="Run on a CPU with weights from the ONNX model; the published .pth, its download and GPUs were not.",
    ),
    "pocket-tts": Engine(
        "pocket", "Pocket", "Kyutai's Pocket TTS, with voice cloning", ("pocket",),
        library="pocket_tts", extra="pocket",
        not_run="Run on a CPU with random weights; the published weights and voices, their download and GPUs were not.",
    ),
    "qwen3-tts": Engine(
        "qwen", "Qwen", "Qwen3-TTS, with style prompts and voice cloning", ("qwen", "qwen3", "qwen-tts"),
        library="qwen_tts", extra="qwen",
        not_run="Run on a CPU with random weights; the published weights, their download and GPUs were not.",
    ),
    "openai": Engine(
        "server", "Server", "Any OpenAI-compatible speech server", ("openai-compatible", "server"),
        not_run="Run against a server on loopback; OpenAI's own service was not run.",
    ),
    "system": Engine(
        "system", "System", "The system's say or espeak-ng", ("say", "espeak", "espeak-ng"),
        not_run="Run with espeak-ng; macOS's say was not run.",
    ),
}  # fmt: skip
KOKORO_ENGINES = ("kokoro", "kokoro-torch")
AGENT_VOICES = {"claude": "af_bella", "codex": "am_michael", "gemini": "bf_emma", "opencode": "bm_george"}
OTHER_AGENTS_VOICE = "af_sarah"
INSTRUCTABLE_ENGINES = ("qwen3-tts", "openai")


def canonical_name(text: str) -> EngineName:
    plain = re.sub(r"[\s_-]", "", text.lower())
    for name, engine in ENGINES.items():
        if plain in (spelling.replace("-", "") for spelling in (name, *engine.aliases)):
            return name
    raise NarratorError(f"{text!r} is not an engine; choose one of {', '.join(ENGINES)}")


def settings_for(settings: SpeechSettings, engine: str) -> SpeechSettings:
    """`speech.model` belongs to the usual engine, and would break one that is asked for just once."""
    name = canonical_name(engine) if engine else settings.engine
    return settings if name == settings.engine else replace(settings, engine=name, model="")


def how_to_install(name: EngineName) -> str:
    """The command to run; empty if it is installed."""
    engine = ENGINES[name]
    if name == "system" and not system.program():
        return "sudo apt install espeak-ng, or the like on your system"
    if not engine.library or importlib.util.find_spec(engine.library):
        return ""
    python = " under Python 3.11 or 3.12" if name == "kokoro-torch" and sys.version_info >= (3, 13) else ""
    return f"pip install 'agent-narrator[{engine.extra}]'{python}"


def require(name: EngineName) -> None:
    if command := how_to_install(name):
        raise NarratorError(f"the {name} engine is not installed; run {command}")


def load(settings: SpeechSettings) -> "Synthesizer":
    require(settings.engine)
    engine = ENGINES[settings.engine]
    try:
        module = importlib.import_module(f"narrator.speech.{engine.module}")
        synthesizer: Synthesizer = getattr(module, engine.synthesizer)(settings)
    except ImportError as error:
        package = f"agent-narrator[{engine.extra}]" if engine.extra else "agent-narrator"
        raise NarratorError(f"the {settings.engine} engine cannot import {error.name}; reinstall {package}") from None
    return synthesizer


def needs_download(settings: SpeechSettings) -> bool:
    if settings.engine == "kokoro":
        from narrator.speech.kokoro import files

        return not files.is_present(settings)
    return bool(ENGINES[settings.engine].library) and not weights.is_present(settings)


def voice_for(engine: str, wanted: str, agent: str) -> str:
    if engine in KOKORO_ENGINES:
        return wanted.lower() or AGENT_VOICES.get(agent, OTHER_AGENTS_VOICE)
    # A server may well be running Kokoro; it falls back by itself if not.
    if wanted.lower() in kokoro_voices.VOICES:
        return wanted.lower() if engine == "openai" else ""
    return wanted


def language_of(voice: Voice) -> kokoro_voices.Language:
    """A code such as "en-us", and a name such as "English". Never raises."""
    if voice.name in kokoro_voices.VOICES:
        return kokoro_voices.language_of(voice.name)
    if voice.engine in KOKORO_ENGINES:
        return languages.ENGLISH
    # espeak-ng's voices are named after their languages.
    own = languages.find(voice.name) if voice.engine == "system" else None
    return own or languages.find(voice.language) or languages.ENGLISH
