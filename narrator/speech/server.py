"""Any server with OpenAI's /audio/speech route."""

import os
import time
from collections.abc import Iterator
from urllib.parse import urlsplit

import openai

from narrator.config import keys
from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.events import SAMPLE_RATE
from narrator.speech import wav
from narrator.speech.kokoro.voices import VOICES as KOKORO_VOICES
from narrator.speech.synthesizer import Samples

OPENAI_BASE = "https://api.openai.com/v1"
DEFAULT_MODEL = "tts-1"  # Compatible servers map this name to their own model
INSTRUCTABLE_MODEL = "gpt-4o-mini-tts"
DEFAULT_VOICE = "alloy"
MAX_SLOWNESS = 10  # Seconds for each second of audio
SOURCE = "the speech server"


class Server:
    def __init__(self, settings: SpeechSettings) -> None:
        self._settings = settings
        address = urlsplit(settings.api_base or OPENAI_BASE)
        self._is_openai = address.geturl().rstrip("/") == OPENAI_BASE
        # OpenAI's key goes to OpenAI alone.
        self._key_name = "openai" if self._is_openai else "speech"
        key = keys.get(self._key_name) or (os.environ.get("OPENAI_API_KEY") if self._is_openai else "none")
        if not key:
            raise NarratorError("the openai engine needs speech.api_base, or a key: `narrator keys set openai`")
        if not self._is_openai:
            # The SDK would send an account and extra headers that it finds there. This process is the engine's own.
            for name in [name for name in os.environ if name.startswith("OPENAI_")]:
                del os.environ[name]
        is_local = address.hostname in ("localhost", "127.0.0.1", "::1")
        self._client = openai.OpenAI(
            api_key=key,
            base_url=address._replace(path=address.path.rstrip("/").removesuffix("/audio/speech") or "/v1").geturl(),
            max_retries=0,
            timeout=settings.timeout_s,
            # A proxy or a redirect would take the text somewhere that the user did not choose.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        )
        self._refused_voices = set(KOKORO_VOICES) if self._is_openai else set()

    def warm(self, voice: str) -> None:
        """Nothing to do: a request might cost money."""

    def stream(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        try:
            if voice in KOKORO_VOICES and voice not in self._refused_voices:
                # The server may run Kokoro too; or the name is just left over in the settings.
                try:
                    yield from self._request(text, voice, speed)
                    return
                except (openai.BadRequestError, openai.NotFoundError, openai.UnprocessableEntityError):
                    self._refused_voices.add(voice)
            yield from self._request(text, DEFAULT_VOICE if voice in self._refused_voices else voice, speed)
        except openai.APIStatusError as error:
            # Its reply is not quoted, as it may repeat the text or the key.
            is_about_key = error.status_code in (401, 403)
            fix = (
                f"run `narrator keys set {self._key_name}`"
                if is_about_key
                else "check speech.api_base, speech.model and voice"
            )
            raise NarratorError(f"{SOURCE} answered {error.status_code}; {fix}") from None
        except openai.APIConnectionError:
            raise NarratorError(f"{SOURCE} does not answer; start it, or check speech.api_base") from None

    def _request(self, text: str, voice: str, speed: float) -> Iterator[Samples]:
        # A server that trickles is never quiet for the whole time limit, so each sample buys only a little more.
        deadline = time.monotonic() + self._settings.timeout_s
        instruct = self._settings.instruct
        with self._client.audio.speech.with_streaming_response.create(
            model=self._settings.model or (INSTRUCTABLE_MODEL if instruct and self._is_openai else DEFAULT_MODEL),
            voice=voice or DEFAULT_VOICE,
            input=text,
            speed=speed,
            instructions=instruct or openai.omit,
            response_format="wav",
        ) as response:
            allowance = SAMPLE_RATE * (30 + len(text))  # A second a character is far beyond any speech
            for samples in wav.decode(response.iter_bytes(), SOURCE):
                if (allowance := allowance - len(samples)) < 0:
                    raise NarratorError(f"{SOURCE} sent far more audio than the text needs, and was cut off")
                if time.monotonic() > (deadline := deadline + MAX_SLOWNESS * len(samples) / SAMPLE_RATE):
                    raise NarratorError(f"{SOURCE} sent its audio too slowly, and was cut off")
                yield samples
