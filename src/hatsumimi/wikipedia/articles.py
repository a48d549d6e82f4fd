"""Pages into articles with their prose, links and hypernyms."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from hatsumimi.wikipedia.dumps import DumpPage, Shard, pages_in, shards_of
from hatsumimi.wikipedia.hypernyms import hypernyms_of
from hatsumimi.wikipedia.titles import is_list, normal_title
from hatsumimi.wikipedia.wikitext import Link, to_prose

_REDIRECT = re.compile(r"\s*[#＃](?:redirect|転送|リダイレクト)[\s:]*\[\[([^\[\]|]*)", re.IGNORECASE)
_DISAMBIGUATING = r"(?i:aimai|chemaimai|disambig|dab)|(?:[^\s{}|]{1,8}の)?曖昧さ回避"
_DISAMBIGUATION_CALL = re.compile(rf"\{{\{{ *(?:{_DISAMBIGUATING})\s*[|}}]")
_DISAMBIGUATION_NAME = re.compile(rf"Template:(?:{_DISAMBIGUATING})")


class Article(Struct, array_like=True):
    title: str
    hypernyms: tuple[str, ...]
    text: str
    links: list[Link]


class Contents(Struct):
    """What one shard of a dump holds."""

    articles: list[Article]
    redirects: dict[str, str]
    """From a title to its article's; to "" if it is about no one thing, as a disambiguation page is."""
    skipped: dict[str, int]


def read_dumps(paths: Iterable[Path]) -> Iterator[Contents]:
    for path in paths:
        yield from map(read_shard, shards_of(path))


def read_shard(shard: Shard, *, leads_only: bool = False) -> Contents:
    """With `leads_only`, wikitext is read only as far as its first heading."""
    articles, openings = [], []
    redirects: dict[str, str] = {}
    skipped: Counter[str] = Counter()
    for page in pages_in(shard):
        title, wikitext = normal_title(page.title or ""), _wikitext_of(page)
        if page.namespace:
            skipped["outside the article namespace"] += 1
        elif redirect := _REDIRECT.match(wikitext or ""):
            redirects[title] = "" if "#" in redirect[1] else normal_title(redirect[1])
        elif page.page_type == "redirect":
            # The article that it leads to lists it.
            skipped["redirect"] += 1
        elif page.text is None and wikitext is None:
            skipped["without text"] += 1
        elif is_list(title) or _is_disambiguation(page, wikitext):
            skipped["list or disambiguation"] += 1
            redirects[title] = ""
        else:
            if leads_only and wikitext:
                wikitext = wikitext.partition("\n==")[0]
            text, links = (page.text or "", []) if wikitext is None else to_prose(wikitext)
            articles.append(Article(title, (), text, links))
            openings.append(page.opening_text or text if wikitext is None else text)
            redirects |= {normal_title(other.title): title for other in page.redirect if not other.namespace}
    for article, hypernyms in zip(articles, hypernyms_of([a.title for a in articles], openings), strict=True):
        article.hypernyms = hypernyms
    return Contents(articles, redirects, dict(skipped))


def _wikitext_of(page: DumpPage) -> str | None:
    return page.source_text or (page.text if page.template is None else None)


def _is_disambiguation(page: DumpPage, wikitext: str | None) -> bool:
    if page.template is not None:
        return any(map(_DISAMBIGUATION_NAME.fullmatch, page.template))
    return _DISAMBIGUATION_CALL.search(wikitext or "") is not None
