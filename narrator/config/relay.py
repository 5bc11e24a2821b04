"""Settings for agents on other machines, and for teams."""

from narrator.config.section import Section


class RemoteSettings(Section, frozen=True):
    socket: str = ""
    host: str = ""


class TeamSettings(Section, frozen=True):
    broker: str = ""
