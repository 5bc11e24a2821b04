"""Settings for engines, packs and what each event sounds like."""

from typing import Annotated, Literal

from msgspec import Meta

from narrator.config.section import Section
from narrator.events import Outcome

EngineName = Literal["kokoro", "kokoro-torch", "pocket-tts", "qwen3-tts", "openai", "system"]
EventName = Literal["session_start", "prompt", "turn_end", "decision", "error", "session_end", "nudge"]
Mode = Literal["speech", "clip", "clip_then_speech", "earcon", "silent"]


class SpeechSettings(Section, frozen=True):
    engine: EngineName = "kokoro"
    exact: bool = False
    timeout_s: Annotated[float, Meta(gt=0, le=600)] = 10
    downloads: bool = True
    model: str = ""
    api_base: Annotated[str, Meta(pattern=r"^(https?://\S+)?$", description="an http:// or https:// address")] = ""
    device: Annotated[
        str, Meta(pattern=r"(?i)^(auto|cpu|mps|cuda(:\d+)?)$", description="auto, cpu, mps, cuda or cuda:N")
    ] = "auto"
    language: str = ""
    instruct: str = ""
    ref_audio: str = ""
    ref_text: str = ""


class EventSettings(Section, frozen=True):
    enabled: bool = True
    mode: Mode | None = None
    template: str = ""


class Route(Section, frozen=True):
    phrases: list[str]
    pattern: str = ""
    case_sensitive: bool = False
    events: tuple[EventName, ...] = ()
    agents: tuple[str, ...] = ()
    outcomes: tuple[Outcome, ...] = ()


class PackSettings(Section, frozen=True):
    path: str = ""
    mode: Literal["clip_then_speech", "clip", "speech"] = "clip_then_speech"
    routes: tuple[Route, ...] = ()
