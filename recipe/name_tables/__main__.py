"""Build the tables of names: `python -m recipe.name_tables DATA SYNONYMS.json`.

It reads Debian's edict, enamdict, kanjidic and unicode-data, and SudachiDict. SYNONYMS.json is Sudachi's synonym
dictionary, as the npm package sudachi-synonyms-dictionary has it.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from hatsumimi.names.index import TABLES, write_index
from recipe.name_tables.aliases import alias_rows, initials_table
from recipe.name_tables.alignment import kanji_sounds
from recipe.name_tables.kanji_readings import reading_tables
from recipe.name_tables.latin_readings import latin_table
from recipe.name_tables.sources import listed_names
from recipe.name_tables.spellings import kanji_variants, open_ended_words


def write_rows(name: str, rows: Iterable[Sequence[str]]) -> None:
    (TABLES / f"{name}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8", newline="\n")


def build(data: Path, synonyms: Path) -> None:
    """In this order, since each step uses the tables before it."""
    listed = listed_names(data)
    write_rows("kanji", kanji_variants(listed))
    write_rows("long_vowels", open_ended_words())
    write_rows("aliases", alias_rows(synonyms))
    write_index(TABLES / "initials.npz", initials_table())
    write_index(TABLES / "sounds.npz", {kanji: " ".join(sounds) for kanji, sounds in kanji_sounds().items()})
    write_index(TABLES / "latin.npz", latin_table(listed))
    names, words = reading_tables(listed)
    write_index(TABLES / "words.npz", words)
    write_index(TABLES / "names.npz", names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("synonyms", type=Path)
    arguments = parser.parse_args()
    build(arguments.data, arguments.synonyms)
