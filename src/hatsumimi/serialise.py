"""Records as JSON Lines for programs and as CSV for spreadsheets."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec

from hatsumimi.records import JAPAN

_ENCODER = msgspec.json.Encoder()

# Legal in JSON, but terminals obey C1 controls and some readers split lines at U+2028 and U+2029.
# Two patterns, since each with its literal prefix is searched far faster than their union.
_BETTER_ESCAPED = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2\x80[\xa8\xa9]"))
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def json_lines(records: Sequence[object]) -> bytes:
    """UTF-8 JSON, a record a line. A lone surrogate is written as its escape."""
    try:
        data = _ENCODER.encode_lines(records)
    except UnicodeEncodeError:
        lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in msgspec.to_builtins(records))
        data = "".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace")
    for pattern in _BETTER_ESCAPED:
        data = pattern.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), data)
    return data


def printable(text: str) -> str:
    """Swap each character that could drive a terminal for a visible one, so that offsets still hold."""
    return _UNPRINTABLE.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 CSV in which no cell is a formula. Excel needs `codecs.BOM_UTF8` before the first row."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_csv_cell, row) for row in rows)
    return buffer.getvalue().encode()


def _csv_cell(value: object) -> object:
    if isinstance(value, datetime):
        # Excel takes a time with a zone for text, which it cannot group by day or chart.
        return f"{value.astimezone(JAPAN):%Y-%m-%d %H:%M:%S}"
    if isinstance(value, str):
        return "'" * bool(_FORMULA.match(value)) + "\r\n".join(map(printable, value.split("\r\n")))
    return value
