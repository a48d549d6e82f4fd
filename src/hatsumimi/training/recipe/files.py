"""The files that a recipe names, and their checksums."""

import hashlib
import json
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cached_property
from glob import escape, glob
from pathlib import Path
from typing import Any

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import open_binary, read_table

_ROLES: dict[str, tuple[str, ...]] = {"path": (), "sha256": (), "origin": (), "installed": ()}


class Files:
    """What one name or pattern in a recipe stands for."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the files one after another."""
        digest = hashlib.sha256()
        for path in self.paths:
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def text(self, encoding: str = "utf-8") -> str:
        return "".join(f"{line}\n" for line in self.lines(encoding))

    def lines(self, encoding: str = "utf-8") -> Iterator[str]:
        for path in self.paths:
            with open_binary(path) as stream:
                # Debian's Juman dictionary has a few rows that are cut inside a character.
                text = stream.read().decode(encoding, "replace")
            yield from (line.rstrip("\r") for line in text.removesuffix("\n").split("\n") if text)

    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines()]


class Finder:
    """A name in the table of sources is looked for in the data folder; any other is the recipe's own, beside it."""

    def __init__(self, own: Path, sources: Path, data: Path) -> None:
        self._own, self._table, self._data = own, sources, data
        self._sources = {row["path"]: row for _, row in read_table(sources, _ROLES, required=3)}
        self._found: dict[str, list[Path]] = {}

    def files(self, patterns: str | list[str]) -> Files:
        patterns = [patterns] if isinstance(patterns, str) else patterns
        for pattern in patterns:
            if pattern not in self._found:
                self._found[pattern] = self._source(pattern) if pattern in self._sources else self._own_files(pattern)
        return Files([path for pattern in patterns for path in self._found[pattern]])

    def _own_files(self, pattern: str) -> list[Path]:
        if paths := _matching(self._own, pattern):
            return paths
        raise HatsumimiError(f"{self._own / pattern}: no such file; put it there, or list it in {self._table.name}")

    def _source(self, pattern: str) -> list[Path]:
        source, packages = self._sources[pattern], Path(sysconfig.get_path("purelib"))
        paths = _matching(self._data, pattern) or _matching(packages, source["installed"])
        if not paths:
            raise HatsumimiError(f"{self._data / pattern}: missing; it comes from {source['origin']}")
        if (checksum := Files(paths).checksum) != source["sha256"]:
            raise HatsumimiError(
                f"{paths[0]}: not the version that the recipe lists; to build from it, put {checksum} in {self._table}"
            )
        return paths


def _matching(folder: Path, pattern: str) -> list[Path]:
    # Unlike `Path.glob`, this takes an absolute pattern too.
    found = glob(str(Path(escape(str(folder)), pattern)))  # noqa: PTH207
    return [path for path in map(Path, sorted(found)) if path.is_file()]
