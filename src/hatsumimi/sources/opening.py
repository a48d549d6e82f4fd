"""From command-line arguments to sources."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.sources.base import Batch, Given, Positions, ReadOptions, Source
from hatsumimi.sources.binary import STDIN
from hatsumimi.sources.files import FileSource
from hatsumimi.sources.folders import files_in, is_posts
from hatsumimi.sources.following import FollowedSource
from hatsumimi.sources.merging import in_order
from hatsumimi.sources.privacy import public_address

_BLUESKY_URL = "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
_DEFAULTS = ReadOptions()


def open_sources(
    arguments: Sequence[str | Path] | None, options: ReadOptions = _DEFAULTS, positions: Positions | None = None
) -> list[Source]:
    """Sources for files, folders, `-`, feed URLs, Jetstream URLs and `bluesky`; with none, standard input.

    A missing file is reported now, before any work. Files keep positions only if `positions` is given.
    """
    names = [str(argument) for argument in arguments or ([] if options.feeds else [STDIN])]
    names = [_BLUESKY_URL if name == "bluesky" and not Path(name).exists() else name for name in names]
    feeds = [name for name in names if re.match("https?://", name, re.IGNORECASE)]
    sockets = [name for name in names if re.match("wss?://", name, re.IGNORECASE)]
    sources = _file_sources([name for name in names if name not in feeds + sockets], options, positions)
    if feeds or options.feeds:
        from hatsumimi.sources.feeds import FeedsSource, read_feed_list

        feeds += [url for path in options.feeds for url in read_feed_list(path)]
        sources.append(FeedsSource(feeds, options, positions or {}))
    if sockets:
        from hatsumimi.sources.jetstream import JetstreamSource

        sources += [JetstreamSource(url, options, positions or {}) for url in dict.fromkeys(sockets)]
    return sources


def _file_sources(names: list[str], options: ReadOptions, positions: Positions | None) -> list[Source]:
    paths, others = [], 0
    for name in names:
        if "://" in name and not Path(name).exists():
            raise HatsumimiError(f"{public_address(name)}: not a file, nor an https:// or wss:// address")
        files = files_in(name) if Path(name).is_dir() and not options.follow else None
        paths += (wanted := [name] if files is None else [*filter(is_posts, files)])
        others += len(files or wanted) - len(wanted)
        if not wanted:
            raise HatsumimiError(f"{name}: the folder has no files of text; put the posts in it or name another")
    paths = list({path if path == STDIN else Path(path).resolve(): path for path in paths}.values())
    sources: list[Source] = [
        FollowedSource(path, options, positions, is_alone=len(paths) == 1)
        if options.follow and path != STDIN and (Path(path).is_file() or Path(path).is_dir())
        else FileSource(path, options, positions, f"{path}:" * (len(paths) > 1), strict=path in names)
        for path in paths
    ]
    return [*sources, Given(Batch(skipped=Counter({"media or code": others})))] if others else sources


def read_posts(arguments: Sequence[str | Path], options: ReadOptions = _DEFAULTS) -> Iterator[Post]:
    """The posts of some files, for callers that cannot go on after a broken line."""
    for batch in in_order(open_sources(arguments, options)):
        if batch.problems:
            raise HatsumimiError(batch.problems[0].message)
        yield from batch.posts
