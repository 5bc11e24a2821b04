"""`install`, `uninstall` and `service`."""

import difflib
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from narrator.cli import output
from narrator.errors import NarratorError
from narrator.install import clients, planner, service
from narrator.install.changes import BACKUP_SUFFIX, OWNED_MARK, Change, Plan

app = typer.Typer()
service_app = typer.Typer(no_args_is_help=True, help="Keep the daemon running from login on.")
app.add_typer(service_app, name="service")

Agents = Annotated[
    list[str] | None,
    typer.Argument(metavar="[AGENT]...", help=f"Any of {', '.join(clients.CLIENTS)}. By default, all that are found."),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]


@app.command()
def install(agents: Agents = None, yes: Yes = False, dry_run: DryRun = False) -> None:
    """Add narrator's hooks and slash commands to your agents."""
    install_into(agents or clients.found(), yes, dry_run)


@app.command()
def uninstall(agents: Agents = None, yes: Yes = False, dry_run: DryRun = False) -> None:
    """Remove narrator's hooks and slash commands, and nothing else."""
    asks = not yes and sys.stdin.isatty()
    _carry_out(agents or list(clients.CLIENTS), planner.uninstall, "nothing to remove", asks, dry_run)


def install_into(agents: Sequence[str], yes: bool = False, dry_run: bool = False) -> None:
    """Show the changes, ask unless `yes`, make them, and print each agent's next step."""
    if not agents:
        raise NarratorError(f"found no agent on this machine; name one of {', '.join(clients.CLIENTS)}")
    _carry_out(agents, planner.install, "already installed", not yes, dry_run)


@service_app.command("install")
def install_service(dry_run: DryRun = False) -> None:
    """Write and start a systemd user unit, or on macOS a launchd agent."""
    plan = service.plan(wanted=True)
    _show(plan.changes, dry_run)
    if dry_run:
        print(*(change.after for change in plan.changes), sep="", end="")
        return
    plan.apply()
    service.start()
    print(*plan.notes, "The daemon now starts at login.", sep="\n")


@service_app.command("uninstall")
def uninstall_service() -> None:
    """Stop and remove the service. Hooks still start the daemon when it is needed."""
    if not (plan := service.plan(wanted=False)).changes:
        print(f"narrator has no service at {service.path()}.")
        return
    service.stop()
    plan.apply()
    print(f"Removed {service.path()}.")


def _carry_out(
    agents: Sequence[str], make_plan: Callable[[clients.Client], Plan], if_unchanged: str, asks: bool, dry_run: bool
) -> None:
    """One agent's broken file does not hold up the others."""
    plans: dict[str, Plan] = {}
    faults: list[str] = []
    for client in [_client(name) for name in agents]:
        try:
            plans[client.title] = plan = make_plan(client)
        except NarratorError as error:
            faults.append(f"{client.title} is unchanged: {error}")
            continue
        print(f"{client.title}:" if plan.changes else f"{client.title}: {if_unchanged}.")
        _show(plan.changes, dry_run)
    if dry_run or (asks and any(plan.changes for plan in plans.values()) and not _confirmed()):
        print("Nothing was changed.")
    else:
        faults += _apply(plans)
    if faults:
        raise NarratorError("\n".join(faults))


def _apply(plans: dict[str, Plan]) -> list[str]:
    faults = []
    for title, plan in plans.items():
        try:
            plan.apply()
        except NarratorError as error:
            faults.append(f"{title}: {error}")
            continue
        if plan.changes or plan.notes:
            print(f"{title} is done.", *plan.notes, sep="\n  ")
    return faults


def _client(name: str) -> clients.Client:
    if name.lower() not in clients.CLIENTS:
        raise NarratorError(f"unknown agent `{name}`; name one of {', '.join(clients.CLIENTS)}")
    return clients.CLIENTS[name.lower()]()


def _confirmed() -> bool:
    if not sys.stdin.isatty():
        raise NarratorError("nothing was changed, as there is no terminal to ask in; add --yes")
    return typer.confirm("Make these changes?", default=True)


def _show(changes: Sequence[Change], with_lines: bool) -> None:
    for change in changes:
        print(f"  {change.verb} {output.printable(str(change.path))}")
        is_settings = OWNED_MARK not in (change.after or change.before or "")
        if with_lines and is_settings and not change.path.name.endswith(BACKUP_SUFFIX):
            _show_lines(change)


def _show_lines(change: Change) -> None:
    from narrator.text.redact import redact

    lines = difflib.unified_diff((change.before or "").splitlines(), (change.after or "").splitlines(), n=0)
    for line in list(lines)[2:]:
        if not line.startswith("@@"):  # Settings hold keys, and an agent may be the one that reads this
            print(f"    {output.printable(redact(line))}")
