"""remote connect and remote socket."""

import os
import signal
import sys
from typing import Annotated

import typer

from narrator import client
from narrator.cli import output
from narrator.errors import NarratorError

app = typer.Typer()
remote = typer.Typer(help="Hear agents that run over SSH or in a container.", no_args_is_help=True)
app.add_typer(remote, name="remote")


@remote.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def connect(
    ssh_arguments: Annotated[list[str], typer.Argument(metavar="[SSH OPTIONS] HOST", help="As you give them to ssh.")],
) -> None:
    """At the desk: open a tunnel to HOST, and keep it open until Ctrl-C."""
    from narrator.relay import tunnel

    _start_desk()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit())
    tunnel.keep_open(ssh_arguments, lambda line: output.note(output.printable(line)))


@remote.command()
def socket(
    folder: Annotated[bool, typer.Option("--folder", help="Print its folder, to mount in a container.")] = False,
    as_json: output.Json = False,
) -> None:
    """At the desk: start the daemon, and print the socket that is safe to forward."""
    from narrator.relay import desk

    _start_desk()
    path = os.path.dirname(desk.socket_path()) if folder else desk.socket_path()
    output.print_json({"path": path}) if as_json else print(path)


def _start_desk() -> None:
    from narrator.config import file

    if file.load().remote.socket:
        raise NarratorError("this machine has no voice, since remote.socket is set; run this at the desk")
    client.ensure_daemon()
