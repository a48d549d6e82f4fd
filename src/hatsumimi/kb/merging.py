"""Joining names and entries, and parting them."""

from collections.abc import Sequence

from msgspec.json import decode

from hatsumimi.errors import HatsumimiError
from hatsumimi.kb.database import to_json
from hatsumimi.kb.journal import Step
from hatsumimi.kb.readings import fitted_reading
from hatsumimi.kb.records import AliasStatus
from hatsumimi.kb.spellings import Owner, is_linked_spelling, owner_of
from hatsumimi.text.fold import fold


class Merging(Step):
    """A step that may change which entry a name belongs to."""

    def merge(self, entry: int, into: int) -> None:
        members = self._sql.execute("SELECT id FROM entries WHERE id = ?1 OR merged_into = ?1", (entry,)).fetchall()
        for (member,) in members:
            self.set(member, merged_into=into)
        self._keep_work(entry, into)

    def link(self, entry: int, name: str) -> None:
        """Make a name one of an entry's. If it is another entry's own name, that entry is merged in."""
        owner = owner_of(self._sql, fold(name))
        if owner and owner.head != entry and not self._is_linked_spelling(owner, name):
            self.merge(owner.head, entry)
        elif not owner or owner.head != entry:
            if owner:
                self._take_from(owner, name)
            self._add_spelling(entry, name)

    def unlink(self, entry: int, name: str) -> None:
        """Take a name from an entry. One that was an entry is one again, with the names that were linked to it."""
        key, owner = fold(name), owner_of(self._sql, fold(name))
        if not owner or owner.head != entry:
            return
        main_key = fold(self._name_of(entry))
        if key == main_key:
            raise HatsumimiError(f"{name!r} is the entry's main name; correct the name, or reject the entry")
        main_owner = owner_of(self._sql, main_key) or owner
        if owner.entry not in (entry, main_owner.entry) and fold(self._name_of(owner.entry)) == key:
            for member in self._linked_to(owner.entry, entry):
                self.set(member, merged_into=None if member == owner.entry else owner.entry)
        else:
            self._remember(key)
            self._sql.execute("DELETE FROM spellings WHERE key = ?", (key,))
        self._before.unlinked.append(entry)

    def note_alias(
        self,
        entry: int,
        name: str,
        status: AliasStatus,
        grounds: tuple[str, float, Sequence[int]] | None = None,
    ) -> None:
        """Record what a name is to an entry. The grounds are a reason, a score and posts; by default the earlier."""
        key = fold(name)
        rows = self._sql.execute("SELECT * FROM aliases WHERE key = ?", (key,)).fetchall()
        self._before.aliases.setdefault(key, rows)
        query = "SELECT id FROM entries WHERE id = ?1 OR merged_into = ?1"
        family = {member for (member,) in self._sql.execute(query, (entry,))}
        earlier = [row for row in rows if row[0] in family]
        self._sql.executemany("DELETE FROM aliases WHERE entry = ? AND key = ?", [row[:2] for row in earlier])
        why = (*grounds[:2], to_json(grounds[2])) if grounds else earlier[0][4:] if earlier else ("given", 1.0, "[]")
        self._sql.execute("INSERT INTO aliases VALUES (?, ?, ?, ?, ?, ?, ?)", (entry, key, name, status, *why))

    def _is_linked_spelling(self, owner: Owner, name: str) -> bool:
        return is_linked_spelling(self._sql, owner, fold(name))

    def _take_from(self, owner: Owner, name: str) -> None:
        """A person's word outweighs a link that the program made."""
        if self._is_linked_spelling(owner, name):
            self.unlink(owner.head, name)
            self.note_alias(owner.head, name, "rejected")

    def _linked_to(self, member: int, head: int) -> list[int]:
        """A merged entry, and those that came into its head by way of it."""
        query = """WITH RECURSIVE linked (id) AS (
                       SELECT ?1 UNION SELECT other.id FROM linked CROSS JOIN aliases ON aliases.entry = linked.id
                       CROSS JOIN spellings USING (key) CROSS JOIN entries other ON other.id = spellings.entry
                       WHERE aliases.status IN ('linked', 'accepted') AND other.merged_into = ?2)
                   SELECT id FROM linked"""
        return [entry for (entry,) in self._sql.execute(query, (member, head))]

    def _keep_work(self, entry: int, into: int) -> None:
        """What a person gave an entry goes to the one that takes it in, unless that has its own."""
        query = "SELECT name, status, categories, categories_given, reading, reading_source FROM entries WHERE id = ?"
        name, status, categories, is_given, reading, source = self._sql.execute(query, (entry,)).fetchone()
        its_name, its_status, _, its_is_given, _, its_source = self._sql.execute(query, (into,)).fetchone()
        query = "SELECT about FROM entries WHERE id IN (?1, ?2) AND about IS NOT NULL ORDER BY about = '', id = ?1"
        for (about,) in self._sql.execute(f"{query} LIMIT 1", (entry, into)).fetchall():
            self.set(into, about=about)
        if status == "accepted" and its_status == "found":
            self.set(into, status=status)
        if is_given and not its_is_given:
            self.set_categories(into, decode(categories))
        if reading and source == "given" != its_source and (fitted := fitted_reading(name, reading, its_name)):
            self.set_reading(into, fitted)
