"""Settings for the room and the HTTP API."""

from typing import Annotated

from msgspec import Meta

from narrator.config.section import Section


class RoomSettings(Section, frozen=True):
    port: Annotated[int, Meta(ge=1, le=65535)] = 4555
    keep_api_on: bool = False
