"""The checks that `doctor` runs, in the order in which an event passes the links."""

import asyncio
import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator

from msgspec import Struct

from narrator import client, paths, switch
from narrator.cli import status
from narrator.config.settings import Settings, SummarySettings
from narrator.daemon.configuration import Configuration
from narrator.errors import NarratorError
from narrator.events import agent_name
from narrator.history import History, Recorder
from narrator.install import findings, programs
from narrator.policy import quiet, wording
from narrator.speech import engines
from narrator.summary import providers

_HOOK_WITHIN_S = 10
_OUTPUT_WITHIN_S = 60  # It waits its turn behind whatever is being said
_TRIAL = (
    "I moved the billing code into its own module and added tests for refunds and for invoices. "
    "I also updated the changelog and the developer guide, so that both describe the new layout. "
    "The old reports still open without any changes, and the whole test suite passes."
)


class Check(Struct, frozen=True):
    link: str
    ok: bool
    detail: str  # An error's own words include its fix
    fix: str = ""


def check_all() -> Iterator[Check]:
    configuration = Configuration()
    settings = configuration.settings
    faults = [*configuration.problems, *configuration.router.warnings]
    yield from [Check("settings", False, fault) for fault in faults] or [Check("settings", True, paths.config_file())]
    yield _checked("switch", _switch)
    yield from _agents()
    yield _checked("hook", _hook)
    yield _checked("summaries", lambda: _summaries(settings.summary))
    yield from _daemon(settings, already_named=faults)


def _checked(link: str, check: Callable[[], str]) -> Check:
    try:
        return Check(link, True, check())
    except (NarratorError, OSError) as error:
        return Check(link, False, str(error))


def _switch() -> str:
    if switch.off_until():
        raise NarratorError("narration is off; run `narrator on`")
    return "narration is on"


def _agents() -> Iterator[Check]:
    heard_from: dict[str, float] = {}
    with contextlib.suppress(NarratorError):  # The daemon's check names a damaged history
        heard_from = History().notes("last_event", float)
    found = findings.findings()
    is_in_use = any(each.installed for each in found)
    for each in found:
        moment = heard_from.get(each.agent)
        last = f"last event {wording.duration(time.time() - moment)} ago" if moment else "no event yet"
        # Leaving narrator out of one agent is a choice, and no fault.
        is_ok = each.ok or (is_in_use and each.detail == "not installed")
        yield Check(agent_name(each.agent), is_ok, f"{each.detail}; {last}", each.fix)
    if not found:
        yield Check("agents", True, "none was found on this machine; scripts can use `narrator notify`")


def _hook() -> str:
    """In a home of its own, so that the trial changes nothing."""
    hook = programs.script("narrator-hook")
    trial = [hook, "claude", '{"hook_event_name": "UserPromptSubmit", "prompt": "/tts-off"}']
    with tempfile.TemporaryDirectory() as home, contextlib.suppress(subprocess.TimeoutExpired):
        ran = subprocess.run(
            trial, env=os.environ | {"NARRATOR_HOME": home}, capture_output=True, timeout=_HOOK_WITHIN_S
        )
        if b"Narration off" in ran.stdout:
            return hook
    raise NarratorError(f"{hook} does not run; install narrator again with pipx, uv or pip")


def _summaries(settings: SummarySettings) -> str:
    provider = settings.model.partition("/")[0]
    if not settings.model:
        return "offline; `narrator setup` can choose a model"
    key = providers.find_key(provider, settings.api_base)
    if provider not in providers.HOSTED or (not key and providers.is_custom(provider, settings.api_base)):
        return asyncio.run(_try_model(settings))
    if not key:
        raise NarratorError(f"there is no key for {settings.model}; run `narrator keys set {provider}`")
    served = providers.served_models(provider, key, settings.api_base)
    cheap = ", ".join(providers.cheap_among(provider, served)) or "none that narrator knows"
    # An alias is listed only with its date.
    if not any(model == settings.model or model.startswith(f"{settings.model}-20") for model in served):
        raise NarratorError(f"the key works, but {settings.model} is not served; set summary.model to one of: {cheap}")
    return f"the key works, and {settings.model} is served; cheap models: {cheap}"


async def _try_model(settings: SummarySettings) -> str:
    from narrator.summary.offline.summarize import summarize
    from narrator.summary.summarizer import Summarizer

    summarizer = Summarizer(settings, on_usage=Recorder().count_usage)
    await summarizer.warm()
    began = time.monotonic()
    if reason := (await summarizer.summarize(_TRIAL, summarize(_TRIAL))).reason:
        raise NarratorError(f"a trial of {settings.model} failed, so summaries are made offline: {reason}")
    return f"{settings.model} answered in {time.monotonic() - began:.1f} s"


def _daemon(settings: Settings, already_named: list[str]) -> Iterator[Check]:
    """One that is started here is stopped again, unless it has something to say."""
    was_running = client.is_answering()
    yield (started := _checked("daemon", _start_daemon))
    if not started.ok:
        return
    if not settings.remote.socket:
        yield _checked("speech", lambda: _speech(settings))
        yield _checked("speaker", lambda: _speaker(settings))
    report = status.gather()
    yield from (Check("daemon", False, problem) for problem in report["problems"] if problem not in already_named)
    if report["microphone"]:
        fix = "if it is a dictation tool, add it to quiet.microphone_ignore"
        yield Check("quiet", True, f"speech is held while {report['microphone']} uses the microphone", fix)
    if quiet.in_quiet_hours(settings.quiet.hours, time.time()):
        yield Check("quiet", True, f"speech is held during quiet.hours, {settings.quiet.hours}")
    if report["last"]:
        yield Check("last", True, status.describe(report["last"]))
    if not was_running and not (report["daemon"] or {}).get("queued"):
        client.stop_daemon()


def _start_daemon() -> str:
    client.ensure_daemon()
    return f"process {client.daemon_pid()}; its log is {paths.log_file()}"


def _speech(settings: Settings) -> str:
    if settings.speech.downloads and engines.needs_download(settings.speech):
        raise NarratorError("the voice model has not been downloaded; run `narrator daemon start`")
    client.request("warm")
    return f"the {settings.speech.engine} engine is warm"


def _speaker(settings: Settings) -> str:
    if fault := client.ask("try_output", _OUTPUT_WITHIN_S):
        raise NarratorError(fault)
    if not settings.volume:
        raise NarratorError("volume is 0; run `narrator config unset volume`")
    return "an output takes sound; `narrator say hello` tells whether you hear it"
