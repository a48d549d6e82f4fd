"""All that is remembered of the candidates, in two tables of fixed size. They hold hashes and numbers, no text."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hatsumimi.discovery import cues
from hatsumimi.discovery.copies import are_alike
from hatsumimi.discovery.journal import Journal, Rows
from hatsumimi.discovery.uses import NEEDS_BURST, NEW_SENSE, PROPOSED
from hatsumimi.text.native import Array, helper, kernel, subroutine

WITNESSES, _VOTES = 4, 3
_CUES = len(cues.NAMES)
_WAYS = 8
_STORED_AS = "seedlings"
"""The name of the pending strings in knowledge bases."""
_SENSE_SALT = np.uint64(0x5851F42D4C957F2D)
_POSTS_A_WITNESS_IS_WORTH = 50_000
_HOURS_OF_A_REPEAT = 7 * 24
_ONCE_A_NAME = 0.5

POST = np.dtype(
    [
        ("serial", np.int64),  # its place in the stream, from 1; 0 for a post that is skipped
        ("clock", np.float64),  # what the period of a burst is measured in
        ("seconds", np.float64),  # NaN without a time
        ("sketch", np.uint64),
        ("zone", np.int32),
        ("hour", np.int32),
        ("author", np.uint32),
    ],
    align=True,
)
_HISTORY = [
    ("key", np.uint64),
    ("first", np.int64),
    ("first_seconds", np.float64),
    ("first_zone", np.int32),
    ("posts", np.int32),
    ("carried", np.float32),
]
_PENDING = np.dtype([*_HISTORY, ("since", np.float64)], align=True)
CANDIDATE = np.dtype(
    [
        *_HISTORY,
        ("strength", np.float32),
        ("best", np.float32),
        ("last", np.int64),
        ("count", np.int32),  # posts in which it stood free of other Latin words
        ("proposed", np.int32),
        ("flags", np.int32),  # of any of its uses
        ("mentions", np.int32),
        ("witnesses", np.int32),  # independent posts
        ("neighbours_before", np.uint32),  # a bit for each word seen there
        ("neighbours_after", np.uint32),
        ("cues", np.float32, _CUES),  # posts with each
        ("categories", np.int16, _VOTES),
        ("votes", np.float32, _VOTES),
        # The latest witnesses.
        ("serials", np.int64, WITNESSES),
        ("sketches", np.uint64, WITNESSES),
        ("contexts", np.uint32, WITNESSES),
        ("authors", np.uint32, WITNESSES),
        ("witness_hours", np.int32, WITNESSES),
        ("starts", np.int32, WITNESSES),
        ("ends", np.int32, WITNESSES),
    ],
    align=True,
)


class Limits(NamedTuple):
    candidates: int
    pending: int
    """Strings that wait for a burst: `burst_posts` posts within `period`."""
    burst_posts: int
    period: float
    period_is_seconds: bool
    """Or else posts."""


class Tally:
    def __init__(self, limits: Limits, saved: Mapping[str, bytes]) -> None:
        self._candidates = Journal("candidates", limits.candidates, CANDIDATE, saved)
        self._pending = Journal(_STORED_AS, limits.pending, _PENDING, saved)
        self._burst = limits.burst_posts, float(limits.period)

    def keys(self) -> Array:
        keys = self._candidates.rows["key"]
        return keys.compress(keys != 0)

    def add(self, uses: Array, starts: Array, posts: Array) -> tuple[Array, Array]:
        """Count groups of uses, each one string's in one post with the clearest first, in the order of the posts.

        Gives the groups that speak for a candidate, and the candidate as it stood after each.
        """
        tables = self._candidates.rows, self._candidates.changed, self._pending.rows, self._pending.changed
        groups, after = np.empty(len(starts), np.int64), np.zeros(len(starts) + 1, CANDIDATE)
        count = _add(*tables, *self._burst, uses, starts, posts, groups, after)
        return groups[:count], after[:count]

    def changes(self) -> Rows:
        return self._candidates.changes() | self._pending.changes()


def tally_keys(uses: Array) -> Array:
    """A known string's new sense is counted apart from its other uses."""
    return np.where(uses["flags"] & NEW_SENSE, uses["key"] ^ _SENSE_SALT, uses["key"])


@helper
def _bucket(key: np.uint64, size: int) -> int:
    return int(np.int64(key >> np.uint64(20)) % (size // _WAYS) * _WAYS)


@subroutine
def _slot(candidates: Array, key: np.uint64) -> int:
    """The key's slot, or else the one to give up: old candidates fade, and those with few witnesses first."""
    start = _bucket(key, len(candidates))
    faintest, least = start, np.inf
    for slot in range(start, start + _WAYS):
        held = candidates[slot]
        if held["key"] == key:
            return slot
        worth = held["last"] + _POSTS_A_WITNESS_IS_WORTH * held["best"] * min(held["witnesses"], WITNESSES)
        if worth < least:
            faintest, least = slot, worth
    return faintest


@helper
def _begin(history: Any, key: np.uint64, post: Any) -> None:
    history["key"], history["first"], history["posts"], history["carried"] = key, post["serial"], 0, 0
    history["first_seconds"], history["first_zone"] = post["seconds"], post["zone"]


@subroutine
def _pending_slot(pending: Array, key: np.uint64, post: Any, period: float) -> int:
    start = _bucket(key, len(pending))
    faintest, least = start, np.inf
    for slot in range(start, start + _WAYS):
        held = pending[slot]
        posts = held["posts"] if post["clock"] - held["since"] <= period else 0
        if held["key"] == key and posts:
            return slot
        worth = -1.0 if held["key"] == key else posts * 1e12 + held["first"]
        if worth < least:
            faintest, least = slot, worth
    _begin(pending[faintest], key, post)
    pending[faintest]["since"] = post["clock"]
    return faintest


@subroutine
def _vote(candidate: Any, category: int, weight: float) -> None:
    categories, votes = candidate["categories"], candidate["votes"]
    weakest = 0
    for place in range(_VOTES):
        if categories[place] == category:
            votes[place] += weight
            return
        if votes[place] < votes[weakest]:
            weakest = place
    if weight > votes[weakest]:
        categories[weakest], votes[weakest] = category, weight


@subroutine
def _witness(candidate: Any, use: Any, post: Any) -> bool:
    """Take a post as a witness, unless it is a near copy of one, or within a week has its author or its phrase."""
    context = np.uint32(use["before"] ^ use["after"] >> 3) if use["before"] or use["after"] else np.uint32(0)
    for place in range(min(candidate["witnesses"], WITNESSES)):
        is_recent = abs(post["hour"] - candidate["witness_hours"][place]) < _HOURS_OF_A_REPEAT
        has_its_author = post["author"] != 0 and candidate["authors"][place] == post["author"]
        has_its_phrase = context != 0 and candidate["contexts"][place] == context
        if (is_recent and (has_its_author or has_its_phrase)) or are_alike(
            candidate["sketches"][place], post["sketch"]
        ):
            return False
    place = candidate["witnesses"] % WITNESSES
    candidate["witnesses"] += 1
    candidate["serials"][place], candidate["sketches"][place] = post["serial"], post["sketch"]
    candidate["contexts"][place], candidate["authors"][place] = context, post["author"]
    candidate["witness_hours"][place] = post["hour"]
    candidate["starts"][place], candidate["ends"][place] = use["start"], use["end"]
    return True


@subroutine
def _count(candidate: Any, uses: Array, start: int, stop: int, post: Any) -> None:
    clearest = uses[start]
    post_cues = clearest["cues"]
    for row in range(start, stop):
        use = uses[row]
        post_cues |= use["cues"] & cues.OF_ANY_MENTION
        if use["flags"] & PROPOSED:
            candidate["mentions"] += 1
            _vote(candidate, use["category"], use["vote"])
    for cue in range(_CUES):
        candidate["cues"][cue] += post_cues >> cue & 1
    candidate["posts"] += 1
    candidate["last"] = post["serial"]
    if post["seconds"] < candidate["first_seconds"]:
        candidate["first_seconds"], candidate["first_zone"] = post["seconds"], post["zone"]
    candidate["strength"] += clearest["strength"]
    candidate["carried"] += clearest["carried"]
    candidate["best"] = max(candidate["best"], clearest["strength"])
    candidate["neighbours_before"] |= 1 << (clearest["before"] & 31)
    candidate["neighbours_after"] |= 1 << (clearest["after"] & 31)
    if clearest["flags"] & PROPOSED or not post_cues & cues.GLUED:
        candidate["count"] += 1
    candidate["flags"] |= clearest["flags"]
    candidate["proposed"] += clearest["flags"] & PROPOSED


@kernel
def _add(
    candidates: Array,
    changed: Array,
    pending: Array,
    pending_changed: Array,
    burst_posts: int,
    period: float,
    uses: Array,
    starts: Array,
    posts: Array,
    groups: Array,
    after: Array,
) -> int:
    """The last row of `after` stays blank."""
    count = 0
    for group in range(len(starts) - 1):
        use = uses[starts[group]]
        post, key = posts[use["text"]], use["key"] ^ _SENSE_SALT if use["flags"] & NEW_SENSE else use["key"]
        slot = _slot(candidates, key)
        candidate = candidates[slot]
        if candidate["key"] != key:
            if not use["flags"] & PROPOSED:
                continue
            place = -1
            if use["flags"] & NEEDS_BURST:
                place = _pending_slot(pending, key, post, period)
                if pending[place]["posts"] + 1 < burst_posts:
                    pending[place]["posts"] += 1
                    pending[place]["carried"] += use["carried"]
                    pending_changed[place] = True
                    continue
            candidates[slot] = after[len(after) - 1]
            _begin(candidate, key, post)
            if place >= 0:
                waited, pending_changed[place] = pending[place], True
                candidate["first"], candidate["first_seconds"] = waited["first"], waited["first_seconds"]
                candidate["first_zone"], candidate["carried"] = waited["first_zone"], waited["carried"]
                candidate["posts"] = candidate["count"] = candidate["proposed"] = waited["posts"]
        _count(candidate, uses, starts[group], starts[group + 1], post)
        changed[slot] = True
        is_witness = _witness(candidate, use, post)
        if use["flags"] & PROPOSED or (is_witness and candidate["best"] >= _ONCE_A_NAME):
            groups[count], after[count] = group, candidates[slot]
            count += 1
    return count
