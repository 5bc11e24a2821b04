"""doctor: checks each link from the hook to the speaker."""

import typer

from narrator.cli import output
from narrator.errors import NarratorError

app = typer.Typer()


@app.command()
def doctor(as_json: output.Json = False) -> None:
    """Check each link from hook to speaker, and name the fix for any that is broken."""
    from narrator.cli import links

    checks = []
    for check in links.check_all():
        checks.append(check)
        if not as_json:
            print(output.printable(f"{'ok  ' if check.ok else 'FAIL'}  {check.link:<12} {check.detail}"), flush=True)
            if check.fix:
                print(output.printable(f"{'':19}fix: {check.fix}"))
    broken = [check.link for check in checks if not check.ok]
    if as_json:
        output.print_json({"ok": not broken, "checks": checks})
    if broken:
        raise NarratorError(f"to mend: {', '.join(dict.fromkeys(broken))}")
