"""packs list, use, check and build."""

import contextlib
import hashlib
import os
import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from narrator import launch, paths
from narrator.cli import output, speaking
from narrator.errors import NarratorError

if TYPE_CHECKING:
    from narrator.config.settings import Settings
    from narrator.packs.manifest import Pack

app = typer.Typer()
packs = typer.Typer(help="Recorded clips for events.", no_args_is_help=True)
app.add_typer(packs, name="packs")
Voice = Annotated[str, typer.Option(help="The voice to build in. See `narrator voices`.")]
NO_PACK = ("none", "off")
_MODES = {
    "clip_then_speech": "Its clips play before the summary.",
    "clip": "Its clips replace the summary; --mode clip_then_speech brings it back.",
    "speech": "pack.mode is speech, so only an event with a mode of its own plays a clip.",
}


@packs.command("list")
def list_packs(as_json: output.Json = False) -> None:
    """Show the installed packs, and the one in use."""
    from narrator.config import file
    from narrator.packs import builder, library, manifest

    found = library.installed()
    active = _active(file.load())
    if active and not any(_same(path, active) for path in found.values()):
        found[str(active)] = active
    rows = []
    for name, path in found.items():
        try:
            pack = manifest.load(path)
            about = {"format": pack.format, "clips": len(pack.clips()), "note": _count(len(pack.warnings), "fault")}
        except NarratorError as error:
            about = {"format": "", "clips": 0, "note": str(error)}
        rows.append({"name": name, "path": str(path), "active": bool(active and _same(path, active)), **about})
    for name in builder.SHIPPED_LISTS.keys() - found.keys():
        note = f"`narrator packs use {name}` builds it"
        rows.append({"name": name, "path": "", "active": False, "format": "", "clips": 0, "note": note})
    if as_json:
        return output.print_json(rows)
    columns = ("name", "format", "clips", "note")
    cells = [["*" if row["active"] else "", *(str(row[column] or "") for column in columns)] for row in rows]
    return output.print_table([["", *map(str.upper, columns)], *cells])


@packs.command()
def use(
    pack: Annotated[str, typer.Argument(help="A pack's name, folder or manifest; or none.")],
    mode: Annotated[str, typer.Option(help="clip_then_speech, or clip to replace the summary.")] = "",
    voice: Voice = "",
    engine: speaking.Engine = "",
) -> None:
    """Choose a pack. ambient is built if need be."""
    from narrator.config import file, schema
    from narrator.packs import builder, library, manifest
    from narrator.packs.router import Router

    changes = {"mode": schema.parse("pack.mode", mode.replace("-", "_"))[1]} if mode else {}
    name, path = pack.strip().lower(), ""
    if name in builder.SHIPPED_LISTS:
        folder = library.own_folder() / name
        if voice or engine or not manifest.find(folder) or _faults(manifest.load(folder)):
            build(name, voice, engine)
        pack = str(folder)
    elif voice or engine:
        raise NarratorError("--voice and --engine apply only to a pack that is built; see `narrator packs build`")
    if name not in NO_PACK:
        chosen = manifest.load(library.locate(pack, Path.cwd()))
        if not chosen.clips():
            raise NarratorError(f"{chosen.root} has no clip to play; `narrator packs check` on it says why")
        path = str(chosen.manifest)
    file.update({"pack": {"path": path, **changes}})
    launch.wake()
    settings = file.load()
    for warning in Router(settings, random.Random()).warnings:
        output.note(output.printable(f"warning: {warning}"))
    print(f"Using {chosen.name}, from {chosen.root}. {_MODES[settings.pack.mode]}" if path else "No pack is in use.")


@packs.command()
def check(
    path: Annotated[str, typer.Argument(help="A pack's name, folder or manifest. By default, the one in use.")] = "",
    as_json: output.Json = False,
) -> None:
    """Decode every clip, and report faults. For the pack in use, the routes are checked too."""
    from narrator.config import file
    from narrator.packs import library, manifest
    from narrator.packs.chooser import Chooser

    settings = file.load()
    if not (path or settings.pack.path):
        raise NarratorError("no pack is in use; name one, as in `narrator packs check PATH`")
    place = library.locate(path, Path.cwd()) if path else library.locate(settings.pack.path, Path(paths.config_dir()))
    pack = manifest.load(place)
    if (active := _active(settings)) and _same(active, place):
        pack.warnings = Chooser(pack, settings.pack.routes, random.Random()).warnings
    faults = _faults(pack)
    if as_json:
        output.print_json({"name": pack.name, "format": pack.format, "clips": len(pack.clips()), "faults": faults})
    else:
        for fault in faults:
            print(output.printable(fault))
        verdict = _count(len(faults), "fault") or "no faults"
        print(f"{pack.name} ({pack.format}): {_count(len(pack.clips()), 'clip') or 'no clips'}, {verdict}.")
    raise typer.Exit(bool(faults))


@packs.command()
def build(
    phrases: Annotated[str, typer.Argument(help="A phrase list's file, or ambient.")] = "ambient",
    voice: Voice = "",
    engine: speaking.Engine = "",
    out: Annotated[Path | None, typer.Option(help="The pack's folder. By default, among the installed packs.")] = None,
) -> None:
    """Render a pack from a phrase list."""
    from msgspec.structs import replace
    from rich.console import Console
    from rich.progress import Progress

    from narrator.audio import clips, files
    from narrator.config import file
    from narrator.config.sound import EventName
    from narrator.daemon import spoken
    from narrator.daemon.renderer import Renderer, Take
    from narrator.packs import builder, library
    from narrator.speech import engines
    from narrator.text.lexicon import load_user_lexicon

    source = builder.SHIPPED_LISTS.get(phrases.lower()) or Path(os.path.expanduser(phrases))
    listed, lexicon = builder.read_list(source), load_user_lexicon()
    settings = file.load()
    settings = replace(settings, speech=engines.settings_for(settings.speech, engine))
    usual = spoken.voice_for(settings, name=voice)
    spoken.checked_voice(usual)
    speaking.fetch_model(settings)
    with contextlib.closing(Renderer()) as renderer, Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Rendering", total=sum(map(len, listed.values())))

        def render(text: str, agent: str) -> bytes:
            take = Take.of_text(text, spoken.voice_for(settings, agent, name=voice), settings, lexicon)
            try:
                return files.encode(clips.without_trailing_silence(renderer.whole(take)))
            except NarratorError as error:
                raise NarratorError(f"cannot render {text!r}: {error}") from None
            finally:
                bar.advance(task)

        pack = builder.build(listed, out or library.own_folder() / source.stem, usual, render)
    print(f"Built {_count(len(pack.clips()), 'clip')} in {pack.root}.")
    if loose := [key for key in pack.phrases if not any(key in keys for keys in pack.moments.values())]:
        output.note(f"Only a route can play {', '.join(loose)}; the events are {', '.join(get_args(EventName))}.")


def _faults(pack: "Pack") -> list[str]:
    from narrator.audio import clips

    faults = list(pack.warnings) or ([] if pack.clips() else ["the pack has no clips"])
    for clip in pack.clips():
        try:
            clips.decode(clip.path)
        except NarratorError as error:
            faults.append(str(error))
            continue
        if clip.sha256 not in ("", hashlib.sha256(clip.path.read_bytes()).hexdigest()):
            faults.append(f"{clip.path} does not match its sha256 in the manifest")
    return faults


def _active(settings: "Settings") -> Path | None:
    from narrator.packs import library

    if not settings.pack.path:
        return None
    try:
        return library.locate(settings.pack.path, Path(paths.config_dir()))
    except NarratorError:
        return Path(paths.config_dir(), settings.pack.path)


def _same(one: Path, other: Path) -> bool:
    from narrator.packs import manifest

    return (manifest.find(one) or one).resolve() == (manifest.find(other) or other).resolve()


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}" if number else ""
