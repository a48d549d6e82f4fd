"""What `discover`, `train` and `eval` share: the options of the 2015 paper's method, and their reading."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hatsumimi.errors import HatsumimiError

if TYPE_CHECKING:
    from hatsumimi.papers.maki2015.examples import Stream, Titles
    from hatsumimi.sources import ReadOptions
    from hatsumimi.training.corpus import Corpus

KnownOption = Annotated[
    list[Path] | None,
    Option("--known", metavar="FILE", help="Known names: one a line, or a Wikipedia title list. Repeats."),
]
StreamOption = Annotated[
    list[Path] | None, Option("--stream", metavar="FILE", help="Posts from after --known, for the detector. Repeats.")
]
AddedOption = Annotated[
    list[Path] | None,
    Option("--added", metavar="FILE", help="Titles added after the stream, or a whole newer list. Repeats."),
]
NgramOption = Annotated[
    int, Option("--ngram", min=1, max=16, metavar="N", help="The 2015 method: the most morphemes in a candidate.")
]
MinCountOption = Annotated[
    int, Option("--min-count", min=1, metavar="N", help="The 2015 method: the posts that make a string a candidate.")
]


def open_stream(
    streams: list[Path] | None, known: list[Path] | None, added: list[Path] | None, how: "ReadOptions"
) -> "tuple[Stream, Titles] | None":
    if not (streams or known or added):
        return None
    if not (streams and known and added):
        raise HatsumimiError(
            "the detector needs all three of --stream POSTS, --known OLD_TITLES and --added NEW_TITLES"
        )
    from hatsumimi.papers.maki2015.examples import Titles
    from hatsumimi.sources import read_names, read_posts

    for path in streams:
        if not (path.is_file() or path.is_dir()):
            raise HatsumimiError(f"{path}: not a file; the stream is read several times, so save it first")
    titles = Titles("\n".join(map(read_names, known)), "\n".join(map(read_names, added)))
    return lambda: read_posts([*map(str, streams)], how), titles


def with_redirects(titles: "Titles", corpus: "Corpus") -> "Titles":
    return titles._replace(redirects=corpus.catalogue.redirects())
