"""Adding and renaming entries."""

import time
from collections.abc import Mapping

from msgspec.json import decode

from hatsumimi.categories import OTHER
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb.database import to_json
from hatsumimi.kb.merging import Merging
from hatsumimi.kb.readings import guessed_reading, reading_after_renaming
from hatsumimi.kb.records import Addition
from hatsumimi.kb.spellings import checked_about, checked_name, owner_of
from hatsumimi.text.fold import fold


class Edit(Merging):
    """A step with all that a person can do."""

    def add(self, addition: Addition) -> int:
        name, reading = addition.name, addition.reading
        if (owner := owner_of(self._sql, fold(name))) and self._is_linked_spelling(owner, name):
            self.unlink(owner.head, name)
        if owner := owner_of(self._sql, fold(name)):
            entry = owner.head
            query = "SELECT categories FROM entries WHERE id = ? AND status != 'rejected' AND categories_given"
            # A person's category joins those that people gave, and replaces the detector's guess.
            given = [key for (keys,) in self._sql.execute(query, (entry,)) for key in decode(keys)]
            self.set_categories(entry, [*given, addition.category])
            self.set(entry, status="accepted")
            if reading:
                self.set_reading(entry, reading)
        else:
            source = "given" if reading else None
            if not reading and (reading := guessed_reading(name, addition.category)):
                source = "guessed"
            entry = self._sql.execute(
                "INSERT INTO entries (name, categories, categories_given, status, score, reading, reading_source,"
                " entered) VALUES (?, ?, 1, 'accepted', 1, ?, ?, ?) RETURNING id",
                (name, to_json([addition.category]), reading, source, time.time()),
            ).fetchone()[0]
            self._before.created.append(entry)
        self._add_spelling(entry, name)
        for variant in addition.variants:
            if (other := owner_of(self._sql, fold(variant))) and other.head != entry:
                self._take_from(other, variant)
            self._add_spelling(entry, variant)
            if fold(variant) != fold(name):
                self.note_alias(entry, variant, "accepted")
        for excluded in addition.excluded:
            self.unlink(entry, excluded)
            self.note_alias(entry, excluded, "rejected")
        if addition.about is not None:
            self.set_about(entry, addition.about)
        return entry

    def silence(self, name: str) -> int:
        """Make a rejected entry of a string that has none."""
        name = checked_name(name)
        query = "INSERT INTO entries (name, categories, status, score, entered) VALUES (?, ?, 'rejected', 0, ?)"
        entry: int = self._sql.execute(f"{query} RETURNING id", (name, to_json([OTHER]), time.time())).fetchone()[0]
        self._before.created.append(entry)
        self._add_spelling(entry, name)
        return entry

    def set_about(self, entry: int, about: str) -> None:
        self.set(entry, about=checked_about(about))

    def teach(self, entry: int, answers: Mapping[str, bool]) -> None:
        query = "SELECT text, id, about FROM examples WHERE entry = ?"
        earlier = {text: (example, answer) for text, example, answer in self._sql.execute(query, (entry,))}
        for text, is_about in answers.items():
            example, answer = earlier.get(text, (None, None))
            query = "REPLACE INTO examples VALUES (?, ?, ?, ?) RETURNING id"
            self._before.examples[self._sql.execute(query, (example, entry, text, is_about)).fetchone()[0]] = answer

    def rename(self, entry: int, name: str) -> None:
        name = checked_name(name)
        query = "SELECT name, reading, reading_source, json_extract(categories, '$[0]') FROM entries WHERE id = ?"
        old_name, reading, source, category = self._sql.execute(query, (entry,)).fetchone()
        owner = owner_of(self._sql, fold(name))
        self._add_spelling(entry, name)
        self.set(entry, name=name)
        if owner is None:  # A new boundary, not a choice among the variants.
            self._remember(fold(old_name))
            self._sql.execute("UPDATE spellings SET retired = 1 WHERE key = ?", (fold(old_name),))
        reading, source = reading_after_renaming(old_name, reading, source, name, category)
        self.set(entry, reading=reading, reading_source=source)

    def confirm(self, entry: int, alias: str, main: str) -> None:
        """A person merges two names that the program has linked already, perhaps the other way round."""
        if fold(alias) == fold(main):
            raise HatsumimiError("those are one entry already; name two different entries")
        if fold(alias) == fold(self._name_of(entry)):
            self.rename(entry, main)
