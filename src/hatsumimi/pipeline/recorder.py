"""Keeping a detector and a knowledge base in step."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime

import msgspec
import numpy as np

from hatsumimi.categories import OTHER
from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.discovery.description import place_at, reading_at
from hatsumimi.discovery.detector import Detector, Step
from hatsumimi.discovery.feedback import Feedback, Grounds, Lesson
from hatsumimi.discovery.reports import Report, evidence_of
from hatsumimi.discovery.tally import DATED_POSTS
from hatsumimi.discovery.uses import NO_CATEGORY, PROPOSED
from hatsumimi.kb import Checkpoint, Found, KnowledgeBase, Sighting
from hatsumimi.kb.checkpoints import FIRST_EVIDENCE, LATEST_EVIDENCE
from hatsumimi.kb.spellings import storable
from hatsumimi.kb.trend import day_of
from hatsumimi.records import NewName, Post
from hatsumimi.sources import Batch
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array

_SURE_MENTION = 0.5


class Recorder:
    """Gathers what batches bring into a checkpoint, which holds results, state and positions together."""

    def __init__(self, kb: KnowledgeBase, detector: Detector, model: Model) -> None:
        self._kb, self._detector, self._model = kb, detector, model
        self._pending = Checkpoint()
        self._pending_digests: set[int] = set()
        self._categories: dict[str, str] = {}
        self._titles = np.zeros(0, np.uint64)
        self._changes: tuple[int, int] | None = None
        self.is_pending = False

    def catch_up(self) -> None:
        """Take in what people have decided or imported, if nothing waits to be stored."""
        changes = self._kb.changes()
        if self.is_pending or (changes.decisions, changes.titles) == self._changes:
            return
        with self._kb.snapshot():
            if not self._changes or changes.titles != self._changes[1]:
                self._titles = name_keys(self._kb.known_keys())
            statuses = self._kb.keys()
            self._categories = {fold(name): categories[0] for name, categories in self._kb.names().items()}
            self._detector.feedback = Feedback(self._lessons())
        keys, is_rejected = name_keys([*statuses]), np.array([s == "rejected" for s in statuses.values()], np.bool_)
        self._detector.know(counted=keys[~is_rejected], silent=np.concatenate([keys[is_rejected], self._titles]))
        self._changes = changes.decisions, changes.titles

    def first_sight(self, digests: Sequence[int]) -> list[bool]:
        stored, answers = self._kb.counted(digests), []
        for digest in digests:
            answers.append(digest not in stored and digest not in self._pending_digests)
            self._pending_digests.add(digest)
        return answers

    def add(self, batch: Batch, step: Step) -> None:
        pending, self.is_pending = self._pending, True
        pending.found += map(self._found, step.reports)
        self._add_sightings(batch.posts, step)
        pending.positions |= batch.positions
        pending.deleted_posts += [deletion.id for deletion in batch.deletions if deletion.id is not None]
        pending.deleted_authors += [deletion.author for deletion in batch.deletions if deletion.author is not None]

    def commit(self) -> list[NewName]:
        """Store all that is pending, and give the reports that are news."""
        self._pending.state, self._pending.post_hashes = self._detector.changes(), [*self._pending_digests]
        news = self._kb.commit(self._pending)
        self._pending, self._pending_digests, self.is_pending = Checkpoint(), set(), False
        return news

    def _lessons(self) -> list[Lesson]:
        return [
            Lesson(
                msgspec.msgpack.decode(decision.features, type=Grounds),
                decision.status != "rejected" and fold(decision.name) == fold(decision.reported_name),
                decision.reported_category,
                decision.category,
            )
            for decision in self._kb.decisions()
            if decision.features
        ]

    def _found(self, report: Report) -> Found:
        name = report.new_name
        self._categories[fold(name.name)] = name.category
        hours = [hour for hour in report.history["hours"][: min(name.count, DATED_POSTS)].tolist() if hour]
        days = Counter((_day_of_hour(hour), name.category) for hour in hours)
        # Only the latest posts before a report are remembered by day.
        days[day_of(name.first_seen), name.category] += name.count - len(hours)
        grounds = msgspec.structs.replace(report.grounds, kinds=[*map(storable, report.grounds.kinds)])
        return Found(name, msgspec.msgpack.encode(grounds), dict(days))

    def _add_sightings(self, posts: Sequence[Post], step: Step) -> None:
        uses = _clearest_by_name(step.sightings)
        is_proposed = uses["flags"] & PROPOSED > 0
        uses = uses.compress(is_proposed | (uses["cues"] & cues.GLUED == 0))
        names = [posts[text].text[start:end] for text, start, end in uses[["text", "start", "end"]].tolist()]
        keys = self._model.categories.keys
        columns = uses["text"], uses["start"], uses["end"], uses["category"], uses["cues"] & cues.GLOSSED
        rows = zip(names, self._are_ordinary(uses, names).tolist(), *(c.tolist() for c in columns), strict=True)
        for name, is_ordinary, text, start, end, category, is_glossed in rows:
            post, key = posts[text], fold(name)
            sighting = self._pending.sightings.get(key) or self._pending.sightings.setdefault(key, Sighting())
            if is_ordinary:
                sighting.ordinary_count += 1
                continue
            sense = keys[category] if category != NO_CATEGORY and keys[category] != OTHER else self._categories.get(key)
            day = day_of(post.time), sense or OTHER
            sighting.days[day] = sighting.days.get(day, 0) + 1
            if name not in sighting.variants:
                sighting.variants.append(name)
            if len(sighting.evidence) == FIRST_EVIDENCE + LATEST_EVIDENCE:
                del sighting.evidence[FIRST_EVIDENCE]
            sighting.evidence.append(evidence_of(post, start))
            if is_glossed and not sighting.reading:
                sighting.reading, sighting.reading_source = reading_at(name, place_at(post.text, start, end)), "seen"

    def _are_ordinary(self, uses: Array, names: Sequence[str]) -> Array:
        """Where a string that could be plain Japanese stands with nothing to mark it as a name."""
        is_marked = (uses["strength"] >= _SURE_MENTION) | (uses["cues"] & (cues.QUOTED | cues.HASHTAG) > 0)
        is_marked |= (uses["flags"] & PROPOSED == 0) & (uses["category"] != NO_CATEGORY)
        is_phrase = (uses["inner"] & (t.PARTICLE | t.PREDICATE) > 0) & (uses["inner"] & (t.RARE | t.LATIN) == 0)
        return np.asarray(~is_marked & (is_phrase | self._model.is_ordinary(names)))


def _clearest_by_name(uses: Array) -> Array:
    """One row for each post and name, though a post may use a string in its new sense and in an old one."""
    order = np.lexsort((-(uses["flags"] & PROPOSED), uses["key"], uses["text"]))
    keys, texts = uses["key"][order], uses["text"][order]
    return uses.take(order[np.append(True, (keys[1:] != keys[:-1]) | (texts[1:] != texts[:-1]))[: len(order)]])


def _day_of_hour(hour: int) -> date:
    return day_of(datetime.fromtimestamp(hour * 3600, UTC))
