"""`collect` on documents: read them all, register what passes, then store them, which counts each entry."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hatsumimi.collect.destination import check_destination, open_destination
from hatsumimi.collect.entries import entries_for
from hatsumimi.collect.findings import Sifter
from hatsumimi.collect.ledger import Ledger
from hatsumimi.collect.occurrences import OccurrenceFinder
from hatsumimi.collect.settings import THRESHOLD, Tokenizer
from hatsumimi.collect.tokenizers import cutter
from hatsumimi.collect.waiting import Waiting
from hatsumimi.discovery.copies import is_repost
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb import Checkpoint, Entry, KnowledgeBase
from hatsumimi.pipeline.given import PostLike, post_of, several
from hatsumimi.records import Post
from hatsumimi.runners import InProcess, Runner, map_paired, runner_for
from hatsumimi.sources import Batch, Deletion, check_time
from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model

_POSTS_AT_A_TIME = 200


class Collection(NamedTuple):
    entries: list[Entry]
    """The entries of what was found, most posts first, but for any that a person has rejected."""
    added: int
    """By how many entries the knowledge base grew."""


def collect(
    posts: Iterable[PostLike],
    db: str | PathLike[str],
    *,
    tokenizer: Tokenizer | str = Tokenizer.IPADIC,
    threshold: float = THRESHOLD,
    min_count: int = 1,
    model: str | PathLike[str] | None = None,
    jobs: int = 1,
) -> Collection:
    """Register the names and terms of some documents that the tokenizer cuts, and store the documents."""
    given = (post for number, post in enumerate(several(posts), 1) for post in _public(post, number))
    batches = (Batch(chunk) for chunk in iter(lambda: list(islice(given, _POSTS_AT_A_TIME)), []))
    folder = None if model is None else Path(model)
    return collect_batches(batches, Path(db), tokenizer, threshold, min_count, folder, runner_for(jobs))


def collect_batches(
    batches: Iterable[Batch],
    db: Path,
    tokenizer: Tokenizer | str,
    threshold: float,
    min_count: int,
    folder: Path | None,
    runner: Runner,
    count: Callable[[Batch], None] = lambda _: None,
) -> Collection:
    """Nothing is written until every document has been read. `count` is told of each batch."""
    if not 0 < threshold <= 1:
        raise HatsumimiError(f"the threshold {threshold} will not do; give a probability above 0, up to 1")
    cut, model = cutter(tokenizer), Model(folder or BUNDLED)
    check_destination(db)
    make_stage = partial(OccurrenceFinder, model if isinstance(runner, InProcess) else folder or BUNDLED)
    deletions: list[Deletion] = []
    with closing(Waiting()) as waiting:
        with Ledger() as ledger:
            for batch, found in map_paired(runner, make_stage, map(_storable, batches), _texts):
                count(batch)
                ledger.add(_texts(batch), found)
                waiting.add(batch.posts, found.mentions)
                deletions += batch.deletions
            names = entries_for(Sifter(model, ledger, cut, threshold, min_count).findings())
        with open_destination(db, model) as kb:
            before = kb.count()
            kb.register(names)
            _store(kb, model, waiting, deletions)
            kb.link()
            added = max(kb.count() - before, 0)
            entries = [entry for entry in kb.entries_named(name.name for name in names) if entry.status != "rejected"]
    return Collection(sorted(entries, key=lambda entry: (-entry.count, entry.name)), added)


def _public(given: PostLike, number: int) -> list[Post]:
    post = post_of(given, number)
    if post and post.id is None:
        post.id = number
    return [post] if post and post.text.strip() else []


def _storable(batch: Batch) -> Batch:
    """Without reposts, as `discover` stores posts. A document with an absurd time is read as one with none."""
    posts = [post for post in batch.posts if not is_repost(post.text)]
    batch.skipped["repost"] += len(batch.posts) - len(posts)
    for post in posts:
        try:
            post.time = post.time and check_time(post.time)
        except ValueError:
            post.time = None
    batch.posts = posts
    return batch


def _texts(batch: Batch) -> list[str]:
    return [post.text for post in batch.posts]


def _store(kb: KnowledgeBase, model: Model, waiting: Waiting, deletions: list[Deletion]) -> None:
    stored_category = np.array([kb.categories.index(key) for key in model.categories.keys])
    for posts, mentions in waiting.portions():
        mentions[:, 3] = stored_category[mentions[:, 3]]
        kb.store_posts(posts, mentions)
    if deletions:
        ids, authors = [one.id for one in deletions], [one.author for one in deletions]
        kb.commit(Checkpoint(deleted_posts=[*filter(None, ids)], deleted_authors=[*filter(None, authors)]))
