"""Made-up names and noise, for the kinds of text that the labelled sentences are short of."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import ascii_uppercase, digits

from hatsumimi.categories import OTHER
from hatsumimi.tagging.dictionary import SenseSource
from hatsumimi.training.recipe.entries import Flag, LexiconEntry
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.texts import ipadic_rows
from hatsumimi.training.sentences import Sentence

_NAMES_PER_PATTERN, _DISHES, _PEOPLE = 25, 500, 6000
_PLAIN_NOUN = re.compile(r"(?<![^のをがはにでと、\n])(?:[ァ-ヴー]{3,}|[一-龥]{2,})(?=[のをがはにでと])")
_RANKS = [
    *(number + "段" for number in "初二三四五六七八九"),
    *("名人", "棋聖", "竜王", "関", "親方", "選手", "投手", "騎手", "監督", "主将", "容疑者", "被告", "議員", "知事"),
    *("市長", "大臣", "会長", "社長", "教授", "博士", "氏", "さん", "様", "君", "ちゃん", "先生", "師匠", "一等兵"),
    *("中尉", "大佐", "巡査", "警部補", "弁護士", "記者", "アナ", "代表", "前首相", "元会長"),
]
_FLOURISHES = (
    "〜",
    "〜♪",
    "♪",
    "！！",
    "…",
    "...",
    "ｗ ",
    "www ",
    "(笑)",
    " 😂",
    "✨",
    " 🙏",
    "(´・ω・`)",
    "(^^)",
    "、",
    " ",
)
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ"))}
_TO_LOWER_CASE = str.maketrans(ascii_uppercase, ascii_uppercase.lower())


def patterned_names(patterns_file: Files, entries: Sequence[LexiconEntry], seed: int) -> dict[str, list[str]]:
    """Names whose kind a head word tells, often an English one. `*` is any stem, `#` a digit, `@` a letter."""
    chance = random.Random(seed)
    latin = sorted({name for name, key, _ in entries if key and re.fullmatch("[A-Z][A-Za-z]{1,9}", name)})
    japanese = sorted({name for name, key, _ in entries if key and re.fullmatch("[ァ-ヴー]{3,6}|[一-龥]{2}", name)})
    names = defaultdict(list)
    for line in patterns_file.lines():
        category, patterns = line.split("\t")
        for pattern in patterns.split("|") * _NAMES_PER_PATTERN:
            is_latin = pattern.isascii() or chance.random() < 0.4
            stems = chance.sample(latin if is_latin else japanese, chance.choice((1, 1, 2)))
            name = pattern.replace("*", (" " if is_latin else "").join(stems))
            name = re.sub("[#@]", lambda mark: chance.choice(digits if mark[0] == "#" else ascii_uppercase), name)
            if category in ("occasion", "award") and chance.random() < 0.5:
                name += chance.choice(("", " ")) + str(chance.randrange(1995, 2040))
                name += chance.choice(("", "", "", "", " 春", "秋", " Winter", " in 大阪", " Tokyo"))
            names[category].append(name)
    foods = sorted({name for name, key, bits in entries if key == "food" and bits == SenseSource.WRITTEN_USUAL})
    names["food"] = ["".join(chance.sample(foods, 2)) for _ in range(_DISHES)]
    names["person"] = [*_people(entries, chance), *_lone_names(entries, chance)]
    return dict(names)


def _people(entries: Sequence[LexiconEntry], chance: random.Random) -> Iterator[str]:
    """Rare and unheard-of surnames, which MeCab cuts to pieces, with given names."""
    surnames, given_names = (
        sorted({name for name, key, bits in entries if not key and bits == flag and re.fullmatch("[一-龥]{1,3}", name)})
        for flag in (Flag.SURNAME, Flag.GIVEN_NAME)
    )
    for _ in range(_PEOPLE):
        first, second = chance.sample(surnames, 2)
        surname = chance.choice(
            (first, first, first[0] + second[-1], first[0] + chance.choice("ヶケノ之") + second[-1])
        )
        yield surname + chance.choice(given_names)


def _lone_names(entries: Sequence[LexiconEntry], chance: random.Random) -> Iterator[str]:
    """Friends go by one name: a surname, a given name in hiragana, or a foreign one."""
    for flag, script in (Flag.SURNAME, "[一-龥]{2}|[ァ-ヴー]{4,7}"), (Flag.GIVEN_NAME, "[ぁ-ん]{2,3}|[ァ-ヴー]{3,7}"):
        names = sorted({name for name, key, bits in entries if not key and bits == flag and re.fullmatch(script, name)})
        yield from chance.sample(names, min(len(names), _PEOPLE // 4))


class Noise:
    """Changes to a sentence that add no name."""

    def __init__(self, entries: Sequence[LexiconEntry], ipadic: Files, seed: int) -> None:
        self._chance = random.Random(seed)
        common = sorted({name for name, key, bits in entries if key == OTHER and bits == SenseSource.WRITTEN_USUAL})
        scripts = "[ァ-ヴー]{3,}", "[ァ-ヴー]{3,}", "[一-龥]{2}", "[A-Z]{2,3}"
        self._nouns = [[word for word in common if re.fullmatch(script, word)] for script in scripts]
        self._lookalikes = sorted({name for name, key, bits in entries if key == OTHER and bits == SenseSource.LIST})
        everyday = {name for name, key, bits in entries if not key and bits == Flag.EVERYDAY}
        self._sites = sorted({name for name, key, _ in entries if key == "product" and name in everyday})
        self._readings = [row[11] for row in ipadic_rows(ipadic) if row[4] == "名詞" and len(row[11]) < 6]

    def add(self, sentence: Sentence) -> Sentence:
        changes = self._compound, self._reading, self._rank, self._cut_off
        if sentence.scheme.marks_all:
            casual = self._compound, self._jargon, self._lower_case, self._version, self._shared, self._flourish
            return self._chance.choices(casual, (2, 3, 2, 3, 1, 2))[0](sentence)
        return self._chance.choices(changes, (3, 2, 2, 1))[0](sentence)

    def _jargon(self, sentence: Sentence) -> Sentence:
        """A word that looks like a name, in the place of a plain noun."""
        free = _plain_nouns(sentence)
        if not free or not self._lookalikes:
            return sentence
        return _replace(sentence, *self._chance.choice(free), self._chance.choice(self._lookalikes))

    def _version(self, sentence: Sentence) -> Sentence:
        """A version belongs to the name."""
        text, labels, _ = sentence
        ends = [
            end for _, end, keys in labels if keys == ("product",) and re.match("[A-Za-z](?![ -~])", text[end - 1 :])
        ]
        if not ends:
            return sentence
        end, numbers = (
            self._chance.choice(ends),
            self._chance.choices(range(13), k=self._chance.choice((1, 1, 2, 2, 3))),
        )
        version = self._chance.choice(("", " ")) + ".".join(map(str, numbers))
        longer = _replace(sentence, end, end, version)
        return longer._replace(labels=[(s, e + len(version) * (e == end), keys) for s, e, keys in longer.labels])

    def _shared(self, sentence: Sentence) -> Sentence:
        """A page's title ends in the name of its site, which is another name than the one before it."""
        if not self._sites:
            return sentence
        text = sentence.text.rstrip("。") + self._chance.choice((" - ", " - ", " | ", "｜", " / ", " :: "))
        site = self._chance.choice(self._sites)
        labels = [(s, min(e, len(sentence.text.rstrip("。"))), keys) for s, e, keys in sentence.labels]
        return Sentence(text + site, [*labels, (len(text), len(text + site), ("product",))], sentence.scheme)

    def _flourish(self, sentence: Sentence) -> Sentence:
        """What follows a name in a post is no part of it."""
        end = self._chance.choice([len(sentence.text), *(end for _, end, _ in sentence.labels)])
        return _replace(sentence, end, end, self._chance.choice(_FLOURISHES))

    def _lower_case(self, sentence: Sentence) -> Sentence:
        return sentence._replace(text=sentence.text.translate(_TO_LOWER_CASE))

    def _compound(self, sentence: Sentence) -> Sentence:
        """Writers coin long compounds of common nouns all the time."""
        if not (free := _plain_nouns(sentence)):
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
        end, words = self._chance.choice(ends), self._chance.choices(self._readings, k=self._chance.randint(1, 3))
        reading = "".join(words).translate(_TO_HIRAGANA)
        return _replace(sentence, end, end, f"（{reading}）")

    def _rank(self, sentence: Sentence) -> Sentence:
        text = sentence.text
        ends = [end for _, end, keys in sentence.labels if "person" in keys and text[end : end + 1] in "はがのにとも、"]
        if not ends:
            return sentence
        end = self._chance.choice(ends)
        return _replace(sentence, end, end, self._chance.choice(_RANKS))

    def _cut_off(self, sentence: Sentence) -> Sentence:
        """Feeds end a lead anywhere."""
        cut = self._chance.choice([end for _, end, _ in sentence.labels] + [len(sentence.text) * 3 // 4])
        labels = [
            (start, min(end, cut), keys if end <= cut else ()) for start, end, keys in sentence.labels if start < cut
        ]
        return Sentence(
            sentence.text[:cut] + self._chance.choice(("…", "...", "... ", " […]")), labels, sentence.scheme
        )


def _plain_nouns(sentence: Sentence) -> list[tuple[int, int]]:
    return [
        noun.span()
        for noun in _PLAIN_NOUN.finditer(sentence.text)
        if all(end <= noun.start() or noun.end() <= start for start, end, _ in sentence.labels)
    ]


def _replace(sentence: Sentence, start: int, end: int, text: str) -> Sentence:
    shift = len(text) - (end - start)
    labels = [(s + shift, e + shift, keys) if s >= end else (s, e, keys) for s, e, keys in sentence.labels]
    return Sentence(sentence.text[:start] + text + sentence.text[end:], labels, sentence.scheme)
