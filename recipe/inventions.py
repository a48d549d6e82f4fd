"""Made-up names and noise, for the kinds of text that the labelled sentences are short of."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from hatsumimi.categories import OTHER
from hatsumimi.tagging.dictionary import Source
from recipe.inputs import RECIPE
from recipe.names import Entry
from recipe.sentences import Sentence

_NAMES_PER_PATTERN = 25
_PLAIN_NOUN = re.compile(r"(?<![^のをがはにでと、\n])(?:[ァ-ヴー]{3,}|[一-龥]{2,})(?=[のをがはにでと])")
_KANA = "あいうえおかきくけこさしすせそたちつてとなにのはひふほまみむめもやゆよらりるわんがぎごじずだどぶ"


def patterned_names(entries: Sequence[Entry], seed: int) -> dict[str, list[str]]:
    """Names whose kind a head word tells, often an English one: the patterns' `*` is any stem."""
    chance = random.Random(seed)
    latin = sorted({name for name, key, _ in entries if key and re.fullmatch("[A-Z][A-Za-z]{1,9}", name)})
    japanese = sorted({name for name, key, _ in entries if key and re.fullmatch("[ァ-ヴー]{3,6}|[一-龥]{2}", name)})
    names = defaultdict(list)
    for line in (RECIPE / "written/name_patterns.tsv").read_text("utf-8").splitlines():
        category, patterns = line.split("\t")
        for pattern in patterns.split("|") * _NAMES_PER_PATTERN:
            is_latin = pattern.isascii() or chance.random() < 0.4
            stems = chance.sample(latin if is_latin else japanese, chance.choice((1, 1, 2)))
            name = pattern.replace("*", (" " if is_latin else "").join(stems))
            if category in ("occasion", "award") and chance.random() < 0.5:
                name += chance.choice(("", " ")) + str(chance.randrange(1995, 2040))
                name += chance.choice(("", "", "", "", " 春", "秋", " Winter", " in 大阪", " Tokyo"))
            names[category].append(name)
    return dict(names)


class Noise:
    """Changes to a sentence that add no name."""

    def __init__(self, entries: Sequence[Entry], seed: int) -> None:
        self._chance = random.Random(seed)
        common = sorted({name for name, key, bits in entries if key == OTHER and bits == Source.WRITTEN_USUAL})
        scripts = "[ァ-ヴー]{3,}", "[ァ-ヴー]{3,}", "[一-龥]{2}", "[A-Z]{2,3}"
        self._nouns = [[word for word in common if re.fullmatch(script, word)] for script in scripts]

    def add(self, sentence: Sentence) -> Sentence:
        change = self._chance.choice((self._compound, self._compound, self._compound, self._reading, self._cut_off))
        return change(sentence)

    def _compound(self, sentence: Sentence) -> Sentence:
        """Writers coin long compounds of common nouns all the time."""
        free = [
            noun.span()
            for noun in _PLAIN_NOUN.finditer(sentence.text)
            if all(end <= noun.start() or noun.end() <= start for start, end, _ in sentence.labels)
        ]
        if not free:
            return sentence
        scripts = [
            self._chance.choice(self._nouns),
            *self._chance.choices(self._nouns[:3], k=self._chance.randint(1, 2)),
        ]
        return _replace(sentence, *self._chance.choice(free), "".join(map(self._chance.choice, scripts)))

    def _reading(self, sentence: Sentence) -> Sentence:
        ends = [end for start, end, _ in sentence.labels if re.search("[一-龥]", sentence.text[start:end])]
        if not ends:
            return sentence
        end, reading = self._chance.choice(ends), "".join(self._chance.choices(_KANA, k=self._chance.randint(4, 11)))
        return _replace(sentence, end, end, f"（{reading}）")

    def _cut_off(self, sentence: Sentence) -> Sentence:
        """Feeds end a lead anywhere."""
        cut = self._chance.choice([end for _, end, _ in sentence.labels] + [len(sentence.text) * 3 // 4])
        labels = [
            (start, min(end, cut), keys if end <= cut else ()) for start, end, keys in sentence.labels if start < cut
        ]
        return Sentence(
            sentence.text[:cut] + self._chance.choice(("…", "...", "... ", " […]")), labels, sentence.source
        )


def _replace(sentence: Sentence, start: int, end: int, text: str) -> Sentence:
    shift = len(text) - (end - start)
    labels = [(s + shift, e + shift, keys) if s >= end else (s, e, keys) for s, e, keys in sentence.labels]
    return Sentence(sentence.text[:start] + text + sentence.text[end:], labels, sentence.source)
