"""room open, close and token."""

import contextlib
import io
import os
import socket
import sys
import time
from typing import Annotated, Any

import typer

from narrator import client, switch
from narrator.cli import output
from narrator.errors import NarratorError

app = typer.Typer()
room = typer.Typer(help="Share briefings with a room, on a page for a TV or a phone.", no_args_is_help=True)
app.add_typer(room, name="room")


@room.command("open")
def open_room(
    more: Annotated[
        list[str] | None, typer.Argument(hidden=True, metavar="PROJECT")
    ] = None,  # As in --project shop api
    project: Annotated[
        list[str] | None, typer.Option(metavar="PROJECT", help="A folder, a name, or NAME@HOST; by default, this one.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Share every project.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default room.port; 0 picks a free one.")
    ] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let other devices connect, without encryption.")] = False,
    as_json: output.Json = False,
) -> None:
    """Open a room for 4 hours, and print its link."""
    from narrator.cli.speaking import fetch_model
    from narrator.config import file

    typed = [*(project or []), *(more or [])]
    if everything and typed:
        raise NarratorError("give --project or --all, not both")
    projects = None if everything else [_absolute(each.strip()) for each in typed or ["."]]
    fetch_model(file.load())
    opened = client.request("room.open", projects=projects, cwd=os.getcwd(), port=port, lan=lan)
    addresses = (_lan_addresses() if lan else []) or ["127.0.0.1"]
    token = opened.pop("token")
    url, *others = [f"http://{address}:{opened['port']}/?token={token}" for address in addresses]
    if as_json:
        output.print_json({"url": url, **opened})
    else:
        _print_invitation(url, others, opened)
    for missing in [each for each in projects or [] if os.path.isabs(each) and not os.path.isdir(each)]:
        output.note(output.printable(f"There is no folder {missing} yet; check its spelling."))
    if lan:
        output.note("Warning: --lan is not encrypted. Anyone on this network can read the link and the briefings.")
    if lan and addresses == ["127.0.0.1"]:
        output.note("This machine is on no network, so the link works only here.")
    if not switch.is_on():
        output.note("Narration is off, so the room will hear nothing until `narrator on`.")


@room.command("close")
def close_room() -> None:
    """Close the room. Its link dies, and briefings that it held back are spoken."""
    from narrator.history import History
    from narrator.room import sharing

    may_be_open = client.is_answering() or sharing.NOTE_KEY in History().notes(sharing.NOTE_TOPIC, sharing.Room)
    print("The room is closed." if may_be_open and client.request("room.close") else "No room is open.")


@room.command()
def token(new: Annotated[bool, typer.Option("--new", help="Replace it; the old one stops working.")] = False) -> None:
    """Print the token that lets a script speak through the HTTP API. Keep it to yourself."""
    from narrator.room import tokens

    print(tokens.issue(renew=new))
    with contextlib.suppress(OSError):
        client.ask("room.token")


def _absolute(project: str) -> str:
    is_path = "/" in project or project in (".", "..", "~")
    return os.path.abspath(os.path.expanduser(project)) if is_path else project


def _print_invitation(url: str, others: list[str], opened: dict[str, Any]) -> None:
    if opened["replaced"]:
        print("The room that was open has closed, and its link is dead.")
    shared = ", ".join(opened["projects"] or ["every project"])
    until = time.strftime("%H:%M", time.localtime(opened["closes_at"]))
    print(output.printable(f"The room is open until {until}, sharing {shared}."))
    print(f"\n    {url}\n")
    _print_qr_code(url)
    for other in others:
        print(f"On this machine's other network: {other}")
    if not opened["lan"]:
        print("The link works on this machine only; for a TV or a phone, add --lan.")
    if opened["projects"]:
        print("Briefings of other projects are held until `narrator room close`.")


def _print_qr_code(url: str) -> None:
    import segno

    drawing = io.StringIO()
    segno.make(url, micro=False).terminal(drawing, border=2, compact=True)
    for line in drawing.getvalue().splitlines():
        # White on black, whatever the terminal's own colours: the drawing would be inverted on a light one.
        print(f"    \x1b[97;40m{line}\x1b[0m" if sys.stdout.isatty() else f"    {line}")
    print()


def _lan_addresses() -> list[str]:
    """The likeliest first: phones are seldom on a VPN or a container's bridge."""
    import psutil

    is_up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (not name.startswith(("en", "eth", "wl")), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in is_up and each.family == socket.AF_INET and not each.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found)]
