"""Every setting, with its type, range and default. docs/settings.md explains them."""

import sys
from typing import Annotated, Literal

from msgspec import Meta

from narrator.config.relay import RemoteSettings, TeamSettings
from narrator.config.room import RoomSettings
from narrator.config.section import Section
from narrator.config.sound import EventName, EventSettings, PackSettings, SpeechSettings

Seconds = Annotated[float, Meta(ge=0, le=86_400)]
_CLOCK = r"([01]?\d|2[0-3]):[0-5]\d"
Hours = Annotated[str, Meta(pattern=rf"^({_CLOCK} ?[-–] ?{_CLOCK})?$", description='a range such as "22:00-08:00"')]
Url = Annotated[str, Meta(pattern=r"^(https?://\S+)?$", description="an http:// or https:// address")]


class SummarySettings(Section, frozen=True):
    model: str = ""
    api_base: Url = ""
    deadline_s: Annotated[float, Meta(gt=0, le=120)] = 2.5
    max_input_tokens: Annotated[int, Meta(ge=100, le=100_000)] = 2000
    reasoning_effort: Literal["", "none", "minimal", "low", "medium", "high"] = "none"


class CacheSettings(Section, frozen=True):
    max_mb: Annotated[float, Meta(gt=0, le=100_000)] = 100
    max_entries: Annotated[int, Meta(ge=1)] = 1000


class AudioSettings(Section, frozen=True):
    bluetooth_lead_in_ms: Annotated[int, Meta(ge=0, le=2000)] = 300


class NudgeSettings(Section, frozen=True):
    enabled: bool = True
    first_s: Annotated[float, Meta(ge=1, le=86_400)] = 30
    every_s: Annotated[float, Meta(ge=1, le=86_400)] = 120
    limit: Annotated[int, Meta(ge=0)] = 3
    after: Literal["needs_user", "every_turn"] = "needs_user"
    cancelled_by: Literal["session", "any"] = "session"


class QuietSettings(Section, frozen=True):
    hours: Hours = ""
    min_turn_s: Seconds = 0
    min_unattended_s: Seconds = 30
    microphone: bool = sys.platform == "linux"
    microphone_ignore: tuple[str, ...] = ()


class SpeakerSettings(Section, frozen=True):
    """For one agent or one project."""

    voice: str = ""
    muted: bool = False


class Settings(Section, frozen=True):
    voice: str = ""
    speed: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    volume: Annotated[float, Meta(ge=0, le=1)] = 1.0
    summary: SummarySettings = SummarySettings()
    speech: SpeechSettings = SpeechSettings()
    cache: CacheSettings = CacheSettings()
    audio: AudioSettings = AudioSettings()
    nudges: NudgeSettings = NudgeSettings()
    quiet: QuietSettings = QuietSettings()
    agents: dict[str, SpeakerSettings] = {}
    projects: dict[str, SpeakerSettings] = {}
    events: dict[EventName, EventSettings] = {}
    pack: PackSettings = PackSettings()
    room: RoomSettings = RoomSettings()
    remote: RemoteSettings = RemoteSettings()
    team: TeamSettings = TeamSettings()
