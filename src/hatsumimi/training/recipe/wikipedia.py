"""Senses and examples from the Wikipedia slices and from running text, as `--wikipedia` and `--text` find them."""

from collections import Counter

from hatsumimi.categories import default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import SenseDictionary, SenseSource
from hatsumimi.training.examples import sample_evenly
from hatsumimi.training.links import link_examples, linked_sentences
from hatsumimi.training.patterns import find_pairs
from hatsumimi.training.recipe.entries import SURE_SOURCES, Harvest, LexiconEntry
from hatsumimi.training.recipe.schema import Wikipedia
from hatsumimi.training.word_graph import WordGraph
from hatsumimi.wikipedia.articles import Article, read_dumps
from hatsumimi.wikipedia.catalogue import Catalogue, read_hypernym_lists
from hatsumimi.wikipedia.hypernyms import hypernyms_of

_LEAST_PATTERN_SHARE = 0.45


def harvest(given: Wikipedia, seed: int) -> Harvest:
    catalogue = Catalogue(default_rules(), read_hypernym_lists(given.hypernyms.paths))
    articles: dict[str, Article] = {}
    for contents in read_dumps(given.dumps.paths):
        catalogue.add({article.title: article.hypernyms for article in contents.articles}, contents.redirects)
        articles |= {article.title: article for article in contents.articles if article.links}
    titled = {row["title"]: row["text"] for row in given.articles.rows() if row.get("title")}
    catalogue.add(dict(zip(titled, hypernyms_of(list(titled), list(titled.values())), strict=True)), {})
    entries: list[LexiconEntry] = [(name, category, SenseSource.WIKIPEDIA) for name, category in catalogue.seeds()]
    for title in given.titles.lines():
        if title.endswith(")") and (category := catalogue.category(title)):
            entries.append((title.rpartition(" (")[0], category, SenseSource.WIKIPEDIA))
    sentences = (sentence for article in articles.values() for sentence in linked_sentences(article))
    return Harvest(entries, sample_evenly(link_examples(sentences, catalogue), 4000, 10, seed))


def pattern_entries(texts: list[str], seeds: list[LexiconEntry]) -> list[LexiconEntry]:
    categories = default_categories()
    typed = (
        (name, categories.index(category), bits) for name, category, bits in seeds if category and bits & SURE_SOURCES
    )
    pairs: Counter[tuple[str, str]] = find_pairs(texts)
    graph = WordGraph(pairs, SenseDictionary.build(typed, len(categories)), default_rules(), categories)
    found = graph.by_threshold().entries(_LEAST_PATTERN_SHARE)
    return [(name, categories.keys[position], source) for name, position, source in found]
