"""setup: a guided first run."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from narrator.cli import output
from narrator.errors import NarratorError

app = typer.Typer()
_MODELS_SHOWN = 6
_EACH_ITS_OWN = "each agent its own"


@app.command()
def setup(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing: keep the settings, and install.")] = False,
) -> None:
    """Guided first run: fetch the model, choose a voice and a summary model, install into your agents."""
    from narrator.cli import install, speaking
    from narrator.config import file
    from narrator.install import clients

    if not yes and not sys.stdin.isatty():
        raise NarratorError("setup asks questions, and there is no terminal; add --yes to take the defaults")
    settings = file.load()
    speaks_here = not settings.remote.socket
    speaking.fetch_model(settings)
    if not yes:
        if speaks_here:
            _choose_voice()
        _choose_summaries()
    print("\nAgents")
    if agents := clients.found():
        install.install_into(agents, yes)
    else:
        print("None was found. Once you have one, run `narrator install`.")
    if speaks_here:
        print()
        speaking.prepare_voices(file.load(), agents)
        speaking.speak("Narrator is ready.")
    print("Setup is done. `narrator demo` plays a sample, and `narrator doctor` checks every link.")


def _choose_voice() -> None:
    from narrator.cli import voices
    from narrator.config import file
    from narrator.daemon import spoken
    from narrator.speech import engines

    settings = file.load()
    if settings.speech.engine not in engines.KOKORO_ENGINES:
        return
    print("\nVoice")
    print(f"Suggested: {', '.join(voices.SHORTLIST)}. `narrator voices` lists them all.")
    if typer.confirm("Hear the suggested voices?", default=False):
        voices.voices(audition=True)

    def ask() -> None:
        answer = typer.prompt("One voice for all agents", default=settings.voice or _EACH_ITS_OWN)
        if answer != _EACH_ITS_OWN:
            file.set_value("voice", answer, spoken.check_voices)

    _until_it_works(ask)


def _choose_summaries() -> None:
    from functools import partial

    from narrator.config import file
    from narrator.summary import providers

    current = file.load().summary
    options: dict[str, Callable[[], dict[str, str]]] = {f"Keep {current.model}": dict} if current.model else {}
    options["Offline: free, instant, and nothing leaves this machine"] = lambda: {"model": "", "api_base": ""}
    for name, provider in providers.HOSTED.items():
        # An address set for one provider must not receive another's key.
        address = current.api_base if current.model.partition("/")[0] in (name, "") else ""
        found = " (a key was found)" if providers.find_key(name, address) else ""
        options[provider.title + found] = partial(_hosted_model, name, address)
    ollama = _ollama_address()
    if served := providers.ollama_models(ollama):
        options[f"Ollama at {ollama}"] = lambda: {"model": _pick("Model", served), "api_base": ollama}
    options["Another OpenAI-compatible server"] = _compatible_model

    def ask() -> None:
        if chosen := options[_pick("Summaries by", list(options))]():
            file.update({"summary": chosen})

    print("\nSummaries")
    print("A model is sent each final message, less its secrets. When it is slow or wrong, the offline summary speaks.")
    _until_it_works(ask)


def _hosted_model(provider: str, address: str) -> dict[str, str]:
    from narrator.config import keys
    from narrator.summary import providers

    title, key = providers.HOSTED[provider].title, providers.find_key(provider, address)
    if not key or not typer.confirm(f"Use the {title} key that was found?", default=True):
        key = keys.cleaned(typer.prompt(f"{title} key", hide_input=True))
    cheap = providers.cheap_models(provider, key, address)
    print("The key works.")
    model = _pick("Model", cheap[:_MODELS_SHOWN]) if cheap else _named_model(provider)
    keys.save(provider, key)  # The daemon is started by an agent, whose environment may not hold the key
    return {"model": model, "api_base": address}


def _compatible_model() -> dict[str, str]:
    from narrator.config import keys, schema

    _, address = schema.parse("summary.api_base", typer.prompt("Its address, such as http://localhost:8080/v1"))
    model = _named_model("openai")
    if keys.get("openai") and not typer.confirm("Send it the stored openai key?", default=False):
        raise NarratorError("a stored openai key goes to this server; `narrator keys remove openai` forgets it")
    if not keys.get("openai") and (key := typer.prompt("Its key, if any", "", hide_input=True, show_default=False)):
        keys.save("openai", key)
    return {"model": model, "api_base": str(address)}


def _named_model(provider: str) -> str:
    name = typer.prompt("The model's name").strip()
    return f"{provider}/{name.removeprefix(f'{provider}/')}"


def _ollama_address() -> str:
    from narrator.summary import providers

    host = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/").replace("0.0.0.0", "localhost")
    if not host:
        return providers.OLLAMA_ADDRESS
    return host if "://" in host else f"http://{host}" if ":" in host else f"http://{host}:11434"


def _pick(question: str, options: Sequence[str]) -> str:
    for number, option in enumerate(options, 1):
        print(f"  {number}. {output.printable(option)}")
    while not 1 <= (number := typer.prompt(question, default=1, type=int)) <= len(options):
        print(f"Type a number from 1 to {len(options)}.")
    return options[number - 1]


def _until_it_works(ask: Callable[[], None]) -> None:
    while True:
        try:
            return ask()
        except NarratorError as error:
            print(f"That did not work: {error}")
