"""The `hatsumimi` command. Each subcommand has its own module, which imports heavy things only when it runs."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from hatsumimi.cli import (
    classify,
    collect,
    discover,
    eval,
    export,
    grep,
    kb,
    match,
    report,
    rules,
    serve,
    tag,
    train,
    watch,
)
from hatsumimi.cli.options import RayCommand
from hatsumimi.cli.output import OutputClosedError, note
from hatsumimi.errors import HatsumimiError

_terminated: list[bool] = []

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command(cls=RayCommand)(discover.discover)
app.command(cls=RayCommand)(collect.collect)
app.command(cls=RayCommand)(tag.tag)
app.command()(classify.classify)
app.command()(grep.grep)
app.command()(watch.watch)
app.command()(report.report)
app.command()(match.match)
app.command()(export.export)
app.command()(serve.serve)
app.command(cls=RayCommand)(train.train)
app.command()(rules.rules)
app.command("eval")(eval.evaluate)
app.add_typer(kb.app, name="kb")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"hatsumimi {version('hatsumimi')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find new names in Japanese text, say what each means in its sentence, and export dictionaries."""


def _collect_garbage_seldom() -> None:
    """Searching Numba's many objects for cycles, as it is imported and again at exit, is a fifth of a short run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _stop_as_for_ctrl_c(*_: object) -> None:
    """So that SIGTERM, too, stores what was read and closes the knowledge base."""
    _terminated.append(True)
    raise KeyboardInterrupt


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and end with SystemExit. A fault that the user can mend is one line on standard error."""
    if arguments is None:
        _collect_garbage_seldom()
        signal.signal(signal.SIGTERM, _stop_as_for_ctrl_c)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="hatsumimi")
    except SystemExit:
        if _terminated:
            sys.exit(128 + signal.SIGTERM)
        raise
    except OutputClosedError:
        # Or the interpreter would complain as it flushes on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except HatsumimiError as error:
        note(f"hatsumimi: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"hatsumimi: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        sys.exit(1)
    except MemoryError:
        note("hatsumimi: out of memory; split the input or use fewer --jobs")
        sys.exit(1)
