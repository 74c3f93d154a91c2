import re
from pathlib import Path

import msgspec
import typer.main

from canonry.commands.main import app
from canonry_domain.limits import Limits, setting_of
from canonry_engine.settings import Settings

PAGE = (Path(__file__).parents[2] / "docs/operating.md").read_text()


def test_the_page_lists_every_setting_and_limit_with_its_default_and_no_others():
    listed = dict(re.findall(r"^\| `(CANONRY_\w+)` \| (.*?) \|", PAGE, re.MULTILINE))
    defaults = {setting_of(field.name): field.default for field in msgspec.structs.fields(Limits)}
    for field in msgspec.structs.fields(Settings):
        if field.name != "limits":
            defaults[f"CANONRY_{field.name.upper()}"] = field.default
    assert listed.keys() == {*defaults, "CANONRY_URL", "CANONRY_TOKEN"}
    for name, default in defaults.items():
        if default not in (None, msgspec.NODEFAULT):
            assert f"`{int(default) if isinstance(default, bool) else default}`" in listed[name]


def test_the_page_lists_every_command_with_its_options():
    for name, command in typer.main.get_command(app).commands.items():
        (row,) = re.findall(rf"^\| `canonry {name}\b.*", PAGE, re.MULTILINE)
        options = {name for each in command.params for name in each.opts if name.startswith("-")}
        assert set(re.findall(r"--[\w-]+", row.split(" | ")[0])) == options - {"--home"}


def test_the_help_cuts_no_summary_short():
    command = typer.main.get_command(app)
    listed = command.get_help(command.context_class(command, terminal_width=78))
    assert re.findall(r"(?m)^ +(\w+) .*\.\.\.$", listed) == []


def test_the_tests_that_the_page_names_exist():
    root = Path(__file__).parents[1]
    sources = "".join(path.read_text() for path in root.rglob("test_*.py"))
    named = re.findall(r"`(test_\w+)`", PAGE)
    assert named
    assert [name for name in named if f"def {name}(" not in sources] == []
