"""How the `kb` commands print entries."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hatsumimi.cli.output import Column, Format, Highlighted, Output, write

if TYPE_CHECKING:
    from hatsumimi.kb import DayCount, Entry
    from hatsumimi.records import Evidence

_COLUMNS = {
    "name": 28, "category": 18, "status": 8, "score": 5, "count": 6, "trend": 7, "detected_at": 16, "reading": 0,
}  # fmt: skip
CAUGHT_UP_COLUMNS = {"name": 28, "category": 18, "detected_at": 16, "listed_on": 10, "days_ahead": 0}

_DAYS_SHOWN = 14
_BAR_CELLS = 30


def print_entries(entries: "Sequence[Entry]", format: Format, columns: dict[str, int] | None = None) -> None:
    if format is Format.CSV:
        from hatsumimi.export.listings import entries_as_csv

        write(entries_as_csv(entries))
        return
    columns = columns or _COLUMNS
    output = Output(format, [Column(*column) for column in columns.items()])
    rows = ([_cell(entry, column) for column in columns] for entry in entries)
    write(output.header() + output.encode(entries, rows))


def print_details(entry: "Entry", days: "Sequence[DayCount]", evidence: "Sequence[Evidence]", format: Format) -> None:
    from msgspec.structs import asdict

    if format is Format.CSV:
        print_entries([entry], format)
        return
    fields = asdict(entry)
    rows: list[Sequence[object]] = [
        (field, _cell(entry, field)) for field, value in fields.items() if value and field not in ("id", "categories")
    ]
    senses: Counter[str] = Counter()
    totals: Counter[object] = Counter()
    for day in days:
        senses[day.category] += day.count
        totals[day.day] += day.count
    if days:
        rows += [("senses", ", ".join(f"{sense} {count:,}" for sense, count in senses.most_common())), ("", "")]
    shown = list(totals.items())[-_DAYS_SHOWN:]
    peak = max((count for _, count in shown), default=1)
    rows += [(day, f"{'█' * max(1, count * _BAR_CELLS // peak)} {count:,}") for day, count in shown]
    rows += [("", "")] * bool(evidence)
    rows += [(post.time or post.id, _highlighted(post.text, entry)) for post in evidence]
    output = Output(format, [Column("field", 16), Column("value")])
    write(output.encode([fields | {"days": days, "evidence": evidence}], rows))


def _cell(entry: "Entry", field: str) -> object:
    value = entry.categories if field == "category" else getattr(entry, field)
    return ", ".join(value) if isinstance(value, list) else value


def _highlighted(text: str, entry: "Entry") -> Highlighted:
    spans = [(at, at + len(name)) for name in (entry.name, *entry.variants) if (at := text.find(name)) >= 0]
    return Highlighted(text, spans[:1], around=30)
