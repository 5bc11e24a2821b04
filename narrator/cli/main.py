"""The `narrator` command."""

import importlib
import os
import sys
from typing import Annotated

import typer

from narrator.cli import output
from narrator.errors import NarratorError

# A command's module is imported only when it may be needed, which keeps the quick commands quick.
_MODULES = {
    "setup": ("setup",),
    "demo": ("demo",),
    "install": ("install", "uninstall", "service"),
    "switch": ("on", "off", "toggle", "snooze", "skip"),
    "speaking": ("say", "notify", "replay", "brief"),
    "summarize": ("summarize",),
    "status": ("status", "history"),
    "doctor": ("doctor",),
    "room": ("room",),
    "remote": ("remote",),
    "voices": ("voices", "engines"),
    "packs": ("packs",),
    "settings": ("config", "keys", "cache"),
    "daemon": ("daemon",),
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"narrator {version('agent-narrator')}")
        raise typer.Exit


def _options(
    verbose: output.Verbose = False,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Spoken briefings from your coding agents. Start with `narrator setup`."""


def build(command: str = "") -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name, commands in _MODULES.items() if command in commands] or _MODULES:
        app.add_typer(importlib.import_module(f"narrator.cli.{name}").app)
    return app


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads spin as they start
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else "")(prog_name="narrator")
    except NarratorError as error:
        sys.exit(f"narrator: {error}")
    except OSError as error:
        sys.exit(f"narrator: {error.filename}: {error.strerror}" if error.filename else f"narrator: {error}")
