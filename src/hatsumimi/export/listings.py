"""Targets that list names with their categories: spaCy's EntityRuler patterns, and a spreadsheet."""

import codecs
from collections.abc import Iterable
from itertools import chain

from hatsumimi.export.harm import unvouched
from hatsumimi.export.job import Job
from hatsumimi.kb import Entry
from hatsumimi.kb.additions import LIST_SEPARATOR
from hatsumimi.serialise import csv_lines, json_lines

ENTRY_COLUMNS = (
    "name", "category", "reading", "variants", "status", "score", "count", "categories", "hypernym", "full_form",
    "first_seen", "detected_at", "listed_on", "days_ahead",
)  # fmt: skip


def write_spacy(job: Job) -> bytes:
    words = job.words()
    words = job.without(words, list(unvouched(words)) if job.is_ordinary else [])
    # spaCy joins a label and an id with "||".
    patterns = [{"label": word.category, "pattern": word.surface, "id": word.name.replace("|", "｜")} for word in words]
    return json_lines(patterns)


def write_csv(job: Job) -> bytes:
    return entries_as_csv(chain.from_iterable(job.pages()))


def entries_as_csv(entries: Iterable[Entry]) -> bytes:
    rows = ((getattr(entry, column) for column in ENTRY_COLUMNS) for entry in entries)
    cells = ([LIST_SEPARATOR.join(cell) if isinstance(cell, list) else cell for cell in row] for row in rows)
    return codecs.BOM_UTF8 + csv_lines(chain([ENTRY_COLUMNS], cells))
