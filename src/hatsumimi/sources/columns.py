"""Which column or field of a record is the text, the time and so on."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from hatsumimi.records import Post
from hatsumimi.sources import limits
from hatsumimi.sources.base import MarkedPost, Outcome, ReadOptions
from hatsumimi.sources.privacy import NOT_PUBLIC, is_public
from hatsumimi.sources.times import check_time, parse_time
from hatsumimi.text.fold import fold

# Stands for any longer header with such an ending, as in お問い合わせ内容.
_COMPOUND = "*"
_TEXT_ENDINGS = ("本文", "内容", "テキスト", "コメント", "body", "説明", "説明文")
# For each role, tiers of headers: a header of an earlier tier wins, and two of one tier are unclear.
_HEADERS = {
    "text": (
        "text",
        "fulltext 本文 投稿内容 投稿本文 ツイート本文 ポスト本文 記事本文 テキスト tweettext posttext",
        "content body message tweet post sentence 内容 投稿 ツイート ポスト メッセージ 文章 文 発言",
        "comment review description summary コメント レビュー 口コミ 概要",
        _COMPOUND,
    ),
    "title": ("title headline タイトル 見出し 件名", "productname 商品名 製品名"),
    "visibility": ("visibility 公開範囲",),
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
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_PROSE = re.compile("[ぁ-ヿ一-鿿][。！？]|[ぁ-ん].{20}|.{20}[ぁ-ん]")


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
        self.columns = columns = {role: column for role in _HEADERS if (column := self._choose(role)) is not None}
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

    def _is_prose(self, column: Any, sample: Sequence[Any]) -> bool:
        """Whether a column with an unknown header holds sentences, or more Japanese than the title does."""
        cells, titles = ("\n".join(str(row[it])[:1000] for row in sample) for it in (column, self.columns["text"]))
        return bool(_PROSE.search(cells)) or len(_JAPANESE.findall(cells)) > max(len(titles), 4)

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
                return "without text"
            raise ValueError("the text is not a string; quote it, or name another field with --text-column")
        post = MarkedPost(text) if self._options.spans else Post(text)
        if identifier is not None:
            value = record[identifier]
            post.id = (value.strip() or None) if type(value) is str else value if type(value) is int else _label(value)
        if author is not None:
            post.author = _label(record[author])
        if url is not None:
            post.url = _label(record[url])
        if time is not None:
            post.time = self._time(record[time], None if date is None else record[date])
        if isinstance(post, MarkedPost):
            post.start, post.end, post.name = _span(text, {role: record[it] for role, it in self.columns.items()})
        return post

    def _time(self, value: Any, date: Any) -> datetime | None:
        if date and (not value or _CLOCK.match(str(value))):
            value = f"{date} {value or ''}"
        try:
            return check_time(parse_time(value)) if self._options.chronological else parse_time(value)
        except ValueError as error:
            if self._options.chronological and value is not None and str(value).strip():
                raise ValueError(f"{error}, or name another column with --time-column") from None
            return None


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
