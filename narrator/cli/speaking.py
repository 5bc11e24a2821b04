"""say, notify, replay and brief."""

import contextlib
import os
import select
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from narrator import client, launch, paths, switch, wire
from narrator.cli import output
from narrator.errors import NarratorError

if TYPE_CHECKING:
    from narrator.config.settings import Settings
    from narrator.events import Voice

app = typer.Typer()
NO_OUTPUT = "no audio output works"
Engine = Annotated[str, typer.Option("--engine", "--backend", help="See `narrator engines`.")]
Out = Annotated[Path | None, typer.Option(help="Write the audio to this .wav, .flac, .ogg or .mp3 file instead.")]


@app.command()
def say(
    text: Annotated[list[str], typer.Argument(help="What to say; - reads standard input.")],
    voice: Annotated[str, typer.Option(help="See `narrator voices`.")] = "",
    engine: Engine = "",
    instruct: Annotated[str, typer.Option(help="A manner of speaking, for engines that take one.")] = "",
    out: Out = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the words as the engine would get them.")] = False,
    verbose: output.Verbose = False,
) -> None:
    """Speak text as given."""
    from narrator.daemon import spoken
    from narrator.text.lexicon import load_user_lexicon

    words = _read_stdin() if text == ["-"] else " ".join(text)
    if dry_run:
        print(spoken.words_for(spoken.checked(words), _voice(voice, engine)[0], load_user_lexicon()))
    elif out:
        save(words, out, voice, engine, instruct)
    else:
        speak(words, voice, engine, instruct, recorded=True)


@app.command()
def notify(
    payload: Annotated[str, typer.Argument(help="An agent's JSON; else standard input, without --event.")] = "",
    source: Annotated[str, typer.Option(help="The agent or script that reports.")] = "script",
    event: Annotated[str | None, typer.Option(help="done, decision, error, prompt, session_end...")] = None,
    summary: Annotated[str | None, typer.Option(help="What happened. A long text is summarized.")] = None,
    engine: Engine = "",
    wait: Annotated[bool, typer.Option("--wait", help="Return only once it has been spoken.")] = False,
    verbose: output.Verbose = False,
) -> None:
    """Report an event from any script or agent."""
    import msgspec

    from narrator.agents.notify import from_arguments

    if not payload and event is None and summary is None:
        if sys.stdin.isatty():
            raise NarratorError("there is nothing to report; give --summary, --event or an agent's JSON")
        if not (payload := _read_stdin()).strip():
            return
    elif not payload and event is None and source.lower() == "claude" and _has_piped_input():
        payload = _read_stdin().strip()  # agent-chime's hook: --summary gives the words, and the payload the event
    if len(payload) + len(summary or "") > wire.MAX_PAYLOAD_BYTES:
        raise NarratorError(f"the payload is over {wire.MAX_PAYLOAD_BYTES >> 20} MB")
    try:
        table = msgspec.json.decode(payload.encode(errors="replace"), type=dict[str, Any]) if payload else None
    except (msgspec.DecodeError, RecursionError) as error:
        raise NarratorError(f"the payload is not a JSON object ({error}); for plain text use --summary") from None
    reported = from_arguments(source, event, summary, table, os.getcwd(), time.time())
    if not reported or not switch.is_on():
        return
    fields = {"id": os.urandom(8).hex(), "event": msgspec.to_builtins(reported), "engine": _engine(engine)}
    if not (wait or output.is_verbose()):
        launch.deliver(wire.encode("notify", **fields))
    elif result := client.request("notify", **fields, wait=True):
        report(result)


@app.command()
def replay(n: Annotated[int, typer.Argument(min=1, max=1_000_000, help="1 is the last.")] = 1) -> None:
    """Say the last summary again, or the Nth last."""
    from narrator.history import History

    briefing = History().replayable(n)
    if not briefing:
        raise NarratorError(f"there is no briefing {n} to replay; `narrator history` lists them")
    print(output.printable(briefing.summary), flush=True)
    client.request("replay", nth_last=n, time=time.time(), wait=False)


@app.command()
def brief(
    since: Annotated[str, typer.Option(help="Such as 30m. By default, since the last digest.")] = "",
    out: Out = None,
    as_json: output.Json = False,
) -> None:
    """One digest of all agents: who waits, what failed, what is finished."""
    if out:
        from narrator.audio import files

        files.format_of(out)
    digest = client.request("brief", time=time.time(), since_s=output.seconds_in(since) if since else None, speak=False)
    if as_json:
        output.print_json(digest)
    else:
        print(output.printable(digest["summary"]), flush=True)
    if out:
        save(digest["summary"], out)
    elif not as_json:
        speak(digest["summary"])


def speak(text: str, voice: str = "", engine: str = "", instruct: str = "", recorded: bool = False) -> None:
    """Through the daemon's queue, and wait. With no audio device, the sound goes to a file."""
    chosen, settings = _voice(voice, engine, instruct)
    _check(text, chosen, settings)
    result = client.request("say", text=text, voice=chosen, recorded=recorded)
    if NO_OUTPUT in result["reason"]:
        from narrator.text.redact import redact

        print(output.printable(redact(text)))
        leave_in_file(text, chosen, result["reason"])
    else:
        report(result)


def leave_in_file(text: str, voice: "Voice", reason: str) -> None:
    path = Path(paths.private_dir(paths.state_dir()), "unheard.wav")
    client.request("say", text=text, voice=voice, out=str(path))
    print(f"The audio is in {path}, because {reason[reason.index(NO_OUTPUT) :]}.")


def save(text: str, path: Path, voice: str = "", engine: str = "", instruct: str = "") -> None:
    """A running daemon's engine is warm. Without one, none is left behind."""
    from narrator.daemon import spoken

    chosen, settings = _voice(voice, engine, instruct)
    _check(text, chosen, settings)
    if not path.absolute().parent.is_dir():
        raise NarratorError(f"cannot write {path}: there is no such folder")
    if client.is_answering() and not settings.remote.socket:
        client.request("say", text=text, voice=chosen, out=str(path.absolute()))
        return
    from narrator.audio import files
    from narrator.daemon.renderer import Renderer, Take
    from narrator.text.lexicon import load_user_lexicon

    files.format_of(path)
    with contextlib.closing(Renderer()) as renderer:
        files.write(path, renderer.whole(Take.of_text(spoken.checked(text), chosen, settings, load_user_lexicon())))


def report(result: dict[str, str]) -> None:
    if output.is_verbose():
        output.note(f"route: {result['route'] or 'speech'}")
    if result["fate"] == "failed":
        raise NarratorError(result["reason"])
    if result["fate"] != "spoken" or (result["reason"] and output.is_verbose()):
        output.note(f"{result['fate']}: {result['reason']}")


def fetch_model(settings: "Settings") -> None:
    """Download the voice model if it is needed and absent, with a progress bar."""
    from narrator.speech.kokoro import files

    if settings.remote.socket or settings.speech.engine != "kokoro" or files.is_present(settings.speech):
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    if settings.speech.downloads:
        output.note(f"Fetching the voice model into {paths.models_dir()}. This happens once.")
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        files.fetch(
            settings.speech, lambda name, done, total: bar.update(task, description=name, completed=done, total=total)
        )


def prepare_voices(settings: "Settings", agents: list[str]) -> None:
    """Make these agents' voices quick now, which the daemon would do after each one's first briefing."""
    from narrator.daemon.spoken import voice_for

    if settings.remote.socket or settings.speech.engine != "kokoro":
        return
    from narrator.speech.kokoro import prepared

    for voice in prepared.due(settings.speech, [voice_for(settings, agent).name for agent in agents]):
        output.note(f"Preparing the voice {voice} to start quickly. This happens once.")
        if problem := prepared.prepare(settings.speech, voice):
            output.note(f"{voice} will speak, but start more slowly: {problem}.")


def _check(text: str, voice: "Voice", settings: "Settings") -> None:
    from msgspec.structs import replace

    from narrator.daemon import spoken
    from narrator.speech import engines

    spoken.checked(text)
    fetch_model(replace(settings, speech=engines.settings_for(settings.speech, voice.engine)))


def _voice(name: str, engine: str, instruct: str = "") -> tuple["Voice", "Settings"]:
    from msgspec.structs import replace

    from narrator.config import file
    from narrator.daemon import spoken
    from narrator.speech.engines import INSTRUCTABLE_ENGINES

    settings = file.load()
    voice = spoken.voice_for(settings, name=name, engine=_engine(engine))
    if instruct and voice.engine not in INSTRUCTABLE_ENGINES:
        output.note(f"{voice.engine} ignores --instruct, which is for {' and '.join(INSTRUCTABLE_ENGINES)}")
        instruct = ""
    return replace(voice, name=spoken.checked_voice(voice), instruct=instruct), settings


def _engine(spelling: str) -> str:
    if not spelling:
        return ""
    from narrator.speech import engines

    engines.require(name := engines.canonical_name(spelling))
    return name


def _has_piped_input() -> bool:
    return not sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], 0.1)[0])


def _read_stdin() -> str:
    return sys.stdin.buffer.read(wire.MAX_PAYLOAD_BYTES + 1).decode("utf-8-sig", "replace")
