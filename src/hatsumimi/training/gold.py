"""Users' gold files, for `classify` and for `tag`: what `eval` measures on and `train --labels` learns from."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import read_table, read_text
from hatsumimi.sources.columns import locate
from hatsumimi.sources.json_posts import json_values
from hatsumimi.tagging.examples import Example

GROUPS_OF_TYPE = {
    "person": {"person"},
    "organisation": {"organisation"},
    "organization": {"organisation"},
    "place": {"place", "facility"},
    "facility": {"facility"},
    "product": {"product"},
    "event": {"event"},
    "artifact": {"product", "event"},
}
"""The coarse types of common gold sets."""
_TABLE_ROLES = {"text": ("本文", "文"), "name": ("名前",), "category": ("gold", "カテゴリ", "正解")}
_SHAPES = "give `text` with `start`, `end` and `gold`, or with `gold` as a list of [start, end, type]"


class TaggedText(NamedTuple):
    text: str
    types: dict[tuple[int, int], str]
    """By (start, end): a category, or a group such as `place`."""


class Gold(NamedTuple):
    spans: list[Example]
    texts: list[TaggedText]


class _Mention(Struct):
    start: int
    end: int
    category: str


class _Row(Struct):
    """`category` and `mentions` are the names in the output of `classify` and `tag`, which a user may correct."""

    text: str
    gold: str | list[tuple[int, int, str]] | None = None
    category: str | None = None
    mentions: list[_Mention] | None = None
    start: int | None = None
    end: int | None = None
    name: str | None = None


def read_gold(path: Path) -> Gold:
    """JSON Lines, or a table of text, name and category."""
    if {".csv", ".tsv", ".xlsx"} & {suffix.lower() for suffix in path.suffixes}:
        rows: list[tuple[str, object]] = [(f":{line}", row) for line, row in read_table(path, _TABLE_ROLES, required=3)]
    else:
        rows = [(f": row {at}", row) for at, row in enumerate(json_values(read_text(path), str(path)), 1)]
    gold = Gold([], [])
    for where, row in rows:
        try:
            _add(gold, msgspec.convert(row, _Row, strict=False))
        except ValueError as error:
            raise HatsumimiError(f"{path}{where}: {error}") from None
    if not rows:
        raise HatsumimiError(f"{path}: no rows; {_SHAPES}")
    return gold


def _add(gold: Gold, row: _Row) -> None:
    answer = row.category if row.gold is None else row.gold
    if answer is None and row.mentions is not None:
        answer = [(mention.start, mention.end, mention.category) for mention in row.mentions]
    if isinstance(answer, list):
        gold.texts.append(TaggedText(row.text, {_inside(row.text, start, end): kind for start, end, kind in answer}))
    elif answer and row.start is not None and row.end is not None:
        gold.spans.append(Example(row.text, *_inside(row.text, row.start, row.end), (answer,)))
    elif answer and row.name:
        gold.spans.append(Example(row.text, *locate(row.text, row.name), (answer,)))
    else:
        raise ValueError(f"no answer; {_SHAPES}")


def _inside(text: str, start: int, end: int) -> tuple[int, int]:
    if not 0 <= start < end <= len(text):
        raise ValueError(f"the span {start}-{end} is not in the text; count code points from 0")
    return start, end
