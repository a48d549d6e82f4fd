"""Extracted shards on disk. They bound the memory that training takes, and let an interrupted run resume."""

import hashlib
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import msgspec

from hatsumimi.errors import HatsumimiError
from hatsumimi.runners import Runner, map_paired
from hatsumimi.sources import ReadOptions, Source, in_order, open_sources
from hatsumimi.sources.binary import STDIN, size_of
from hatsumimi.training.extraction import PARTS, Extract, Item, make_stage
from hatsumimi.training.progress import Advance, Progress
from hatsumimi.wikipedia.dumps import Shard, check_dump, shards_of

Part = TypeVar("Part")
Shards = Iterator[Shard | list[str]]

_TEXT_SHARD_CHARS = 500_000
_PROBLEMS_SHOWN = 5
_COMPLETE = "complete"


class Workspace:
    def __init__(self, folder: Path, runner: Runner, progress: Progress) -> None:
        self._folder = folder
        self._runner = runner
        self._progress = progress
        self._shards: list[Path] = []

    def extract(self, dumps: Sequence[Path], texts: Sequence[str], options: ReadOptions) -> None:
        """Read whatever of the inputs an earlier run has not."""
        sizes = {dump: size_of(dump) for dump in dumps}
        sources = {text: open_sources([text], options) for text in texts}
        for dump, size in sizes.items():
            if size is not None and str(dump) != STDIN:
                check_dump(dump)
        total = sum(size or 0 for size in [*sizes.values(), *(s.size for group in sources.values() for s in group)])
        with self._progress.bar("reading", total or None) as advance:
            inputs = {self._folder_for(dump, "dump"): (str(dump), _dump_shards(dump, advance)) for dump in sizes}
            for text, group in sources.items():
                inputs[self._folder_for(Path(text), repr(options))] = text, self._text_shards(group, advance)
            self._run(self._unfinished(inputs))
        self._shards = [shard for folder in inputs for shard in sorted(folder.glob("*.shard"))]

    def parts(self, kind: type[Part], label: str) -> Iterator[Part]:
        """One of `extraction.PARTS` from each shard, in the order of the inputs."""
        decoder = msgspec.msgpack.Decoder(kind)
        with self._progress.bar(label, len(self._shards)) as advance:
            for shard in self._shards:
                try:
                    packed = msgspec.msgpack.decode(shard.read_bytes(), type=Extract)[PARTS.index(kind)]
                    yield decoder.decode(zlib.decompress(packed))
                except (msgspec.DecodeError, zlib.error):
                    shard.unlink()
                    (shard.parent / _COMPLETE).unlink(missing_ok=True)
                    raise HatsumimiError(f"{shard}: was damaged and is removed; run the command again") from None
                advance(1)

    def _run(self, work: Iterable[tuple[Path, Item]]) -> None:
        for (file, _), extract in map_paired(self._runner, make_stage, work, lambda job: job[1]):
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_suffix(f".{uuid.uuid4().hex}")
            partial.write_bytes(msgspec.msgpack.encode(extract))
            partial.replace(file)

    def _unfinished(self, inputs: Mapping[Path, tuple[str, Shards]]) -> Iterator[tuple[Path, Item]]:
        for folder, (label, shards) in inputs.items():
            if (folder / _COMPLETE).exists():
                self._progress.say(f"{label}: already read")
                continue
            self._progress.say(f"{label}: {'resuming' if folder.exists() else 'reading'}")
            for number, shard in enumerate(shards):
                if not (file := folder / f"{number:08}.shard").exists():
                    yield file, (number, shard)
            # Results come in order, so this empty shard is saved after all of its input's.
            yield folder / _COMPLETE, (0, [])

    def _folder_for(self, path: Path, reading: str) -> Path:
        """A changed input gets a new folder. A pipe cannot be known again, so it always does."""
        files = [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
        stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        identity = ascii((version("hatsumimi"), reading, stamps or uuid.uuid4()))
        return self._folder / hashlib.sha256(identity.encode()).hexdigest()[:16]

    def _text_shards(self, sources: Sequence[Source], advance: Advance) -> Shards:
        texts: list[str] = []
        chars = broken = 0
        for batch in in_order(sources):
            for problem in batch.problems[: max(_PROBLEMS_SHOWN - broken, 0)]:
                self._progress.say(problem.message)
            broken += len(batch.problems)
            advance(batch.bytes_read)
            for post in batch.posts:
                texts.append(post.text)
                chars += len(post.text)
                if chars >= _TEXT_SHARD_CHARS:
                    yield texts
                    texts, chars = [], 0
        if broken:
            self._progress.say(f"broken lines skipped: {broken:,}")
        yield texts


def _dump_shards(dump: Path, advance: Advance) -> Shards:
    for shard in shards_of(dump):
        advance(shard.bytes_read)
        yield shard
