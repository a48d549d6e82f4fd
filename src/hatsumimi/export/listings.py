"""Targets that list names with their categories: spaCy's EntityRuler patterns, and a spreadsheet."""

import codecs
from collections.abc import Iterable
from io import BytesIO
from itertools import chain, islice

from hatsumimi.export.harm import unvouched
from hatsumimi.export.job import Job
from hatsumimi.kb import Entry
from hatsumimi.kb.additions import LIST_SEPARATOR
from hatsumimi.serialise import csv_lines, json_lines

ENTRY_COLUMNS = (
    "name", "category", "reading", "variants", "status", "score", "count", "categories", "hypernym", "full_form",
    "first_seen", "detected_at", "listed_on", "days_ahead", "novelty", "novelty_score", "is_term",
)  # fmt: skip
_LINES_A_BATCH = 50_000


def write_spacy(job: Job) -> bytes:
    words = job.words()
    words = job.without(words, list(unvouched(words)) if job.is_ordinary else [])
    content = BytesIO()
    for at in range(0, len(words), _LINES_A_BATCH):
        # spaCy joins a label and an id with "||".
        patterns = [
            {"label": word.category, "pattern": word.surface, "id": word.name.replace("|", "｜")}
            for word in words[at : at + _LINES_A_BATCH]
        ]
        content.write(json_lines(patterns))
    return content.getvalue()


def write_csv(job: Job) -> bytes:
    return entries_as_csv(chain.from_iterable(job.pages()))


def entries_as_csv(entries: Iterable[Entry]) -> bytes:
    rows = ((getattr(entry, column) for column in ENTRY_COLUMNS) for entry in entries)
    cells = ([LIST_SEPARATOR.join(cell) if isinstance(cell, list) else cell for cell in row] for row in rows)
    content = BytesIO()
    content.write(codecs.BOM_UTF8 + csv_lines([ENTRY_COLUMNS]))
    while batch := list(islice(cells, _LINES_A_BATCH)):
        content.write(csv_lines(batch))
    return content.getvalue()
