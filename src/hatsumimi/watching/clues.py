"""What speaks for and against a place being about the thing."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatsumimi.tagging.model import Model
from hatsumimi.text import pos
from hatsumimi.text.arrays import Floats1d
from hatsumimi.text.batching import batches
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import name_keys
from hatsumimi.text.normalise import decode
from hatsumimi.text.spans import locate
from hatsumimi.watching.places import Place, window
from hatsumimi.watching.profile import Profile, Spelling, are_nouns, unit

_RUN = re.compile("[A-Za-z]+|[ァ-ヺー]+|[一-鿿々]+")
_NEIGHBOUR = re.compile(r"[ .-]?([A-Za-z]+)")
_VERSION = re.compile(r" ?\d")
_DONE = re.compile("する|し[たてなまよち]|す[るれ]|でき|さ[れせ]")


class Clues(NamedTuple):
    values: dict[str, float]
    """By name; see `weights.tsv`."""
    marks: set[str]
    """What it may share with a taught place, such as the word before it."""
    context: Floats1d


def clues_at(model: Model, profile: Profile, texts: Sequence[str], places: Sequence[Place]) -> list[Clues | None]:
    """None for a place in an address or a handle."""
    in_window: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for number, place in enumerate(places):
        text, start, end = window(texts[place.text], place)
        in_window[text].append((number, start, end))
    found: list[Clues | None] = [None] * len(places)
    for _, _, batch in batches([*in_window]):
        rows = np.array([(index, *row) for index, text in enumerate(batch) for row in in_window[text]])
        reader = _Reader(model, profile, batch, rows[:, [0, 2, 3]])
        for row, number in enumerate(rows[:, 1].tolist()):
            found[number] = reader.clues(row, profile.spellings[places[number].spelling])
    return found


class _Reader:
    """The model's reading of one batch."""

    def __init__(self, model: Model, profile: Profile, texts: Sequence[str], places: np.ndarray) -> None:
        self._profile, self._is_ordinary = profile, model.is_ordinary
        self._food, self._product = map(model.categories.index, ("food", "product"))
        analysis = model.read(texts)
        self._tokens = tokens = analysis.morphemes
        self._text = decode(tokens.chars)
        spans = locate(tokens, *places.T)
        self._spans = np.column_stack(spans).tolist()
        self._belief = model.probabilities(tokens, spans)
        self._vectors, weights = profile.vectors(tokens.key)
        self._weights = weights * np.where(are_nouns(tokens), 1, 0.5 * np.isin(tokens.pos, (pos.VERB, pos.ADJECTIVE)))
        self._likeness = (self._vectors @ profile.words.T).max(axis=1, initial=0) * np.sqrt(self._weights)
        self._known = model.lexicon.matches(tokens)
        self._mentions = analysis.spans.take(np.flatnonzero(analysis.is_mention))
        self._categories = analysis.category[analysis.is_mention]

    def clues(self, row: int, spelling: Spelling) -> Clues | None:
        index, first, stop, start, end = self._spans[row]
        tokens, text = self._tokens, self._text
        if fold(text[start:end]) != spelling.key:
            return None
        low, high = tokens.first_token[index : index + 2].tolist()
        opening, closing = int(tokens.start[low]), int(tokens.end[high - 1])
        before, after = text[opening:start], text[end:closing]
        left, right = _run_on(before[::-1], text[start])[::-1], _run_on(after, text[end - 1])

        weights = self._weights[low:high] * (
            (tokens.end[low:high] <= start - len(left)) | (tokens.start[low:high] >= end + len(right))
        )
        context = unit(weights @ self._vectors[low:high])
        likeness = np.sort(self._likeness[low:high][weights > 0])[::-1]
        topic, elsewhere = self._profile.topic, fold(f"{before}\0{after}")
        of_topic: dict[str, float] = {
            "topic": float(context @ topic),
            "nearest word": float(likeness[:1].sum()),
            "near words": float(likeness[:3].sum() / 3),
            "companion": any(name in elsewhere for name in self._profile.companions),
            "nearest word, squared": float(likeness[:1].sum() ** 2),
            "little context": 1 / (1 + float(weights.sum())),
            "more of its name": self._continues_name(before, spelling, after),
            "distinct spelling": spelling.is_distinct,
            "as it is written": text[start:end].isascii() and text[start:end] == spelling.written,
        }
        is_cut, longer = tokens.start[first] != start or tokens.end[stop - 1] != end, self._longer_known(row)
        if left or right:
            shape, of_shape = "joined", self._of_compound(left, text[start:end], right, longer)
        elif spelling.is_distinct:
            shape, of_shape = "distinct", {}
        else:
            shape, of_shape = "alone", self._of_word(row, spelling, context) | self._of_neighbours(row, before, after)
        if shape != "distinct":
            of_shape |= self._of_mention(start, end) | {"cuts a token": bool(is_cut)}
        values = of_topic | {shape: 1} | {f"{shape}: {name}": value for name, value in of_shape.items()}

        marks = {shape, f"spelling {spelling.key}", f"written {shape} {text[start:end]}"}
        for side, run, token in ("left", left, first - 1), ("right", right, stop):
            if shape == "alone" and low <= token < high and pos.FIRST_NOUN <= tokens.pos[token] <= pos.LAST_NOUN:
                run = text[tokens.start[token] : tokens.end[token]]
            marks |= {f"{side} {fold(run)}"} if run else set()
        return Clues({name: float(value) for name, value in values.items() if value}, marks, context)

    def _of_word(self, row: int, spelling: Spelling, context: Floats1d) -> dict[str, float]:
        profile, belief = self._profile, self._belief[row]
        usual = float(spelling.vector @ profile.topic)
        its, kin = float(belief[profile.is_its_category].sum()), float(belief[profile.is_kin].sum())
        return {
            "its category": its,
            "its category, odds": _log_odds(its),
            "kindred category": kin,
            "kindred category, odds": _log_odds(kin),
            "usual sense": usual,
            "surely the usual sense": _closeness(usual),
            "topic of an unusual sense": float(context @ profile.topic) * (1 - usual),
            "rival topic": float(context @ unit(spelling.vector - usual * profile.topic)),
            "ordinary": spelling.is_ordinary,
            "has the sense": spelling.has_sense,
            "other senses": math.log1p(spelling.other_senses),
            "latin": spelling.key.isascii(),
        }

    def _of_neighbours(self, row: int, before: str, after: str) -> dict[str, float]:
        _, first, stop, start, end = self._spans[row]
        tokens, is_latin = self._tokens, self._text[start:end].isascii()
        left, right = _NEIGHBOUR.match(before[::-1]), _NEIGHBOUR.match(after)
        longer = self._longer_known(row)
        values: dict[str, float] = {
            "latin before": bool(is_latin and left),
            "latin after": bool(is_latin and right),
            "version": bool(_VERSION.match(after)),
            "verb": bool(_DONE.match(after)),
            "quoted": before.endswith(("「", "『", "#")) and not right,
            "business leads": self._profile.is_business and bool(right or _RUN.match(after)),
            "noun before": bool(before and tokens.end[first - 1] == start and self._weights[first - 1] > 0),
            "noun after": bool(after and tokens.start[stop] == end and tokens.pos[stop] >= pos.FIRST_NOUN),
            "likeness before": float(self._likeness[first - 1]) if before else 0,
            "likeness after": float(self._likeness[stop]) if after else 0,
        }
        return values | (self._of_longer_word(longer) if longer else {})

    def _of_compound(self, left: str, written: str, right: str, known: str) -> dict[str, float]:
        profile = self._profile
        vectors, weights = profile.vectors(name_keys([left, right, left + written + right]))
        sides = [(part, at) for at, part in enumerate((left, right)) if part]
        are_words = all(len(part) > (2 if part.isascii() else 1) and weights[at] for part, at in sides)
        is_camel = (not left or written[0].isupper()) and (not right or right[0].isupper())
        values: dict[str, float] = {
            "leads": not left,
            "follows": not right,
            "business leads": profile.is_business and not left,
            "parts are words": are_words,
            "leads words": are_words and not left,
            "part's likeness": min(float((profile.words @ vectors[at]).max(initial=0)) for _, at in sides),
            "latin": written.isascii(),
            "camel case": written.isascii() and is_camel,
            "kanji": "一" <= written[0] <= "鿿",
            "short": len(written) <= 2,
        }
        longer = known or (left + written + right if weights[2] else "")
        return values | (self._of_longer_word(longer) if longer else {})

    def _of_longer_word(self, word: str) -> dict[str, float]:
        profile, keys = self._profile, name_keys([word])
        senses, (vectors, weights) = profile.senses(keys)[0], profile.vectors(keys)
        is_food = bool(senses[self._food])
        return {
            "in a known word": 1,
            "in a word with a vector": bool(weights[0]),
            "that word's likeness": _closeness((profile.words @ vectors[0]).max(initial=0)),
            "that word's topic": _closeness(vectors[0] @ profile.topic),
            "that word is ordinary": bool(self._is_ordinary([word])[0]),
            "that word is of its category": bool((senses & profile.is_its_category).any()),
            "that word is kindred": is_food or bool((senses & profile.is_kin).any()),
            "that word may be its product": profile.is_business and (is_food or bool(senses[self._product])),
            "that word is foreign": bool(senses.any() and not is_food and not (senses & profile.is_kin).any()),
        }

    def _of_mention(self, start: int, end: int) -> dict[str, float]:
        mentions = self._mentions
        at = int(np.searchsorted(mentions.start, start, "right")) - 1
        if at < 0 or mentions.end[at] < end:
            return {}
        leads, ends = mentions.start[at] == start, mentions.end[at] == end
        part = "is" if leads and ends else "leads" if leads else "follows in"
        return {f"{part} a {'kindred' if self._profile.is_kin[self._categories[at]] else 'foreign'} mention": 1}

    def _longer_known(self, row: int) -> str:
        """The longest string of the lexicon that holds the place."""
        tokens, known, (_, first, stop, start, end) = self._tokens, self._known, self._spans[row]
        near = known[np.searchsorted(known[:, 0], first - 8) : np.searchsorted(known[:, 0], first, "right")]
        words = [self._text[tokens.start[low] : tokens.end[high - 1]] for low, high, _ in near.tolist() if high >= stop]
        return max((word for word in words if len(word) > end - start), key=len, default="")

    def _continues_name(self, before: str, spelling: Spelling, after: str) -> bool:
        """少年ジャンプ for 週刊少年ジャンプ, or マイクロソフトOffice."""
        before, after = fold(before[-30:]), fold(after[:30])
        for longer in self._profile.spellings:
            head, found, tail = longer.key.partition(spelling.key)
            if found and (
                (len(head) > 1 and before.endswith(head[-2:])) or (len(tail) > 1 and after.startswith(tail[:2]))
            ):
                return True
        return before.removesuffix("の").endswith(self._profile.companions)


def _run_on(beyond: str, edge: str) -> str:
    """The letters of one script that go on from a place's edge."""
    run = _RUN.match(edge + beyond[:30])
    return run[0][1:] if run else ""


def _closeness(cosine: float) -> float:
    """Any two words of one field are somewhat alike, so only what lies beyond that counts."""
    return max(float(cosine) - 0.45, 0) * 2


def _log_odds(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability)) / 4
