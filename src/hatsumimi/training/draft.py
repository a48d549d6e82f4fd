"""A model while it is being trained."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from hatsumimi.categories import default_categories
from hatsumimi.tagging.dictionary import SenseDictionary
from hatsumimi.tagging.fast import adapter
from hatsumimi.tagging.folder import BUNDLED, Manifest, ModelFolder, Part, check_replaceable, write_model
from hatsumimi.tagging.implementations import IMPLEMENTATIONS, implementations_of

Parts = Mapping[str, tuple[Any, ...]]


class Draft(ModelFolder):
    """It starts as a copy of a model. `Model(draft)` runs it as it stands."""

    def __init__(self, base: Path | None = None) -> None:
        super().__init__(base or BUNDLED)
        self._parts: dict[str, tuple[Any, ...] | ModelFolder] = {}
        for folder in (ModelFolder(), ModelFolder(self.path)):
            self._put(dict.fromkeys(folder.manifest.parts, folder))
        self.manifest.sources = self.manifest.sources if base else ["the bundled model"]

    def part(self, name: str, shape: type[Part]) -> Part:
        part = self._parts.get(name) or ModelFolder()
        return part.part(name, shape) if isinstance(part, ModelFolder) else cast(Part, part)

    def add(self, parts: Parts) -> None:
        self._put(parts)

    def credit(self, sources: Iterable[Path | str]) -> None:
        self.manifest.sources = self.manifest.sources + [Path(source).name for source in sources]

    def add_dictionary(self, dictionary: SenseDictionary) -> None:
        """Beside those that it has. They hold only hashes, so they cannot be merged."""
        number = len(self.dictionaries()) + 1
        self.add({"dictionary" if number == 1 else f"dictionary-{number:02}": dictionary})

    def forget_senses(self) -> None:
        """Go back to the bundled classifier and categories, so that others can take their place."""
        self.drop(adapter.PART, "taught_names", *self.dictionaries())
        self._put({"classifier": ModelFolder()})
        self.manifest.categories = list(default_categories())

    def drop(self, *names: str) -> None:
        self._parts = {name: part for name, part in self._parts.items() if name not in names}
        self._put({})

    def write(self, path: Path) -> None:
        """The folder holds every part, since those that were trained fit only the others as they are now."""
        files = {
            name: part.path / f"{name}.npz" if isinstance(part, ModelFolder) else part
            for name, part in self._parts.items()
        }
        write_model(path, self.manifest, files)

    def _put(self, parts: Mapping[str, tuple[Any, ...] | ModelFolder]) -> None:
        """An implementation takes the place of its rivals."""
        rivals = [{implementation.part for implementation in named.values()} for named in IMPLEMENTATIONS.values()]
        replaced = {name for names in rivals if names & parts.keys() for name in names}
        self._parts = {name: part for name, part in self._parts.items() if name not in replaced} | {**parts}
        self.manifest = Manifest(
            implementations=implementations_of(self._parts),
            categories=self.manifest.categories,
            sources=self.manifest.sources,
            parts=sorted(self._parts),
        )


def work_folder_for(output: Path) -> Path:
    """Where an interrupted run keeps its work. Refuses an output that cannot be written now, and not after hours."""
    check_replaceable(output)
    output = output.resolve()
    work = output.with_name(f".{output.name}.partial")
    if not work.exists():
        work.mkdir(parents=True)
        work.rmdir()
    return work
