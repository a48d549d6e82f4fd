"""Arguments and options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from hatsumimi.cli.output import Format

FilesArgument = Annotated[
    list[str] | None,
    Argument(metavar="FILE", help="Text, JSON, CSV or .xlsx files, or folders. None or - is standard input."),
]
FormatOption = Annotated[Format, Option("--format", help="A table for people, JSON Lines for programs, CSV for Excel.")]
ModelOption = Annotated[
    Path | None, Option("--model", metavar="DIR", help="A model made by `train`, in place of the bundled one.")
]
DbOption = Annotated[Path | None, Option("--db", metavar="FILE", help="The knowledge base.")]
JobsOption = Annotated[int, Option("--jobs", "-j", min=0, metavar="N", help="Processes to use; 0 is one a core.")]
RayOption = Annotated[
    str | None,
    Option("--ray", metavar="[ADDRESS]", help="Run on the Ray cluster at HOST:PORT or `auto`; alone, on a local one."),
]
EncodingOption = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The input's encoding, such as cp932. Detected by default.")
]
TextColumnOption = Annotated[
    str | None, Option("--text-column", metavar="NAME", help="The column or field that holds the text.")
]
TimeColumnOption = Annotated[
    str | None, Option("--time-column", metavar="NAME", help="The column or field that holds the time.")
]
FollowOption = Annotated[bool, Option("--follow", help="Keep reading as files grow and feeds change, until Ctrl-C.")]
FeedsOption = Annotated[
    list[Path] | None, Option("--feeds", metavar="FILE", help="Feed URLs, one a line or as OPML. Repeats.")
]

_RAY_ADDRESS = re.compile(r"local|auto|\w+://.*|[^-/\\][^/\\]*:\d+")


class RayCommand(TyperCommand):
    """A command whose `--ray` may stand without an address, which Typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--ray=local" if word == "--ray" and not _RAY_ADDRESS.fullmatch(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def split_keys(keys: str | None) -> list[str] | None:
    """The category keys of an option written as `KEY,KEY`."""
    return None if keys is None else keys.replace(",", " ").replace("、", " ").split() or [""]
