"""Keeping a detector and a knowledge base in step."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np

from hatsumimi.discovery import cues
from hatsumimi.discovery.copies import fingerprints, is_repost
from hatsumimi.discovery.description import place_at, reading_at
from hatsumimi.discovery.detector import Detector, DetectorStep
from hatsumimi.discovery.feedback import Feedback, Grounds, Lesson
from hatsumimi.discovery.reports import Report
from hatsumimi.discovery.tagged import analyse_all
from hatsumimi.discovery.uses import Observations
from hatsumimi.kb import Checkpoint, Decision, Found, KnowledgeBase, Revision
from hatsumimi.kb.spellings import storable
from hatsumimi.records import NewName, Post
from hatsumimi.sources import Batch
from hatsumimi.tagging.dictionary import look_up_all
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array


class Recorder:
    """Gathers what batches bring into a checkpoint. It is also the detector's log of witnesses."""

    def __init__(self, kb: KnowledgeBase, model: Model) -> None:
        self._kb, self._model = kb, model
        self._format_1_until = kb.format_1_until()
        self._titles = np.zeros(0, np.uint64)
        self._changes: tuple[int, int] | None = None
        self._begin()

    def add(self, serial: int, post: Post) -> None:
        self._witnesses[serial] = post

    def get(self, serial: int) -> Post | None:
        return self._witnesses.get(serial) or self._kb.witness(serial)

    def catch_up(self, detector: Detector) -> None:
        """Take in what people have decided or imported, if nothing waits to be stored."""
        changes = self._kb.changes()
        if self.is_pending or (changes.decisions, changes.titles) == self._changes:
            return
        with self._kb.snapshot():
            if not self._changes or changes.titles != self._changes[1]:
                self._titles = name_keys(self._kb.known_keys())
            statuses, decisions = self._kb.keys(), self._kb.decisions()
        detector.feedback = Feedback([_lesson(decision) for decision in decisions if decision.features])
        keys, is_rejected = name_keys([*statuses]), np.array([s == "rejected" for s in statuses.values()], np.bool_)
        detector.know(counted=keys[~is_rejected], silent=np.concatenate([keys[is_rejected], self._titles]))
        self._changes = changes.decisions, changes.titles

    def take_posts(self, posts: Sequence[Post], keys: Sequence[int], seen: Observations) -> Array:
        """Hold the posts that are new for storing, and give each one's index in the checkpoint, or -1."""
        pending, read, indices = self._pending, self._kb.discovered(keys), []
        number = self._kb.post_count()
        for post, key in zip(posts, keys, strict=True):
            if key in read or key in self._keys or is_repost(post.text):
                indices.append(-1)
                continue
            indices.append(len(pending.posts))
            self._keys.add(key)
            pending.keys.append(key)
            pending.posts.append(post)
            self.chars += len(post.text)
            if post.id is None:
                post.id = number + len(pending.posts)
        index = np.array(indices, np.int32)
        tags = seen.tags[index[seen.tags[:, 0]] >= 0]
        tags[:, 0], tags[:, 3] = index[tags[:, 0]], self._category_in_file[tags[:, 3]]
        self._mentions.append(tags)
        return index

    def met_in_format_1(self, posts: Sequence[Post], index: Array, digests: Array) -> Array:
        """Which posts have a wording that the file had read before its migration. The early ones are in its totals."""
        if self._format_1_until is None:
            return np.zeros(len(posts), np.bool_)
        # A table's title, which now leads the text, was not read then.
        bodies = fingerprints(analyse_all([post.text.partition("\n")[2] for post in posts]))[0]
        known = [*self._kb.read_in_format_1([*digests.tolist(), *bodies.tolist()]) - {0}]
        is_met = (np.isin(digests, known) | np.isin(bodies, known)) & (index >= 0)
        for row in np.flatnonzero(is_met).tolist():
            if (time := posts[row].time) is None or time.timestamp() <= self._format_1_until:
                self._pending.counted_before.append(int(index[row]))
        return np.asarray(is_met)

    def take_results(self, batch: Batch, index: Array, step: DetectorStep, feedback: Feedback) -> None:
        pending, self.is_pending = self._pending, True
        for serial, place in zip(step.serials.tolist(), index.tolist(), strict=True):
            if serial in self._witnesses:
                pending.witnesses[serial] = place
        pending.found += [self._found(report, step.serials[report.text], index[report.text]) for report in step.reports]
        self._revise(batch.posts, step, feedback)
        pending.positions |= batch.positions
        pending.superseded += batch.superseded
        pending.deleted_posts += [deletion.id for deletion in batch.deletions if deletion.id is not None]
        pending.deleted_authors += [deletion.author for deletion in batch.deletions if deletion.author is not None]

    def commit(self, state: dict[str, bytes | None], request: int | None) -> list[NewName]:
        """Store all that is pending, and give the reports that are news."""
        pending = self._pending
        pending.state, pending.request, pending.mentions = state, request, np.concatenate(self._mentions)
        news = self._kb.commit(pending)
        self._begin()
        return news

    @cached_property
    def _category_in_file(self) -> Array:
        return np.array([*map(self._kb.categories.index, self._model.categories.keys)])

    def _begin(self) -> None:
        self._pending, self.is_pending, self.chars = Checkpoint(), False, 0
        self._keys: set[int] = set()
        self._mentions: list[Array] = []
        self._witnesses: dict[int, Post] = {}

    def _found(self, report: Report, serial: int, post: int) -> Found:
        name, keys = report.new_name, self._model.categories.keys
        grounds = msgspec.structs.replace(report.grounds, kinds=[*map(storable, report.grounds.kinds)])
        senses = look_up_all(self._model.dictionaries, name_keys([name.name]))[0] if name.new_sense else ()
        old_senses = [keys[sense] for sense in np.flatnonzero(senses).tolist()]
        earlier = [witness for witness in report.history["serials"].tolist() if 0 < witness < serial]
        return Found(name, msgspec.msgpack.encode(grounds), old_senses, earlier, int(post), report.is_told)

    def _revise(self, posts: Sequence[Post], step: DetectorStep, feedback: Feedback) -> None:
        keys, revisions = self._model.categories.keys, self._pending.revisions
        rows = np.flatnonzero(
            (step.categories >= 0) | (step.novelties >= 0) | (step.sightings["cues"] & cues.GLOSSED > 0)
        )
        places = step.sightings[["text", "start", "end", "cues"]][rows].tolist()
        revised = step.categories[rows].tolist(), step.novelties[rows].tolist()
        for (text, start, end, its_cues), category, novelty in zip(places, *revised, strict=True):
            name = posts[text].text[start:end]
            revision = revisions.setdefault(fold(name), Revision())
            if category >= 0 and feedback.trusts(keys[category]):
                revision.category = keys[category]
            if novelty >= 0:
                revision.novelty_score = novelty
            if its_cues & cues.GLOSSED and not revision.reading:
                revision.reading = reading_at(name, place_at(posts[text].text, start, end))


def _lesson(decision: Decision) -> Lesson:
    """A name whose boundary had to be mended was no name as it was reported."""
    is_name = decision.status != "rejected" and fold(decision.name) == fold(decision.reported_name)
    grounds = msgspec.msgpack.decode(decision.features, type=Grounds)
    return Lesson(grounds, is_name, decision.reported_category, decision.category)
