"""A model while it is being trained."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hatsumimi.tagging.folder import BUNDLED, Manifest, ModelFolder, check_replaceable, write_model

_CLASSIFIERS = {"classifier", "perceptrons"}


class Draft:
    def __init__(self, path: Path, base: Path | None = None) -> None:
        """Refuses a folder that cannot be written now, and not after hours of training."""
        check_replaceable(path)
        self._path = path.resolve()
        self._base = ModelFolder(base or BUNDLED)
        self.categories = self._base.manifest.categories
        self.work = self._path.with_name(f".{self._path.name}.partial")
        """Holds what an interrupted run has extracted, until the model is written."""
        self._sources = [*self._base.manifest.sources] if base else ["the bundled model"]
        self._parts: dict[str, tuple[Any, ...] | Path] = {}
        if base:
            self._parts = {name: base / f"{name}.npz" for name in self._base.manifest.parts}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self.work.exists():
            self.work.mkdir()
            self.work.rmdir()

    def add(self, parts: Mapping[str, tuple[Any, ...]], sources: Iterable[Path | str]) -> None:
        if _CLASSIFIERS & parts.keys():
            self._parts = {name: part for name, part in self._parts.items() if name not in _CLASSIFIERS}
        self._parts |= parts
        self._sources += [Path(source).name for source in sources]

    def write(self) -> None:
        write_model(self._path, Manifest(categories=self.categories, sources=self._sources), self._parts)
        shutil.rmtree(self.work, ignore_errors=True)
