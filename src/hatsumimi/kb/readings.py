"""Readings for the names that people add and trim. `names` is imported late, since reading entries does without it."""

from hatsumimi.kb.records import ReadingSource
from hatsumimi.text.fold import fold


def guessed_reading(name: str, category: str | None) -> str | None:
    from hatsumimi.names import reading_of

    return reading_of(name, category)


def fitted_reading(old_name: str, reading: str, name: str) -> str | None:
    """As much of one name's reading as belongs to another: テクノア, when 株式会社テクノア is trimmed."""
    from hatsumimi.names.glosses import trimmed_reading

    return trimmed_reading(old_name, reading, name)


def reading_after_renaming(
    old_name: str, reading: str | None, source: ReadingSource | None, name: str, category: str
) -> tuple[str | None, ReadingSource | None]:
    """What still fits of a reading that was seen or given, or else a guess. One that a person removed stays so."""
    if fold(name) == fold(old_name) or (source == "given" and not reading):
        return reading, source
    if reading and source != "guessed" and (fitted := fitted_reading(old_name, reading, name)):
        return fitted, source
    guess = guessed_reading(name, category)
    return guess, "guessed" if guess else None
