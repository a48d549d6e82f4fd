"""Arguments and options that several commands share."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, CallbackParam, Context, Option
from typer.core import TyperCommand

from hatsumimi.cli.output import Format, results_to

_OUT = "hatsumimi.out"
_FORMATS = {".csv": Format.CSV, ".jsonl": Format.JSONL, ".ndjson": Format.JSONL, ".json": Format.JSONL}


def _send_results(context: Context, option: CallbackParam, path: Path | None) -> Path | None:
    return send_results(context, option, path, (".xlsx",), "a .csv file, which Excel opens, or .jsonl")


def send_results(
    context: Context, option: CallbackParam, path: Path | None, refused: tuple[str, ...], instead: str
) -> Path | None:
    def inputs() -> Iterator[Path]:
        for name, given in context.params.items():
            if name not in (option.name, "text", "name"):
                values = given if isinstance(given, list | tuple) else [given]
                yield from (Path(value) for value in values if type(value) is str or isinstance(value, Path))

    if path and str(path) != "-":
        if path.is_dir() or not path.parent.is_dir():
            raise BadParameter(f"cannot write {path}; name a file in a folder that exists")
        if path.suffix.lower() in (*refused, ".xls", ".pdf", ".gz", ".bz2", ".xz", ".zst", ".zip"):
            raise BadParameter(f"cannot write {path.suffix} files; name {instead}")
        context.meta[_OUT] = path
        context.with_resource(results_to(path, inputs))
    return path


def _format_of_file(context: Context, option: CallbackParam, format: Format) -> Format:
    source = context.get_parameter_source(option.name or "")
    if _OUT in context.meta and source and source.name == "DEFAULT":
        format = _FORMATS.get(context.meta[_OUT].suffix.lower(), format)
    return format


FilesArgument = Annotated[
    list[str] | None,
    Argument(metavar="FILE", help="Text, JSON, CSV or .xlsx files, or folders. None or - is standard input."),
]
FormatOption = Annotated[
    Format,
    Option("--format", callback=_format_of_file, help="A table for people, JSON Lines for programs, CSV for Excel."),
]
OutOption = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        callback=_send_results,
        is_eager=True,
        help="Write the results to this file. A name that ends in .csv or .jsonl sets the format.",
    ),
]
"""Declaring it is enough: `output.write` then goes to the file."""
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
MinScoreOption = Annotated[float, Option("--min-score", min=0, max=1, metavar="P", help="Only names from this score.")]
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
