"""More sentences from the same labels, so that the span finder learns contexts and not only names."""

import random
from collections import defaultdict
from collections.abc import Sequence

from hatsumimi.training.sentences import Label, Sentence


class NameSwapper:
    """Puts other names of the same category into a sentence."""

    def __init__(self, sentences: Sequence[Sentence], lists: Sequence[dict[str, list[str]]], seed: int) -> None:
        seen: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        for sentence in sentences:
            for start, end, categories in sentence.labels:
                if not sentence.scheme.style and end - start > 1:
                    seen[categories][sentence.text[start:end]] = None
        self._seen = {categories: list(names) for categories, names in seen.items()}
        self._lists, self._random = lists, random.Random(seed)

    def swap(self, sentence: Sentence, share: float) -> Sentence:
        text, read = "", 0
        labels: list[Label] = []
        for start, end, categories in sentence.labels:
            name = sentence.text[start:end]
            if end - start > 1 and categories in self._seen and self._random.random() < share:
                listed = self._random.choice(self._lists).get(categories[0]) if len(categories) == 1 else None
                name = self._random.choice(listed if listed and self._random.random() < 0.4 else self._seen[categories])
            text += sentence.text[read:start] + name
            labels.append((len(text) - len(name), len(text), categories))
            read = end
        return Sentence(text + sentence.text[read:], labels, sentence.scheme)
