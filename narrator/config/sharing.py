"""Settings for the room, for agents on other machines and for teams."""

from typing import Annotated

from msgspec import Meta

from narrator.config.section import Section


class RoomSettings(Section):
    port: Annotated[int, Meta(ge=0, le=65535)] = 4555
    keep_api_on: bool = False


class RemoteSettings(Section):
    socket: str = ""
    host: str = ""


class TeamSettings(Section):
    broker: str = ""
