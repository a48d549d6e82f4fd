"""Senses and examples from the Wikipedia slices and from running text, by the code of `hatsumimi train`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hatsumimi.categories import default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import Dictionary, Source
from hatsumimi.training.examples import Example, sample_evenly
from hatsumimi.training.links import link_examples, linked_sentences
from hatsumimi.training.patterns import find_pairs
from hatsumimi.training.word_graph import WordGraph
from hatsumimi.wikipedia.articles import read_dumps
from hatsumimi.wikipedia.catalogue import Catalogue, read_hypernym_lists
from hatsumimi.wikipedia.hypernyms import hypernyms_of
from recipe.inputs import JUMAN_WIKIPEDIA, Inputs
from recipe.names import SURE_SOURCES, Entry

_DUMPS = (
    "jawiki-20250801-slice.xml.bz2",
    "jawiki-2022-wikitext.jsonl.gz",
    "jawiki-country.json.gz",
    "jawiki-20220502-cirrus-slice.json.gz",
)
_LEAST_PATTERN_SHARE = 0.45


class Harvest(NamedTuple):
    entries: list[Entry]
    examples: list[Example]


def harvest(inputs: Inputs, seed: int) -> Harvest:
    catalogue = Catalogue(default_rules(), read_hypernym_lists([JUMAN_WIKIPEDIA]))
    articles = {}
    for contents in read_dumps(inputs.data / "wikipedia" / dump for dump in _DUMPS):
        catalogue.add({article.title: article.hypernyms for article in contents.articles}, contents.redirects)
        articles |= {article.title: article for article in contents.articles if article.links}
    titled = {row["title"]: row["text"] for row in inputs.rows("wikipedia/plain") if row.get("title")}
    catalogue.add(dict(zip(titled, hypernyms_of(list(titled), list(titled.values())), strict=True)), {})
    entries: list[Entry] = [(name, category, Source.WIKIPEDIA) for name, category in catalogue.seeds()]
    for title in inputs.lines("names/wikipedia-titles-2016.txt.gz"):
        if title.endswith(")") and (category := catalogue.category(title)):
            entries.append((title.rpartition(" (")[0], category, Source.WIKIPEDIA))
    sentences = (sentence for article in articles.values() for sentence in linked_sentences(article))
    return Harvest(entries, sample_evenly(link_examples(sentences, catalogue), 4000, 10, seed))


def pattern_entries(inputs: Inputs, seeds: list[Entry]) -> Iterator[Entry]:
    categories = default_categories()
    typed = (
        (name, categories.index(category), bits) for name, category, bits in seeds if category and bits & SURE_SOURCES
    )
    pairs: Counter[tuple[str, str]] = find_pairs(list(inputs.unmeasured_documents))
    graph = WordGraph(pairs, Dictionary.build(typed, len(categories)), default_rules(), categories)
    for name, position, source in graph.by_threshold().entries(_LEAST_PATTERN_SHARE):
        yield name, categories.keys[position], source
