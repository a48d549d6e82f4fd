"""From command-line arguments to sources."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources.base import Positions, ReadOptions, Source
from hatsumimi.sources.binary import STDIN
from hatsumimi.sources.bookmarks import Bookmarks
from hatsumimi.sources.files import FileSource
from hatsumimi.sources.merging import in_order

_BLUESKY = "bluesky"
_BLUESKY_URL = "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
_DEFAULTS = ReadOptions()
_NOT_POSTS = re.compile(r"\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$")
"""What systems and office programs leave in folders."""


def open_sources(
    arguments: Sequence[str | Path] | None, options: ReadOptions = _DEFAULTS, positions: Positions | None = None
) -> list[Source]:
    """Sources for files, folders, `-`, feed URLs, Jetstream URLs and `bluesky`; with none, standard input.

    A missing file is reported now, before any work. Files keep positions only if `positions` is given.
    """
    names = [str(argument) for argument in arguments or ([] if options.feeds else [STDIN])]
    names = [_BLUESKY_URL if name == _BLUESKY and not Path(name).exists() else name for name in names]
    feeds = [name for name in names if name.lower().startswith(("http://", "https://"))]
    sockets = [name for name in names if name.lower().startswith(("ws://", "wss://"))]
    paths = [path for name in names if name not in feeds + sockets for path in _files_in(name)]
    paths = list({path if path == STDIN else Path(path).resolve(): path for path in paths}.values())
    saved = None if positions is None else Bookmarks(positions)
    sources: list[Source] = [
        FileSource(path, options, saved, id_prefix=f"{path}:" if len(paths) > 1 else "") for path in paths
    ]
    if feeds or options.feeds:
        from hatsumimi.sources.feeds import FeedsSource, read_feed_list

        feeds += [url for path in options.feeds for url in read_feed_list(path)]
        sources.append(FeedsSource(feeds, positions or {}, follow=options.follow))
    if sockets:
        from hatsumimi.sources.jetstream import JetstreamSource

        sources += [JetstreamSource(url, positions or {}) for url in dict.fromkeys(sockets)]
    return sources


def _files_in(name: str) -> list[str]:
    folder = Path(name)
    if name == STDIN or not folder.is_dir():
        return [name]
    files = [
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(_NOT_POSTS.match, path.relative_to(folder).parts))
    ]
    if not files:
        raise HatsumimiError(f"{name}: the folder has no files; put the posts in it or name another")
    # Numbers sort by value, so part2 comes before part10.
    return [str(path) for path in sorted(files, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.as_posix()))]


def read_posts(arguments: Sequence[str | Path], options: ReadOptions = _DEFAULTS) -> Iterator[Post]:
    """The posts of some files, for callers that cannot go on after a broken line."""
    for batch in in_order(open_sources(arguments, options)):
        if batch.problems:
            raise HatsumimiError(batch.problems[0].message)
        yield from batch.posts
