"""A model whose names keep up with a knowledge base that is being written."""

from collections.abc import Sequence
from math import inf
from pathlib import Path
from threading import Lock
from time import monotonic

import hatsumimi
from hatsumimi.kb.entities import EntityModel, Entries
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model

REFRESH_SECONDS = 10.0

Names = Entries


def names_in(db: Path) -> Names:
    with hatsumimi.KnowledgeBase.open(db) as kb:
        return Entries.of(kb)


class CurrentModel:
    """Call it for the model. Safe to share between threads. A machine without the file gets its `names_in`."""

    def __init__(self, folder: Path | None, db: Path | Names | None) -> None:
        self._model: Model = (EntityModel if db else Model)(folder or BUNDLED)
        self._db = None if isinstance(db, Entries) else db
        if isinstance(db, Entries):
            self._learn(db)
        self._changes: object = None
        self._lock = Lock()
        self._refresh()

    def __call__(self) -> Model:
        with self._lock:
            if monotonic() - self._checked >= REFRESH_SECONDS:
                self._refresh()
            return self._model

    def expire(self) -> None:
        """Look at the knowledge base on the next call."""
        self._checked = -inf

    def check_keys(self, keys: Sequence[str] | None) -> None:
        """Refuse an unknown category before any work."""
        for key in keys or ():
            self._model.categories.index(key)

    def _refresh(self) -> None:
        self._checked = monotonic()
        if self._db:
            with hatsumimi.KnowledgeBase.open(self._db) as kb:
                if (changes := kb.changes()) != self._changes:
                    self._learn(Entries.of(kb))
                    self._changes = changes

    def _learn(self, entries: Entries) -> None:
        if isinstance(self._model, EntityModel):
            self._model = self._model.with_entries(entries)
