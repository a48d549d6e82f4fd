"""Peak memory, as the system counts it."""

from collections.abc import Iterator, Sequence
from itertools import chain

from discovery_load import write_generated_posts
from setting import Setting
from timing import HATSUMIMI, cost_of, print_table

_HUGE_POST_BYTES = 10_000_000


def memory(setting: Setting) -> None:
    print_table(["Memory", "Peak MB", "Target"], chain(_tag_rows(setting), _discover_rows(setting)))


def _tag_rows(setting: Setting) -> Iterator[Sequence[str]]:
    posts, huge = setting.posts, setting.scratch / "huge.txt"
    yield f"`tag`, {len(posts.texts):,} posts", _peak("tag", posts.path, "--format", "jsonl"), "under 400"
    joined = " ".join(" ".join(posts.texts).split()).encode()[:_HUGE_POST_BYTES]
    huge.write_text(joined.decode(errors="ignore"), "utf-8")
    peaks = ", ".join(_peak("tag", huge, "--format", format) for format in ("jsonl", "csv", "table"))
    yield f"`tag`, one post of {len(joined) / 1e6:.0f} MB: JSON Lines, CSV, table", peaks, "under 400"


def _discover_rows(setting: Setting) -> Iterator[Sequence[str]]:
    for count in (300_000, 3_000_000):
        write_generated_posts(stream := setting.scratch / "generated.jsonl", count)
        yield f"`discover`, {count:,} generated posts", _peak("discover", stream), "under 1,000, and flat"


def _peak(*arguments: object) -> str:
    return f"{cost_of(*HATSUMIMI, *arguments).megabytes:.0f}"
