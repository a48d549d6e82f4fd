"""The files of a folder."""

import os
import re
from pathlib import Path

_LITTER = re.compile(r"\.|~\$|__MACOSX$|node_modules$|Thumbs\.db$|desktop\.ini$|.*(?:~|\.tmp|\.part|\.crdownload)$")
"""What systems, editors and downloads leave in folders."""
_ASSET = re.compile(
    r"(?:.*\.(?:png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|svg|mp[34]|m4a|mov|webm|wav|ogg|woff2?|[ot]tf|eot"
    r"|s?css|map|m?ts|[jt]sx|mjs|vue|py|sh|ya?ml|toml|lock|(?:db|sqlite3?)(?:-\w+)?)|(?!(?:note-|community-)?tweets?\b).*\.js)",
    re.IGNORECASE,
)
"""What stands beside documents and in archives. Of the scripts in X's archive, only those of tweets hold posts."""


def files_in(folder: str) -> list[str]:
    """In name order, with numbers by value, so that part2 comes before part10."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _LITTER.match(name)]
        paths += [path for name in names if not _LITTER.match(name) and (path := Path(parent, name)).is_file()]
    return [str(path) for path in sorted(paths, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.as_posix()))]


def is_posts(path: str) -> bool:
    return not _ASSET.fullmatch(Path(path).name)
