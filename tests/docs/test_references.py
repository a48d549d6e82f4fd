"""The reference pages list what the product really has."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from hatsumimi.categories import default_categories
from hatsumimi.cli import app

DOCS = Path(__file__).parents[2] / "docs"


def real_options(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from real_options(command, f"{name} ")
        else:
            flags = (flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts))
            yield prefix + name, {flag for flag in flags if flag.startswith("--")}


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def listed_options():
    """By heading, the options in its table's first column, and those in its row `Shared`."""
    for section in (DOCS / "commands.md").read_text("utf-8").split("\n## ")[1:]:
        rows = re.findall(r"^\| (.*?) \| (.*) \|$", section, re.MULTILINE)
        own = flags_in(" ".join(first for first, _ in rows))
        for name in section.partition("\n")[0].split(", "):
            yield name, (own, flags_in(dict(rows).get("Shared", "")))


REAL = dict(real_options(get_command(app)))
LISTED = dict(listed_options())


@pytest.mark.parametrize("command", REAL)
def test_a_command_lists_exactly_its_options(command):
    own, shared = LISTED[command]
    assert own | shared == REAL[command]


def test_nothing_is_listed_that_does_not_exist():
    assert LISTED.keys() - REAL.keys() == {"Shared options", "JSON Lines"}
    assert LISTED["Shared options"][0] == {flag for _, shared in LISTED.values() for flag in shared}


def test_every_category_is_listed():
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \| (.*?) \| (.*?) \|", (DOCS / "categories.md").read_text("utf-8"), re.M)
    assert rows == [(category.key, category.ja, category.group, category.covers) for category in default_categories()]
