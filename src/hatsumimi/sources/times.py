"""Times as people and services write them."""

import re
import unicodedata
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from time import time as clock

from hatsumimi.records import JAPAN

_YEAR_FIRST = re.compile(
    r"""(?:(?P<era>令和|平成|R|H)(?P<era_year>\d\d?|元)|(?P<year>\d{4}))\ ?[-/.年]\ ?
    (?P<month>\d\d?)\ ?[-/.月]\ ?(?P<day>\d\d?)日?(?:\ ?\(\w{1,3}\)|\ ?\w曜日?)?
    (?:[T,\ ]*(?P<half_before>午前|午後)?\ ?(?P<hour>\d\d?)[:時](?:(?P<minute>\d\d?)[:分]?)?
       (?:(?P<second>\d\d?(?:\.\d{1,9})?)秒?)?\ ?(?P<half_after>[AP]M)?)?
    \ ?\(?(?P<zone>Z|UTC|GMT)?\)?\ ?(?P<offset>[+-]\d\d:?(?:\d\d)?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_ERA_STARTS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988}
# RFC 822 and X's form. The library passes over what it does not know, such as PM, so the shape is checked first.
_MONTH_NAMED = re.compile(
    r"(?:[A-Za-z]{3,9},? )?(?:\d\d? [A-Za-z]{3,9} \d{2,4}|[A-Za-z]{3} \d\d?)(?: \d\d?:\d\d(?::\d\d)?)?"
    r"(?: (?:[+-]\d{4}|UTC?|GMT|Z|[ECMP][SD]T))?(?: \d{4}| \(.{1,9}\))?"
)
_JAPANS_ZONE = re.compile(
    r"(?: ?\+09:?00)? ?[(\[]?(?:JST|Asia/Tokyo|日本時間|(?:GMT|UTC)?\+9(?::?00)?(?![\d:]))[)\]]?", re.I
)
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d{6}(?:\d{4}|\d{6})?")
_DAY = 86_400
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1, 9, tzinfo=JAPAN)
_UNIX_EPOCH_DAY = _UNIX_EPOCH.toordinal()


def parse_time(value: object) -> datetime:
    """Read a time; one without a zone is Japan's. The ValueError says what is wrong and how to mend it."""
    try:
        time = value if isinstance(value, datetime) else _parse(str(value))
        if not 1000 < time.year < 9000:
            raise ValueError
    except (ValueError, OverflowError):
        shown = str(value)[:40]
        fault = "the order of day and month is unclear in" if _YEAR_LAST.match(shown) else "cannot read the time"
        raise ValueError(f"{fault} {shown!r}; write it as 2026-04-01 07:00") from None
    return time if time.tzinfo else time.replace(tzinfo=JAPAN)


def check_time(time: datetime) -> datetime:
    """Refuse a time that only a wrong clock or an empty field gives, since one such post would shift every trend."""
    # The date alone settles most times, and is far quicker to get than the instant.
    if 2 < time.toordinal() - _UNIX_EPOCH_DAY < clock() / _DAY + 5:
        return time
    seconds = (time if time.tzinfo else time.replace(tzinfo=JAPAN)).timestamp()
    if seconds > clock() + 7 * _DAY:
        raise ValueError(f"the time {time:%Y-%m-%d %H:%M} is over 7 days ahead; correct it, or this machine's clock")
    if abs(seconds) <= _DAY:
        raise ValueError(f"the time {time:%Y-%m-%d %H:%M} is the Unix epoch, which means none; correct or empty it")
    return time


def post_time(value: object, chronological: bool) -> datetime | None:
    """The time in a cell or a field. A wrong one is none, unless times matter."""
    try:
        return check_time(parse_time(value)) if chronological else parse_time(value)
    except ValueError as error:
        if chronological and value is not None and str(value).strip():
            raise ValueError(f"{error}, or name another column with --time-column") from None
        return None


def _parse(text: str) -> datetime:
    if text[4:5] == "-":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    text = _JAPANS_ZONE.sub(" +0900", " ".join(unicodedata.normalize("NFKC", text[:100]).split()))
    if _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    if _NUMBER.fullmatch(text):
        return _from_number(float(text))
    if match := _YEAR_FIRST.fullmatch(text):
        return _from_parts(match)
    if not _MONTH_NAMED.fullmatch(text := re.sub(r"(?:GMT|UTC)?([+-]\d\d):?(\d\d)", r"\1\2", text)):
        return datetime.fromisoformat(text)
    return parsedate_to_datetime(text.replace("-0000", "+0000") if ":" in text else f"{text} 00:00")


def _from_number(number: float) -> datetime:
    """Excel's days, or Unix seconds, milliseconds, microseconds or nanoseconds: their ranges do not overlap."""
    if 30_000 < number < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 1e10:
            return _UNIX_EPOCH + timedelta(microseconds=number * (1e6 / per_second))
    raise ValueError


def _from_parts(parts: re.Match[str]) -> datetime:
    year = int(parts["year"] or _ERA_STARTS[parts["era"].upper()] + int(parts["era_year"].replace("元", "1")))
    hour, minute, second = int(parts["hour"] or 0), int(parts["minute"] or 0), float(parts["second"] or 0)
    if half := parts["half_before"] or parts["half_after"]:
        hour = hour % 12 + 12 * (half.upper() in ("午後", "PM"))
    # Japanese schedules run on past midnight, to 25:00 and beyond.
    if hour > 30 or minute > 59 or second >= 61:
        raise ValueError
    offset = parts["offset"] or ("Z" if parts["zone"] else "+09")
    day = datetime.fromisoformat(f"{year:04}-{int(parts['month']):02}-{int(parts['day']):02}T00:00{offset}")
    return day + timedelta(hours=hour, minutes=minute, seconds=second)
