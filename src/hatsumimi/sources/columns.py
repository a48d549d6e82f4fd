"""Which column or field of a record is the text, the time and so on."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import MarkedPost, ReadOptions
from hatsumimi.sources.times import parse_time
from hatsumimi.text.fold import fold

# Stands for any longer header with such an ending, as in お問い合わせ内容.
_COMPOUND = "*"
_TEXT_ENDINGS = ("本文", "内容", "テキスト", "コメント", "body")
# For each role, tiers of headers: a header of an earlier tier wins, and two of one tier are unclear.
_HEADERS = {
    "text": (
        "text",
        "fulltext 本文 投稿内容 投稿本文 ツイート本文 ポスト本文 記事本文 テキスト tweettext posttext",
        "content body message tweet post sentence 内容 投稿 ツイート ポスト メッセージ 文章 文 発言",
        "comment review description summary コメント レビュー 口コミ 概要",
        _COMPOUND,
        "title headline タイトル 見出し 件名",
    ),
    "time": (
        "time",
        "createdat 投稿日時",
        "日時 datetime timestamp postedat published publishedat pubdate 作成日時 公開日時 投稿時刻 タイムスタンプ",
        "時刻 時間 投稿時間",
    ),
    "date": ("date 投稿日", "日付 年月日 作成日 公開日"),
    "id": ("id", "postid tweetid 投稿id ツイートid", "番号 no"),
    "author": (
        "author",
        "authorid userid ユーザーid",
        "user username screenname 投稿者 ユーザー ユーザー名 アカウント アカウント名 投稿者名",
    ),
    "url": ("url", "link permalink リンク"),
    "start": ("start 開始",),
    "end": ("end 終了",),
    "name": ("name", "名前 名称 語 単語 word"),
}
_RANKS = {
    header: (role, rank)
    for role, tiers in _HEADERS.items()
    for rank, tier in enumerate(tiers)
    for header in tier.split()
}
_CLOCK = re.compile(r"\d\d?[:時]")


class LayoutError(ValueError):
    """The columns do not say where the post is."""


def header_key(header: object) -> str:
    """A header without its case, width, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(header)[:200]).lower())


def roles_in(headers: Iterable[object], options: ReadOptions) -> set[str]:
    """The roles that these cells would fill, were they a header."""
    keys = {header_key(header) for header in headers}
    roles = {_RANKS[key][0] for key in keys & _RANKS.keys()}
    return roles | {"text"} if options.text_column and header_key(options.text_column) in keys else roles


class Layout:
    """Makes posts of records, which are rows if `headers` is keyed by position and objects if by field name."""

    def __init__(self, headers: Mapping[Any, str], options: ReadOptions) -> None:
        self._options = options
        self._headers = headers
        self.columns = {role: column for role in _HEADERS if (column := self._choose(role)) is not None}
        if "text" not in self.columns:
            raise LayoutError(f"no text column among {self._listed(headers)}; name it with --text-column")
        if "time" not in self.columns and "date" in self.columns:
            self.columns["time"] = self.columns.pop("date")
        if options.spans and not ("name" in self.columns or {"start", "end"} <= self.columns.keys()):
            raise LayoutError(f"no span among {self._listed(headers)}; add start and end, or name, or give --name")

    def _listed(self, columns: Iterable[Any]) -> str:
        return ", ".join([repr(self._headers[column][:40]) for column in columns][:20]) or "no columns"

    def _choose(self, role: str) -> Any:
        keys = {column: header_key(header) for column, header in self._headers.items()}
        if named := {"text": self._options.text_column, "time": self._options.time_column}.get(role):
            found = [column for column, header in self._headers.items() if header == named]
            found += [column for column, key in keys.items() if key == header_key(named)]
            if not found:
                raise LayoutError(f"no column {named!r} among {self._listed(keys)}; correct --{role}-column")
            return found[0]
        keys |= {column: _COMPOUND for column, key in keys.items() if key not in _RANKS and key.endswith(_TEXT_ENDINGS)}
        ranks = {column: _RANKS[key][1] for column, key in keys.items() if _RANKS.get(key, ("",))[0] == role}
        best = [column for column, rank in ranks.items() if rank == min(ranks.values())]
        if len(best) > 1 and (role == "text" or (role == "time" and self._options.chronological)):
            raise LayoutError(f"the {role} could be any of {self._listed(best)}; choose with --{role}-column")
        return best[0] if best else None

    def post(self, record: Sequence[Any] | Mapping[str, Any]) -> Post | None:
        """None if the text is null; ValueError if the record is wrong."""
        cells = {role: record[column] for role, column in self.columns.items()}
        text = cells["text"]
        if text is None:
            return None
        if not isinstance(text, str):
            raise ValueError("the text is not a string; quote it, or name another field with --text-column")
        identifier = cells.get("id")
        identifier = identifier if type(identifier) is int else _label(identifier)
        values = text, identifier, self._time(cells), _label(cells.get("author")), _label(cells.get("url"))
        return MarkedPost(*values, *_span(text, cells)) if self._options.spans else Post(*values)

    def _time(self, cells: Mapping[str, Any]) -> datetime | None:
        value = cells.get("time")
        if cells.get("date") and (not value or _CLOCK.match(str(value))):
            value = f"{cells['date']} {value or ''}"
        if value is None or not str(value).strip():
            return None
        try:
            return parse_time(value)
        except ValueError as error:
            if self._options.chronological:
                raise ValueError(f"{error}, or name another column with --time-column") from None
            return None


def _label(value: object) -> str | None:
    if isinstance(value, dict):
        value = value.get("id") or value.get("name")
    return (str(value).strip() or None) if isinstance(value, str | int | float) else None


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


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", fold(text))


def locate(text: str, name: str) -> tuple[int, int]:
    """The first place of a name in a text: as written, or else in another spelling."""
    _check_length(len(name))
    if name.strip() and (start := text.find(name)) >= 0:
        return start, start + len(name)
    wanted = _decomposed(name)
    # バス is not in バズ, though its letters are, before the voicing mark.
    match = wanted and re.search(re.escape(wanted) + "(?![\u0300-\u036f\u3099\u309a])", _decomposed(text))
    if not match:
        raise ValueError(f"the name {name[:40]!r} is not in the text; write it as it stands there")
    # Decomposition works a character at a time, so each piece leads back to its place.
    places = [place for place, character in enumerate(text) for _ in _decomposed(character)]
    return places[match.start()], places[match.end() - 1] + 1
