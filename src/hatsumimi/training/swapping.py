"""More sentences from the same labels, so that the span finder learns contexts and not only names."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from hatsumimi.training.sentences import Label, Sentence

_SEPARATORS = ("、", "、", "、", "と", "と", "や", "とか", "/", " / ", "，", ", ", "・", "＆")
_LISTABLE = ("person", "character", "performing_group", "corporation", "gpe", "goe", "product", "artwork", "food")


class NameSwapper:
    """Puts other names of the same category into a sentence."""

    def __init__(self, sentences: Sequence[Sentence], lists: Sequence[dict[str, list[str]]], seed: int) -> None:
        seen: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        short: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for sentence in sentences:
            for start, end, categories in sentence.labels:
                if not sentence.scheme.style and end - start > 1:
                    seen[categories][sentence.text[start:end]] = None
                if not sentence.scheme.style and end - start <= 2:
                    short[categories].append(sentence.text[start:end])
        self._short = dict(short)
        self._seen = {categories: list(names) for categories, names in seen.items()}
        self._lists, self._random = lists, random.Random(seed)

    def swap(self, sentence: Sentence, share: float) -> Sentence:
        text, read = "", 0
        labels: list[Label] = []
        for start, end, categories in sentence.labels:
            name = sentence.text[start:end]
            if end - start > 1 and categories in self._seen and self._random.random() < share:
                name = self._another(categories)
            text += sentence.text[read:start] + name
            labels.append((len(text) - len(name), len(text), categories))
            read = end
        return Sentence(text + sentence.text[read:], labels, sentence.scheme)

    def extend(self, sentence: Sentence) -> Sentence:
        """One name becomes the last of a list, whose members share a kind."""
        text, labels, scheme = sentence
        ends = {end for _, end, _ in labels}
        free = [(s, e, keys) for s, e, keys in labels if keys in self._seen and keys[0] in _LISTABLE and s not in ends]
        if not free:
            return sentence
        (at, end, categories), separator = self._random.choice(free), self._random.choice(_SEPARATORS)
        added, members = "", list[Label]()
        for _ in range(self._random.randint(1, 3)):
            # Surnames go with surnames, and full names with full names.
            is_short = end - at <= 2 and categories in self._short
            name = self._random.choice(self._short[categories]) if is_short else self._another(categories)
            members.append((at + len(added), at + len(added) + len(name), categories))
            added += name + separator
        # Between katakana, this dot joins the parts of one name.
        if separator == "・" and re.search("[ァ-ー]・[ァ-ー]", added + text[at]):
            return sentence
        moved = [(s + len(added), e + len(added), keys) if s >= at else (s, e, keys) for s, e, keys in labels]
        return Sentence(text[:at] + added + text[at:], sorted(moved + members), scheme)

    def _another(self, categories: tuple[str, ...]) -> str:
        listed = self._random.choice(self._lists).get(categories[0]) if len(categories) == 1 else None
        return self._random.choice(listed if listed and self._random.random() < 0.4 else self._seen[categories])
