"""Steps whose results are kept for as long as all that they were made from stays the same."""

import hashlib
import pickle
import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from hatsumimi.training.progress import Progress
from hatsumimi.training.recipe.files import Files

Result = TypeVar("Result")


class CachedStep(Generic[Result]):
    def __init__(self, file: Path, progress: Progress, make: Callable[..., Result], inputs: tuple[Any, ...]) -> None:
        self.file, self._progress, self._make, self._inputs = file, progress, make, inputs

    @cached_property
    def result(self) -> Result:
        name = self.file.name.partition(".")[0]
        if self.file.exists():
            kept: Result = pickle.loads(self.file.read_bytes())
            return kept
        inputs = [each.result if isinstance(each, CachedStep) else each for each in self._inputs]
        began, result = time.process_time(), self._make(*inputs)
        self._progress.say(f"{name}: built in {time.process_time() - began:.0f} CPU seconds")
        self.file.parent.mkdir(parents=True, exist_ok=True)
        for outdated in self.file.parent.glob(f"{name}.*.step"):
            outdated.unlink()
        (partial := self.file.with_suffix(".partial.step")).write_bytes(pickle.dumps(result))
        partial.replace(self.file)
        return result


class Steps:
    def __init__(self, work: Path, progress: Progress) -> None:
        self._work, self._progress = work, progress

    def __call__(self, name: str, make: Callable[..., Result], *inputs: Any) -> CachedStep[Result]:
        """`make` must read nothing but its inputs: other steps, and pieces of the recipe with their files."""
        described = msgspec.msgpack.encode((_code_checksum(), inputs), enc_hook=_identity)
        file = self._work / f"{name}.{hashlib.sha256(described).hexdigest()[:16]}.step"
        return CachedStep(file, self._progress, make, inputs)


def _identity(given: CachedStep[Any] | Files) -> str:
    return given.file.name if isinstance(given, CachedStep) else given.checksum


@cache
def _code_checksum() -> str:
    """The seed rules, the categories and the code itself are inputs of every step."""
    package = Path(__file__).parents[2]
    return Files(sorted([*package.rglob("*.py"), *package.glob("data/*.*")])).checksum
