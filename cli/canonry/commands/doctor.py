"""`canonry doctor`: what is wrong, and what to do about it. It changes nothing."""

import textwrap

import typer

from canonry.commands.environment import home_folder
from canonry.commands.options import DEFAULT_PORT, Home, Json, Port
from canonry.commands.output import hide_passwords, show_result

DETAIL_COLUMN = 24


def doctor(home: Home = None, port: Port = DEFAULT_PORT, as_json: Json = False) -> None:
    """Check the installation, running or not."""
    from canonry.commands.findings import examine

    findings = [
        finding._replace(detail=hide_passwords(finding.detail))
        for finding in examine(home_folder(home), port)
    ]
    healthy = all(finding.status != "fail" for finding in findings)
    lines = [
        f"{status:<5} {name} ".ljust(DETAIL_COLUMN)
        + textwrap.indent(detail, " " * DETAIL_COLUMN).lstrip()
        for name, status, detail in findings
    ]
    data = {"ok": healthy, "checks": [finding._asdict() for finding in findings]}
    show_result("\n".join(lines), data, as_json=as_json)
    raise typer.Exit(0 if healthy else 1)
