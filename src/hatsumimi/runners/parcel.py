"""A stage's maker as bytes that work on a machine with none of this one's files."""

import io
import pickle
import zipfile
from pathlib import Path, PurePath
from typing import Any

from hatsumimi.errors import HatsumimiError
from hatsumimi.runners.base import MakeStage
from hatsumimi.tagging.folder import BUNDLED, MANIFEST, ModelFolder


def pack(make_stage: MakeStage[Any, Any]) -> bytes:
    """For `pickle.loads`. A path in it must be a model folder, and the model travels in its place."""
    buffer = io.BytesIO()
    _Packer(buffer).dump(make_stage)
    return buffer.getvalue()


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, PurePath):
            return NotImplemented
        if value == BUNDLED:
            return _bundled, ()
        return _folder_in_memory, (str(value), _zipped(ModelFolder(Path(value))))


def _zipped(model: ModelFolder) -> bytes:
    """Only the model's own files: users keep others in its folder."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        for name in (MANIFEST, *(f"{part}.npz" for part in model.manifest.parts)):
            if not (model.path / name).is_file():
                raise HatsumimiError(f"{model.path / name}: missing; copy the model again, or train it again")
            archive.write(model.path / name, name)
    return buffer.getvalue()


def _bundled() -> Path:
    return BUNDLED


def _folder_in_memory(name: str, zipped: bytes) -> zipfile.Path:
    """It reads as a Path does, and a worker that is killed leaves nothing on its disk."""
    archive = zipfile.ZipFile(io.BytesIO(zipped))
    archive.filename = name
    return zipfile.Path(archive)
