"""Reading a user's list of names to match."""

import re
from pathlib import Path

from hatsumimi.categories import default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.names.kana import IS_READING, katakana, plain
from hatsumimi.names.things import Thing
from hatsumimi.sources import open_binary
from hatsumimi.sources.columns import header_key
from hatsumimi.sources.decoding import text_of
from hatsumimi.sources.formats import JSON_START
from hatsumimi.sources.lists import rows_by_role
from hatsumimi.sources.tables import is_workbook

_HEADERS = (
    "名前", "名称", "表記", "氏名", "会社名", "企業名", "社名", "法人名", "商号", "商号又は名称", "取引先", "取引先名",
    "顧客名", "団体名", "組織名", "店名", "店舗名", "商品名", "製品名", "company", "company name", "organization",
    "product", "title",
)  # fmt: skip
_OTHER_ROLES = {
    "second": (),  # Only a table without a header fills it.
    "category": ("カテゴリ", "カテゴリー"),
    "reading": ("kana", "yomi", "読み", "よみ", "ヨミ", "ふりがな", "フリガナ"),
}


def read_things(path: Path | str, column: str | None, category: str | None, encoding: str | None) -> list[Thing]:
    """One name a line, or a table with a column of names and perhaps their categories and readings."""
    headers = {*map(header_key, [column] if column else ["name", *_HEADERS])}
    with open_binary(path) as stream:
        text = None if is_workbook(stream) else text_of(stream, encoding)
        first_line = (text or "").lstrip()[:10_000].partition("\n")[0].strip()
        has_header = bool(headers & {*map(header_key, re.split("[,;\t]", first_line))})
        is_table = has_header or column or "\t" in first_line or stream.suffix in (".csv", ".tsv")
        if text is not None and not is_table and not JSON_START.match(text):
            return [Thing(name, category) for line in text.split("\n") if (name := line.strip())]
        roles = {column or "name": () if column else _HEADERS} | _OTHER_ROLES
        rows = [cells for _, cells in rows_by_role(stream, text, roles)]
    keys = {label: known.key for known in default_categories() for label in (known.key, known.ja)}
    if any(row["second"] and row["second"] not in keys for row in rows):
        wanted = f"no column {column!r}" if column else "several columns, and no header says which holds the names"
        raise HatsumimiError(f"{stream.label}: {wanted}; give its header with --column")
    return [
        Thing(
            row[column or "name"], keys.get(row["category"] or row["second"], category), reading=_kana(row["reading"])
        )
        for row in rows
    ]


def _kana(cell: str) -> str | None:
    return kana if cell and IS_READING.fullmatch(kana := katakana(plain(cell))) else None
