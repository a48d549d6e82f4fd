"""A model on disk: `model.json`, and one NumPy archive a part. It holds no pickle."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np

from hatsumimi.categories import Category
from hatsumimi.errors import HatsumimiError
from hatsumimi.text.native import Array

FORMAT_VERSION = 2
BUNDLED = Path(__file__).parent.parent / "bundled"
MANIFEST = "model.json"
_STORED_NAMES = {"combiner": "judge", "affinity": "kinship"}
"""The fields that have another name in the archives."""

Part = TypeVar("Part", bound=tuple[Any, ...])


class Implementations(msgspec.Struct, frozen=True):
    """Which implementation of each protocol a model has; see `implementations.py`."""

    lexicon: str = "hashed"
    span_finder: str = "bilstm-crf"
    classifier: str = "experts"


class Manifest(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    implementations: Implementations = Implementations()
    categories: list[Category]
    sources: list[str]
    """What the model was trained from."""
    parts: list[str] = []
    """The archives in this folder. Any other part is the bundled model's."""


class _Version(msgspec.Struct):
    format_version: int


class ModelFolder:
    def __init__(self, path: Path = BUNDLED) -> None:
        self.path = path
        if not (path / MANIFEST).is_file():
            raise HatsumimiError(f"{path}: no {MANIFEST} here; give a folder that `hatsumimi train` wrote")
        with self._reading(MANIFEST) as file:
            version = msgspec.json.decode(file.read_bytes(), type=_Version).format_version
            if version > FORMAT_VERSION:
                raise HatsumimiError(
                    f"{path}: a newer hatsumimi wrote this model (format {version}); upgrade to use it"
                )
            self.manifest = msgspec.json.decode(file.read_bytes(), type=Manifest)
        if version == 1 and self.has("perceptrons"):
            self.manifest.implementations = Implementations(classifier="perceptrons")

    def has(self, name: str) -> bool:
        return name in self.manifest.parts

    def dictionaries(self) -> list[str]:
        """Each run of `train` may add a part of this kind."""
        return [name for name in self.manifest.parts if name.startswith("dictionary")]

    def part(self, name: str, shape: type[Part]) -> Part:
        """A part as its NamedTuple of arrays, numbers and further NamedTuples. It may lack a field with a default."""
        if not self.has(name) and self.path != BUNDLED:
            return ModelFolder().part(name, shape)
        with self._reading(f"{name}.npz") as file, file.open("rb") as stream, np.load(stream) as archive:
            return _assemble(shape, archive, "")

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.path / name
        except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile, msgspec.MsgspecError) as error:
            cure = "reinstall hatsumimi" if self.path == BUNDLED else "copy the model again, or train it again"
            raise HatsumimiError(f"{self.path / name}: missing or damaged; {cure}") from error


def write_model(path: Path, manifest: Manifest, parts: Mapping[str, tuple[Any, ...] | Path]) -> None:
    """Write a whole model, copying a part given as a path. A model that is there stays until this one is complete."""
    check_replaceable(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        for name, part in parts.items():
            if isinstance(part, Path):
                shutil.copyfile(part, new / f"{name}.npz")
            else:
                write_part(new / f"{name}.npz", part)
        listed = msgspec.structs.replace(manifest, parts=sorted(parts))
        (new / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(listed)) + b"\n")
        if path.exists():
            # Users' own files in the folder are kept.
            replaced = shutil.ignore_patterns(MANIFEST, *(f"{name}.npz" for name in {*parts, *_parts_in(path)}))
            shutil.copytree(path, new, ignore=replaced, dirs_exist_ok=True)
            path.rename(old)
        try:
            new.rename(path)
        except BaseException:
            if old.exists():
                old.rename(path)
            raise


def _parts_in(path: Path) -> list[str]:
    try:
        return ModelFolder(path).manifest.parts
    except HatsumimiError:
        return []


def check_replaceable(path: Path) -> None:
    if path.exists() and not (path / MANIFEST).is_file() and (path.is_file() or any(path.iterdir())):
        raise HatsumimiError(f"{path}: exists and is not a model; choose a new or empty folder")


def write_part(file: Path, part: tuple[Any, ...]) -> None:
    arrays: dict[str, Any] = dict(_flatten(part, ""))
    np.savez(file, **arrays)


def _flatten(part: Any, prefix: str) -> Iterator[tuple[str, Array]]:
    for field, value in part._asdict().items():
        key = prefix + _STORED_NAMES.get(field, field)
        if isinstance(value, tuple):
            yield from _flatten(value, f"{key}.")
        else:
            yield key, np.asarray(value, order="C")


def _assemble(shape: type[Part], archive: Mapping[str, Array], prefix: str) -> Part:
    fields = {}
    for field, kind in get_type_hints(shape).items():
        key = prefix + _STORED_NAMES.get(field, field)
        if hasattr(kind, "_fields"):
            fields[field] = _assemble(kind, archive, f"{key}.")
        elif key in archive or field not in shape._field_defaults:  # type: ignore[attr-defined]
            array = archive[key]
            fields[field] = array if array.ndim else array.item()
    return shape(**fields)
