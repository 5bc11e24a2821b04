"""Settings for agents on other machines, and for teams."""

from typing import Annotated

from msgspec import Meta

from narrator.config.section import Section

_PORT = r"(:([1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5]))?"
_ANY_HOST = r"([a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\.?|\[[0-9a-f]*:[0-9a-f:]+\])"
_LOOPBACK = r"(localhost|127\.0\.0\.1|\[::1\])"
Broker = Annotated[
    str,
    Meta(
        pattern=rf"(?i)^((mqtts://{_ANY_HOST}|mqtt://{_LOOPBACK}){_PORT}/?)?$",
        description="mqtts://HOST[:PORT], or without TLS mqtt://localhost[:PORT]; "
        "credentials go in team.username and `narrator keys set mqtt`",
    ),
]
Topic = Annotated[
    str, Meta(pattern=r"^[\w.-][\w./-]{0,199}$", description="a topic without wildcards, such as narrator/briefings")
]
# A daemon and the command that started it have different working folders.
FullPath = Annotated[str, Meta(pattern=r"^(~?/[^\x00-\x1f]+)?$", description="a path that starts with / or ~/")]


class RemoteSettings(Section, frozen=True):
    socket: FullPath = ""  # Where the desk's socket appears on this machine
    host: str = ""  # This machine's name, as other machines say it


class TeamSettings(Section, frozen=True):
    broker: Broker = ""
    username: str = ""
    ca_file: FullPath = ""
    topic: Topic = "narrator/briefings"
    projects: tuple[str, ...] = ()
    listen: bool = False
