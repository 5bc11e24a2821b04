"""voices and engines."""

from pathlib import Path
from typing import Annotated

import typer

from narrator.cli import output, speaking
from narrator.errors import NarratorError
from narrator.speech.kokoro import voices as kokoro

app = typer.Typer()
SHORTLIST = ("bf_emma", "af_bella", "af_sarah", "am_michael", "bm_george")
SENTENCES = {
    "English": "I fixed the login bug and all the tests pass. Shall I open a pull request?",
    "Spanish": "He corregido el error y todas las pruebas pasan. ¿Continúo?",
    "French": "J'ai corrigé l'erreur et tous les tests passent. Je continue ?",
    "Hindi": "मैंने गलती ठीक कर दी है और सभी परीक्षण सफल रहे।",
    "Italian": "Ho corretto l'errore e tutti i test passano. Continuo?",
    "Japanese": "エラーをなおしました。テストはすべてとおりました。",
    "Portuguese": "Corrigi o erro e todos os testes passam. Posso continuar?",
    "Chinese": "错误已经修复，所有测试都通过了。",
}
_ACCENTS = {"en-us": "American English", "en-gb": "British English", "pt-br": "Brazilian Portuguese"}


@app.command()
def voices(
    names: Annotated[list[str] | None, typer.Argument(metavar="[VOICE]...", help="Voices to audition.")] = None,
    audition: Annotated[bool, typer.Option("--audition", "-a", help="Hear five, or all of --language.")] = False,
    language: Annotated[str, typer.Option(help="Only this language, such as French or en-gb.")] = "",
    text: Annotated[str, typer.Option(help="The sentence to audition with.")] = "",
    out: Annotated[Path | None, typer.Option(help="Write the auditions into this folder instead.")] = None,
    as_json: output.Json = False,
) -> None:
    """List Kokoro's voices by language, or audition them."""
    chosen = [kokoro.check(name.strip().lower()) for name in names or ()] or _speakers_of(language)
    if as_json:
        output.print_json([_describe(name) for name in chosen])
    elif names or audition or text or out:
        _audition(chosen if names or language else list(SHORTLIST), text, out)
    else:
        _list(chosen)


@app.command()
def engines(as_json: output.Json = False) -> None:
    """Show which engines are installed and downloaded, and which suits this machine."""
    from narrator import paths
    from narrator.config import file
    from narrator.speech import engines as registry
    from narrator.speech import hardware

    speech, machine = file.load().speech, hardware.detect()
    recommended, reason = hardware.recommend(machine)
    rows = []
    for name, engine in registry.ENGINES.items():
        has_weights = name == "kokoro" or engine.library
        rows.append(
            {
                "name": name,
                "about": engine.about,
                "active": name == speech.engine,
                "installed": not registry.how_to_install(name),
                "downloaded": not registry.needs_download(registry.settings_for(speech, name)) if has_weights else None,
                "install": registry.how_to_install(name),
                "not_run": engine.not_run,
            }
        )
    if as_json:
        advice = {"recommended": recommended, "reason": reason, "hardware": machine, "models": paths.models_dir()}
        return output.print_json({"engines": rows, **advice})
    words: dict[object, str] = {True: "yes", False: "no", None: "-"}
    cells = [
        [
            "*" if row["active"] else "",
            str(row["name"]),
            words[row["installed"]],
            words[row["downloaded"]],
            str(row["about"]),
        ]
        for row in rows
    ]
    output.print_table([["", "ENGINE", "INSTALLED", "DOWNLOADED", ""], *cells])
    for title, key in (("To install", "install"), ("What the project has not tested", "not_run")):
        if lines := [[" ", str(row["name"]), str(row[key])] for row in rows if row[key]]:
            print(f"\n{title}:")
            output.print_table(lines)
    print(f"\nThis machine: {machine.os} {machine.architecture}, {machine.cores} cores, {machine.memory_gb:g} GB.")
    print(f"Models are in {paths.models_dir()}.")
    return print(f"Recommended: {recommended}, as {reason}.")


def _describe(voice: str) -> dict[str, str]:
    code, name = kokoro.language_of(voice)
    gender = "female" if voice[1] == "f" else "male"
    return {"name": voice, "language": _ACCENTS.get(code, name), "code": code, "gender": gender}


def _speakers_of(language: str) -> list[str]:
    wanted = language.strip().lower().replace("_", "-")
    found = []
    for voice in map(_describe, sorted(kokoro.VOICES)):
        spellings = (voice["code"], voice["code"].partition("-")[0], voice["language"], *voice["language"].split())
        if not wanted or wanted in map(str.lower, spellings):
            found.append(voice["name"])
    if not found:
        raise NarratorError(f"Kokoro has no voice for {language!r}; it speaks {', '.join(SENTENCES)}")
    return found


def _list(chosen: list[str]) -> None:
    import textwrap
    from itertools import groupby

    for language, group in groupby(chosen, lambda voice: _describe(voice)["language"]):
        print(language)
        print(textwrap.fill("  ".join(group), 100, initial_indent="  ", subsequent_indent="  "))
    print("\nHear some with `narrator voices --audition [VOICE...]`; choose with `narrator config set voice VOICE`.")


def _audition(chosen: list[str], text: str, folder: Path | None) -> None:
    from narrator.config import file
    from narrator.speech.engines import KOKORO_ENGINES

    engine = "" if file.load().speech.engine in KOKORO_ENGINES else "kokoro"
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    for voice in chosen:
        print(voice, flush=True)
        sentence = text or SENTENCES[kokoro.language_of(voice).name]
        if folder:
            speaking.save(sentence, folder / f"{voice}.wav", voice, engine)
        else:
            speaking.speak(sentence, voice, engine)
