"""What the routes work on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock, Timer
from typing import Annotated, Any

from fastapi import Depends, Request

from hatsumimi.current_model import CurrentModel
from hatsumimi.kb import KnowledgeBase
from hatsumimi.pipeline import Discoverer
from hatsumimi.records import NewName, Post

LINGER_SECONDS = 1.0
"""How long the discovery lock is kept for further posts. After that a `discover` command can have it."""


class Service:
    """One knowledge base, which is made if need be, and one model. `discovery` holds options of `Discoverer`."""

    def __init__(self, db: Path, model: Path | None = None, **discovery: Any) -> None:
        self.db = db
        self._start_discovering = partial(Discoverer, db=db, model=model, **discovery)
        self._discoverer: Discoverer | None = None
        self._closer: Timer | None = None
        self._lock = Lock()
        if not db.exists():
            self._start_discovering().close()
        self.model = CurrentModel(model, db)

    @contextmanager
    def reading(self) -> Iterator[KnowledgeBase]:
        with KnowledgeBase.open(self.db) as kb, kb.snapshot():
            yield kb

    @contextmanager
    def editing(self) -> Iterator[KnowledgeBase]:
        """One transaction, so that what a route checks still holds for its edit."""
        with KnowledgeBase.open(self.db) as kb, kb.transaction():
            yield kb
        self.model.expire()

    def forget(self, entry: int) -> None:
        with KnowledgeBase.open(self.db) as kb:
            kb.forget([entry])
        self.model.expire()

    def discover(self, posts: Sequence[Post]) -> list[NewName]:
        with self._lock:
            self._discoverer = self._discoverer or self._start_discovering()
            if self._closer:
                self._closer.cancel()
            try:
                return self._discoverer.answer(posts)
            finally:
                self.model.expire()
                self._closer = Timer(LINGER_SECONDS, self.stop_discovering)
                self._closer.start()

    def stop_discovering(self) -> None:
        with self._lock:
            if self._discoverer:
                self._discoverer.close()
            self._discoverer = None


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service_of)]
