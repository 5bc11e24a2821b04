"""on, off, toggle, snooze and skip."""

import time
from typing import Annotated

import typer

from narrator import launch, switch
from narrator.cli import output

app = typer.Typer()


def _turn(on: bool) -> None:
    switch.turn(on)
    launch.wake()
    print(f"Narration {'on' if on else 'off'}.")


@app.command()
def on() -> None:
    """Turn narration on."""
    _turn(True)


@app.command()
def off() -> None:
    """Turn narration off, and cut any speech."""
    _turn(False)


@app.command()
def toggle() -> None:
    """Turn narration on if it is off, and off if it is on."""
    _turn(not switch.is_on())


@app.command()
def snooze(duration: Annotated[str, typer.Argument(help="Such as 90s, 30m or 1h30m.")] = "30m") -> None:
    """Turn narration off for a while."""
    seconds = output.seconds_in(duration)
    switch.snooze(seconds)
    launch.wake()
    print(f"Narration off until {time.strftime('%a %H:%M', time.localtime(time.time() + seconds))}.")


@app.command()
def skip() -> None:
    """Cut the current briefing, and go on with the next."""
    from narrator import client

    try:
        skipped = client.ask("skip")
    except OSError:
        skipped = False
    print("Skipped." if skipped else "Nothing is being said.")
