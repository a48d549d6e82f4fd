"""How the `kb` commands print entries."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hatsumimi.cli.output import Column, Format, Highlighted, Output, write

if TYPE_CHECKING:
    from hatsumimi.kb import Alias, DayCount, Entry
    from hatsumimi.records import Evidence

_COLUMNS = {
    "name": 28, "category": 18, "status": 8, "score": 5, "novelty": 11, "count": 6, "trend": 7, "detected_at": 16,
    "reading": 0,
}  # fmt: skip
CAUGHT_UP_COLUMNS = {"name": 28, "category": 18, "detected_at": 16, "listed_on": 10, "days_ahead": 0}
_ALIAS_COLUMNS = {"entry": 28, "alias": 28, "status": 9, "kind": 11, "score": 5, "evidence": 0}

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


def print_aliases(aliases: "Sequence[Alias]", format: Format) -> None:
    output = Output(format, [Column(*column) for column in _ALIAS_COLUMNS.items()])
    rows = ((alias.entry_name, alias.name, alias.status, alias.kind, alias.score, _grounds(alias)) for alias in aliases)
    write(output.header() + output.encode(aliases, rows))


def _grounds(alias: "Alias") -> Highlighted:
    text = alias.evidence[0].text if alias.evidence else ""
    start = text.find(alias.name)
    return Highlighted(text, [(start, start + len(alias.name))] * (start >= 0), around=24)


def print_details(
    entry: "Entry",
    aliases: "Sequence[Alias]",
    days: "Sequence[DayCount]",
    evidence: "Sequence[Evidence]",
    format: Format,
) -> None:
    from msgspec.structs import asdict

    if format is Format.CSV:
        print_entries([entry], format)
        return
    fields = asdict(entry)
    rows: list[Sequence[object]] = [
        (field, _cell(entry, field)) for field, value in fields.items() if value and field not in ("id", "categories")
    ]
    rows += [("alias", f"{alias.name} ({alias.kind}, {alias.status}, {alias.score:.2f})") for alias in aliases]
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
    write(output.encode([fields | {"aliases": aliases, "days": days, "evidence": evidence}], rows))


def _cell(entry: "Entry", field: str) -> object:
    value = entry.categories if field == "category" else getattr(entry, field)
    return ", ".join(value) if isinstance(value, list) else value


def _highlighted(text: str, entry: "Entry") -> Highlighted:
    spans = [(at, at + len(name)) for name in (entry.name, *entry.variants) if (at := text.find(name)) >= 0]
    return Highlighted(text, spans[:1], around=30)
