"""Labelled examples from links to seed articles (Muramoto et al., section 3.2)."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from hatsumimi.tagging.examples import Example
from hatsumimi.wikipedia.articles import Article
from hatsumimi.wikipedia.catalogue import Catalogue
from hatsumimi.wikipedia.wikitext import Link

_LONGEST_SENTENCE, _LONGEST_ANCHOR, _LEAST_CONTEXT = 300, 40, 6


class LinkedSentence(Struct, array_like=True, gc=False):
    text: str
    links: list[Link]


def linked_sentences(article: Article) -> Iterator[LinkedSentence]:
    """The article's whole sentences that hold a link. List items without a full stop give no context."""
    text, sentence, start, end = article.text, None, 0, 0
    for link in article.links:
        if link.start >= end:
            if sentence:
                yield sentence
            low = max(link.start - _LONGEST_SENTENCE, 0)
            start = max(text.rfind("。", low, link.start), text.rfind("\n", low, link.start), low - 1) + 1
            end = text.find("。", link.end, start + _LONGEST_SENTENCE) + 1
            end = 0 if "\n" in text[start:end] else end
            sentence = LinkedSentence(text[start:end], []) if end else None
        length = link.end - link.start
        if sentence and link.end <= end and length <= min(_LONGEST_ANCHOR, end - start - _LEAST_CONTEXT):
            sentence.links.append(Link(link.start - start, link.end - start, link.target))
    if sentence:
        yield sentence


def link_examples(sentences: Iterable[LinkedSentence], catalogue: Catalogue) -> Iterator[Example]:
    for sentence in sentences:
        for link in sentence.links:
            if category := catalogue.category(link.target):
                yield Example(sentence.text, link.start, link.end, (category,))
