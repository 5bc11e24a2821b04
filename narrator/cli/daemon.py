"""daemon start, stop and run."""

import typer

from narrator import client, launch
from narrator.errors import NarratorError

app = typer.Typer()
daemon = typer.Typer(help="Start or stop the background process that speaks.", no_args_is_help=True)
app.add_typer(daemon, name="daemon")


@daemon.command()
def start() -> None:
    """Start it, and return once speech is warm."""
    from narrator.cli.speaking import fetch_model, prepare_voices
    from narrator.config import file

    fetch_model(settings := file.load())
    prepare_voices(settings, ["claude", ""])
    client.request("warm")
    print(f"The daemon is ready (process {client.daemon_pid()}).")


@daemon.command()
def stop() -> None:
    """Stop it. The next event starts it again, unless narration is off."""
    print("The daemon has stopped." if client.stop_daemon() else "No daemon is running.")


@daemon.command()
def run() -> None:
    """Run it in the foreground, in place of any that is running."""
    from narrator.daemon import start

    for _ in range(5):  # A hook may start another in between
        if (lock := launch.take_lock()) is not None:
            start.run(lock, in_terminal=True)
        client.stop_daemon()
    raise NarratorError("another daemon keeps starting; stop whatever service runs it")
