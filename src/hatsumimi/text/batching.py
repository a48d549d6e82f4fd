"""Cutting any texts into batches of a size that stays in the processor's cache."""

from collections.abc import Iterator, Sequence

BATCH_CHARS = 60_000
_BREAKS = ("\n", "。", "、", " ")


def sections(text: str) -> Iterator[tuple[int, str]]:
    """A text as (offset, section), cut at a line or sentence end where there is one. Most texts are one section."""
    start = 0
    while len(text) - start > BATCH_CHARS:
        ends = (text.rfind(mark, start + BATCH_CHARS // 2, start + BATCH_CHARS) + 1 for mark in _BREAKS)
        end = next(filter(None, ends), start + BATCH_CHARS)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def batches(texts: Sequence[str]) -> Iterator[tuple[Sequence[int], int, Sequence[str]]]:
    """(which texts, an offset into them, their strings). A long text comes alone, a section at a time."""
    first = size = 0
    for at, length in enumerate(map(len, texts)):
        size += length + 1
        if size > BATCH_CHARS:
            if first < at:
                yield range(first, at), 0, texts[first:at]
            first, size = at, length
            if length > BATCH_CHARS:
                yield from (([at], offset, [section]) for offset, section in sections(texts[at]))
                first, size = at + 1, 0
    if first < len(texts):
        yield range(first, len(texts)), 0, texts[first:]
