"""The voice and the words for a piece of speech. Commands use this too, so it imports nothing heavy."""

from collections.abc import Mapping

from narrator.config.settings import Settings
from narrator.errors import NarratorError
from narrator.events import Voice
from narrator.policy import quiet
from narrator.speech import engines
from narrator.speech.kokoro import voices
from narrator.text.redact import redact
from narrator.text.speakable import speakable

MAX_SAY_CHARS = 10_000


def voice_for(settings: Settings, agent: str = "", project: str = "", name: str = "", engine: str = "") -> Voice:
    """The most particular choice wins: the one given, the project's, the agent's, then the general one."""
    engine = engine or settings.speech.engine
    wanted = (
        name
        or quiet.preferences(settings.projects, project).voice
        or quiet.preferences(settings.agents, agent).voice
        or settings.voice
    )
    if engine != settings.speech.engine and not name and wanted.lower() not in voices.VOICES:
        wanted = ""  # It is one of the usual engine's own
    chosen = engines.voice_for(engine, wanted, agent)
    return Voice(engine=engine, name=chosen, speed=settings.speed, language=settings.speech.language)


def checked_voice(voice: Voice) -> str:
    """Only Kokoro's voices are known without asking the engine."""
    return voices.check(voice.name) if voice.engine in engines.KOKORO_ENGINES else voice.name


def check_voices(settings: Settings) -> None:
    named = {"voice": settings.voice}
    for table in ("agents", "projects"):
        named |= {f"{table}.{name}.voice": chosen.voice for name, chosen in getattr(settings, table).items()}
    for key, name in named.items():
        try:
            checked_voice(voice_for(settings, name=name))
        except NarratorError as error:
            raise NarratorError(f"{key}: {error}") from None


def checked(text: str) -> str:
    """Text that someone asked to hear, without its secrets."""
    if len(text) > MAX_SAY_CHARS:
        raise NarratorError(f"the text is over {MAX_SAY_CHARS:,} characters; shorten it, or use `narrator summarize`")
    if not text.strip():
        raise NarratorError("there is no text to say")
    return redact(text)


def words_for(text: str, voice: Voice, lexicon: Mapping[str, str]) -> str:
    return speakable(text, lexicon, engines.language_of(voice).code)


def language_of(voice: Voice) -> str:
    return engines.language_of(voice).name
