"""What the articles of one shard of a dump are about, from their titles and first sentences."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from hatsumimi.categories import OTHER
from hatsumimi.collect import forms
from hatsumimi.collect.settings import Tokenizer
from hatsumimi.collect.tokenizers import Standing, cutter, standing_of
from hatsumimi.names import bracketed_reading, reading_of, without_legal_form
from hatsumimi.rules import default_rules
from hatsumimi.tagging.model import Model
from hatsumimi.text.fold import fold
from hatsumimi.wikipedia.articles import Article, read_shard
from hatsumimi.wikipedia.catalogue import Catalogue
from hatsumimi.wikipedia.dumps import Shard
from hatsumimi.wikipedia.titles import split_qualifier

_LONGEST_NAME = 100
_OPENING_CHARS, _SENTENCE_CHARS = 600, 200
_SURE_OF_A_CATEGORY = 0.7
_STATED, _CLASSIFIED, _UNTYPED = 0.99, 0.95, 0.85
_HEADWORD = re.compile(r"^[「『]?([^()\n]{1,110}?)[」』]? ?(?=\()", re.MULTILINE)
_SURVEY = re.compile(
    r"における|に関する|に対する|^(?:紀元前)?\d+(?:年代?|世紀)の"
    r"|.の(?:歴史|地理|経済|政治|文化|教育|交通|鉄道|音楽|宗教|国旗|国章|国歌|行政区画|登場人物|作品|エピソード|ディスコグラフィー?)$"
)
"""Titles that say what an article covers, and that no text uses as a word."""


class Subject(NamedTuple):
    title: str
    name: str
    key: str
    weight: int
    """Among articles of one name, the heaviest is what the name means: the one with no qualifier, or the longest."""
    category: str
    score: float
    hypernym: str | None
    reading: str | None
    reading_source: Literal["seen", "guessed"] | None
    standing: Standing


class Pages(NamedTuple):
    subjects: list[Subject]
    redirects: list[tuple[str, str, str]]
    """(title, its key, the article's title)."""
    read: int
    skipped: Counter[str]


class SubjectReader:
    """A runner's stage."""

    def __init__(self, model: Model | Path, tokenizer: Tokenizer | str) -> None:
        self._model = model if isinstance(model, Model) else Model(model)
        self._cut = cutter(tokenizer)

    def __call__(self, shard: Shard) -> Pages:
        contents = read_shard(shard, leads_only=True)
        articles = [article for article in contents.articles if _is_a_word(_name_of(article)) and _is_defined(article)]
        skipped = Counter(contents.skipped)
        skipped["date or survey"] += len(contents.articles) - len(articles)
        subjects = []
        for article, (category, score) in zip(articles, self._categories(articles), strict=True):
            name, is_qualified = _name_of(article), split_qualifier(article.title)[1] is not None
            standing = standing_of(self._cut, name)
            seen = _stated_reading(name, article.text)
            reading = seen or reading_of(name, category)
            source: Literal["seen", "guessed"] | None = "seen" if seen else "guessed" if reading else None
            weight = len(article.text) + (0 if is_qualified else 1 << 32)
            hypernym = _hypernym_of(article, category)
            subjects.append(
                Subject(article.title, name, fold(name), weight, category, score, hypernym, reading, source, standing)
            )
        redirects = [
            (title, fold(title), target)
            for title, target in contents.redirects.items()
            if target and split_qualifier(title)[1] is None and _is_a_word(title)
        ]
        return Pages(subjects, redirects, len(contents.articles) + sum(contents.skipped.values()), +skipped)

    def _categories(self, articles: Sequence[Article]) -> list[tuple[str, float]]:
        """By the hypernym; where no rule maps that, by the classifier on the first sentence."""
        catalogue = Catalogue(default_rules())
        catalogue.add({article.title: article.hypernyms for article in articles}, {})
        stated = [catalogue.category(article.title) or "" for article in articles]
        categories = [(key, _STATED) if key in self._model.categories else (OTHER, _UNTYPED) for key in stated]
        rows = [row for row, key in enumerate(stated) if key not in self._model.categories]
        names = [_name_of(articles[row]) for row in rows]
        texts = [_first_sentence(name, articles[row].text) for name, row in zip(names, rows, strict=True)]
        for row, mention in zip(rows, self._model.classify_many(texts, [(0, len(n)) for n in names]), strict=True):
            if mention.score >= _SURE_OF_A_CATEGORY and mention.category != OTHER:
                categories[row] = mention.category, _CLASSIFIED
        return categories


def _name_of(article: Article) -> str:
    """MediaWiki capitalises every title, and the article writes iPhone."""
    name = split_qualifier(article.title)[0]
    lower = name[:1].lower() + name[1:]
    return lower if article.text.lstrip("「『").startswith(lower) else name


def _is_a_word(name: str) -> bool:
    name = unicodedata.normalize("NFKC", name)
    is_writable = 2 <= len(name) <= _LONGEST_NAME and name.isprintable()
    return is_writable and not forms.is_amount(name) and not _SURVEY.search(name)


def _is_defined(article: Article) -> bool:
    """An article such as 潮見市の産業 does not open with its title, as one on a novel of that name would."""
    name = _name_of(article)
    return not forms.is_wordy(name) or bool(article.hypernyms) or fold(name) in fold(article.text[:_OPENING_CHARS])


def _hypernym_of(article: Article, category: str) -> str | None:
    fitting = (hypernym for hypernym in article.hypernyms if default_rules().category(hypernym) == category)
    return next(fitting, article.hypernyms[0] if article.hypernyms else None)


def _stated_reading(name: str, text: str) -> str | None:
    """The brackets read the words before them, which may be a fuller name than the title: エジプト・アラブ共和国."""
    opening = unicodedata.normalize("NFKC", text[:_OPENING_CHARS])
    for headword in _HEADWORD.finditer(opening):
        if fold(name) in (fold(headword[1]), fold(without_legal_form(headword[1]))):
            reading = bracketed_reading(headword[1], opening[headword.end() :])
            return reading if fold(headword[1]) == fold(name) else reading and _bare(reading)
    return None


def _bare(reading: str) -> str | None:
    """Of a company whose title lacks its legal form. Most articles leave that out of the reading as well."""
    return (
        re.sub("^(?:カブシキ|ユウゲン|ゴウドウ)[カガ]イシャ|(?:カブシキ|ユウゲン|ゴウドウ)[カガ]イシャ$", "", reading)
        or None
    )


def _first_sentence(name: str, text: str) -> str:
    """With the name as the title has it, and without the brackets, as running text would have it."""
    opening = re.sub(r"[（(][^（()）]*[）)]", "", text[:_OPENING_CHARS])
    return f"{name}は{opening.partition('は')[2].partition('。')[0][:_SENTENCE_CHARS]}。"
