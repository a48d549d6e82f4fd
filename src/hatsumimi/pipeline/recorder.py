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
from hatsumimi.kb import Checkpoint, Decision, Found, KnowledgeBase, Sighting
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
        self._keys = model.categories.keys
        self._decided: set[str] = set()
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
            decisions = self._kb.decisions()
        self._detector.feedback = Feedback([_lesson(decision) for decision in decisions if decision.features])
        self._decided = {key for key in statuses if statuses[key] != "found"} | {fold(d.name) for d in decisions}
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
        rows = _one_for_each_post(step.sightings)
        uses, favoured = step.sightings.take(rows), step.categories[rows].tolist()
        places = uses[["text", "start", "end", "category", "cues"]].tolist()
        names = [posts[text].text[start:end] for text, start, end, _, _ in places]
        are_ordinary = self._are_ordinary(uses, names).tolist()
        for name, place, is_ordinary, category in zip(names, places, are_ordinary, favoured, strict=True):
            key = fold(name)
            sighting = self._pending.sightings.get(key) or self._pending.sightings.setdefault(key, Sighting())
            if is_ordinary:
                sighting.ordinary_count += 1
                continue
            if category >= 0 and key not in self._decided and self._detector.feedback.trusts(self._keys[category]):
                sighting.category = self._categories[key] = self._keys[category]
            self._count(sighting, name, self._categories.get(key, OTHER), posts[place[0]], *place[1:])

    def _count(
        self, sighting: Sighting, name: str, usual: str, post: Post, start: int, end: int, category: int, its_cues: int
    ) -> None:
        sense = usual if category == NO_CATEGORY or self._keys[category] == OTHER else self._keys[category]
        day = day_of(post.time), sense
        sighting.days[day] = sighting.days.get(day, 0) + 1
        if name not in sighting.variants:
            sighting.variants.append(name)
        if len(sighting.evidence) == FIRST_EVIDENCE + LATEST_EVIDENCE:
            del sighting.evidence[FIRST_EVIDENCE]
        sighting.evidence.append(evidence_of(post, start))
        if its_cues & cues.GLOSSED and not sighting.reading:
            sighting.reading, sighting.reading_source = reading_at(name, place_at(post.text, start, end)), "seen"

    def _are_ordinary(self, uses: Array, names: Sequence[str]) -> Array:
        """Where a string that could be plain Japanese stands with nothing to mark it as a name."""
        is_marked = (uses["strength"] >= _SURE_MENTION) | (uses["cues"] & (cues.QUOTED | cues.HASHTAG) > 0)
        is_marked |= (uses["flags"] & PROPOSED == 0) & (uses["category"] != NO_CATEGORY)
        is_phrase = (uses["inner"] & (t.PARTICLE | t.PREDICATE) > 0) & (uses["inner"] & (t.RARE | t.LATIN) == 0)
        return np.asarray(~is_marked & (is_phrase | self._model.is_ordinary(names)))


def _lesson(decision: Decision) -> Lesson:
    """A name whose boundary had to be mended was no name as it was reported."""
    is_name = decision.status != "rejected" and fold(decision.name) == fold(decision.reported_name)
    grounds = msgspec.msgpack.decode(decision.features, type=Grounds)
    return Lesson(grounds, is_name, decision.reported_category, decision.category)


def _one_for_each_post(uses: Array) -> Array:
    """The rows to count: none inside a longer Latin name, and one where a post has both a new sense and an old."""
    is_proposed = uses["flags"] & PROPOSED > 0
    order = np.lexsort((~is_proposed, uses["key"], uses["text"]))
    order = order[(is_proposed | (uses["cues"] & cues.GLUED == 0))[order]]
    keys, texts = uses["key"][order], uses["text"][order]
    is_first = np.append(True, (keys[1:] != keys[:-1]) | (texts[1:] != texts[:-1]))
    return np.asarray(order[is_first[: len(order)]])


def _day_of_hour(hour: int) -> date:
    return day_of(datetime.fromtimestamp(hour * 3600, UTC))
