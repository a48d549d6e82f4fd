"""Which column or field of a record is the text, the time and so on."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import NO_TEXT, MarkedPost, Outcome, ReadOptions, RowPost
from hatsumimi.sources.privacy import NOT_PUBLIC, is_public
from hatsumimi.sources.times import post_time
from hatsumimi.text.places import first_place

_TIERS = re.findall(r"^(\w+)\t(.*)", (files("hatsumimi.sources") / "headers.tsv").read_text("utf-8"), re.MULTILINE)
_RANKS = {header: (role, rank) for rank, (role, headers) in enumerate(_TIERS) for header in headers.split()}
_ENDINGS = [header[1:] for header in _RANKS if header.startswith("*")]
_CLOCK = re.compile(r"\d\d?[:時]")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_PROSE = re.compile("[ぁ-ヿ一-鿿][。！？]|[ぁ-ん].{20}|.{20}[ぁ-ん]")


class LayoutError(ValueError):
    """The columns do not say where the post is."""


def header_key(header: object) -> str:
    """A header without its case, width, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(header)[:200]).lower())


def _rank(key: str) -> tuple[str, int] | None:
    return _RANKS.get(key) or next((_RANKS[f"*{ending}"] for ending in _ENDINGS if key.endswith(ending)), None)


def roles_in(headers: Iterable[object], options: ReadOptions) -> set[str]:
    """The roles that these cells would fill, were they a header."""
    keys = {header_key(header) for header in headers}
    roles = {_RANKS[key][0] for key in keys & _RANKS.keys()}
    return roles | {"text"} if options.text_column and header_key(options.text_column) in keys else roles


def header_score(cells: Sequence[str], options: ReadOptions) -> int:
    """How much a row looks like a header: 2 for a column of text, and 1 for each other known one."""
    roles = roles_in(cells[:1000], options)
    return len(roles - {"text", "title"}) + 2 * bool(roles & {"text", "title"})


def with_title(title: str, text: str) -> str:
    return text if text.startswith(title) else f"{title}\n{text}" if text else title


class Layout:
    """Makes posts of records, which are rows if `headers` is keyed by position and objects if by field name."""

    def __init__(self, headers: Mapping[Any, str], options: ReadOptions, sample: Sequence[Any] = ()) -> None:
        self._options, self._headers = options, headers
        self.columns = columns = self._choose()
        if "text" not in columns:
            if "title" not in columns:
                raise LayoutError(f"no text column among {self._listed(headers)}; name it with --text-column")
            columns["text"] = columns["title"]
            if prose := [
                column for column in headers if column not in columns.values() and self._is_prose(column, sample)
            ]:
                either = self._listed([columns["text"], *prose])
                raise LayoutError(f"the text could be any of {either}; choose with --text-column")
        if options.spans or not (options.titles or options.chronological) or columns.get("title") == columns["text"]:
            columns.pop("title", None)
        if "time" not in columns and "date" in columns:
            columns["time"] = columns.pop("date")
        for role in ("time", "author", "url") * options.text_only:
            columns.pop(role, None)
        if options.spans and not ("name" in columns or {"start", "end"} <= columns.keys()):
            raise LayoutError(f"no span among {self._listed(headers)}; add start and end, or name, or give --name")
        self._places = [
            columns.get(role) for role in ("text", "id", "time", "author", "url", "title", "date", "visibility")
        ]
        self._others = self._other_columns(sample) if options.other_columns else {}

    def _other_columns(self, sample: Sequence[Any]) -> dict[str, Any]:
        """By header, which is made unique. A separator at the end of each line makes no column."""
        roles = ("text", "id", "time", "author", "url", *("start", "end", "name") * self._options.spans)
        taken, others = {self.columns.get(role) for role in roles}, dict[str, Any]()
        for number, (column, header) in enumerate(self._headers.items(), 1):
            header = header.strip()
            if column not in taken and (header or any(row[column] for row in sample)):
                others[header if header and header not in others else f"{header or 'column'}_{number}"] = column
        return others

    def _is_prose(self, column: Any, sample: Sequence[Any]) -> bool:
        """Whether a column with an unknown header holds sentences, or more Japanese than the title does."""
        cells, titles = ("\n".join(str(row[it])[:1000] for row in sample) for it in (column, self.columns["text"]))
        return bool(_PROSE.search(cells)) or len(_JAPANESE.findall(cells)) > max(len(titles), 4)

    def _listed(self, columns: Iterable[Any]) -> str:
        return ", ".join([repr(self._headers[column][:40]) for column in columns][:20]) or "no columns"

    def _choose(self) -> dict[str, Any]:
        """Each role's column: the one that an option names, or else the one of the best rank in headers.tsv."""
        keys = {column: header_key(header) for column, header in self._headers.items()}
        ranks = {column: rank for column, key in keys.items() if (rank := _rank(key))}
        best = dict(sorted(ranks.values(), reverse=True))
        found = {role: [column for column in ranks if ranks[column] == (role, rank)] for role, rank in best.items()}
        for role, named in (("text", self._options.text_column), ("time", self._options.time_column)):
            if named:
                exact = [column for column, header in self._headers.items() if header == named]
                found[role] = exact or [column for column, key in keys.items() if key == header_key(named)]
                if not found[role]:
                    raise LayoutError(f"no column {named!r} among {self._listed(keys)}; correct --{role}-column")
            elif len(found.get(role, ())) > 1 and (role == "text" or self._options.chronological):
                raise LayoutError(
                    f"the {role} could be any of {self._listed(found[role])}; choose with --{role}-column"
                )
        return {role: columns[0] for role, columns in found.items()}

    def post(self, record: Any) -> Outcome:
        """Raises ValueError if the record is wrong."""
        text, identifier, time, author, url, title, date, visibility = self._places
        if visibility is not None and not is_public({"visibility": record[visibility]}):
            return NOT_PUBLIC
        text = record[text]
        if title is not None and isinstance(text, str | None) and (title := _label(record[title])):
            text = with_title(title, text or "")
        if type(text) is not str:
            if text is None:
                return NO_TEXT
            raise ValueError("the text is not a string; quote it, or name another field with --text-column")
        post = MarkedPost(text) if self._options.spans else RowPost(text) if self._others else Post(text)
        if self._others and isinstance(post, RowPost):
            post.others = {header: record[column] for header, column in self._others.items()}
        if identifier is not None:
            value = record[identifier]
            post.id = (value.strip() or None) if type(value) is str else value if type(value) is int else _label(value)
        if author is not None:
            post.author = _label(record[author])
        if url is not None:
            post.url = _label(record[url])
        if time is not None:
            value = record[time]
            if date is not None and record[date] and (not value or _CLOCK.match(str(value))):
                value = f"{record[date]} {value or ''}"
            post.time = post_time(value, self._options.chronological)
        if isinstance(post, MarkedPost):
            post.start, post.end, post.name = _span(text, {role: record[it] for role, it in self.columns.items()})
        return post


def _label(value: object) -> str | None:
    if type(value) is dict:
        value = value.get("id") or value.get("name")
    return (str(value).strip() or None) if type(value) in (str, int, float) else None


def _span(text: str, cells: Mapping[str, Any]) -> tuple[int, int, str | None]:
    name, start, end = _label(cells.get("name")), _label(cells.get("start")), _label(cells.get("end"))
    if start is None or end is None:
        if name is None:
            raise ValueError("no span; give start and end, or name")
        return *locate(text, name), name
    if not (start.isdecimal() and end.isdecimal() and int(start) < int(end) <= len(text)):
        raise ValueError(
            f"{start[:20]} to {end[:20]} is no span of a text of {len(text)} characters; count code points from 0"
        )
    _check_length(int(end) - int(start))
    return int(start), int(end), None


def _check_length(chars: int) -> None:
    if chars > limits.SPAN_CHARS:
        raise ValueError(f"{chars:,} characters are too many for a name; keep it to {limits.SPAN_CHARS}")


def locate(text: str, name: str) -> tuple[int, int]:
    """`first_place`, for a name of a length that a reader takes."""
    _check_length(len(name))
    return first_place(text, name)
