"""What `tag`, `classify` and `grep` share: the model for a stage, and the loop from sources to output."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hatsumimi.cli.output import Format, Output
from hatsumimi.cli.reading import Reading
from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Post
from hatsumimi.runners import MakeStage, map_paired, runner_for
from hatsumimi.sources import Batch, ReadOptions, Source, in_order, open_sources
from hatsumimi.sources.base import Given

Item = TypeVar("Item")
Result = TypeVar("Result")


def sources_for(files: Sequence[str] | None, post: Post | None, options: ReadOptions) -> list[Source]:
    if post is None:
        return open_sources(files, options)
    if files:
        raise HatsumimiError("--text and files cannot be read together; give one or the other")
    return [Given(Batch([post]))]


def results_of(
    sources: Sequence[Source],
    reading: Reading,
    make_stage: MakeStage[Item, Result],
    payload: Callable[[Batch], Item],
    jobs: int,
    ray: str | None = None,
) -> Iterator[Result]:
    """The stage's result for each batch, in order."""
    for batch, result in map_paired(runner_for(jobs, ray), make_stage, in_order(sources), payload):
        reading.count(batch)
        yield result


def write_results(results: Iterator[tuple[bytes, int]], reading: Reading, output: Output, label: str) -> None:
    """Write encoded results and count them. The header waits for the first, so a failed start prints nothing."""
    is_begun = False
    for data, count in results:
        # The header of CSV depends on the first posts.
        if not is_begun and (data or output.format is not Format.CSV):
            data, is_begun = output.header() + data, True
        if is_begun:
            reading.write(data)
        reading.results[label] += count
    if not is_begun:
        reading.write(output.header())
