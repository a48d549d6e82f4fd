"""Every list of names and words, cleaned and mapped to categories."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntFlag
from typing import TypeVar

from hatsumimi.categories import OTHER, default_categories
from hatsumimi.rules import default_rules
from hatsumimi.tagging.dictionary import Source
from hatsumimi.text.fold import fold
from recipe.inputs import ENAMDICT, JUMAN_WIKIPEDIA, RECIPE, Inputs, ipadic_rows
from recipe.sentences import Sentence


class Flag(IntFlag):
    """What is known of a string besides its senses."""

    LISTED = 1
    TITLE = 2
    COMMON_WORD = 4
    SURNAME = 8
    GIVEN_NAME = 16
    PROPER = 32


SURE_SOURCES = Source.LIST | Source.WIKIPEDIA | Source.WRITTEN_USUAL
"""Sources that give a name's main sense, so that it can serve as a seed or an example."""
Value = TypeVar("Value")
Entry = tuple[str, str | None, int]
"""(string, category, `Source`) or (string, None, `Flag`)."""

_KINDS = {
    "edinet-companies": {"内国法人": "corporation", "外国法人": "corporation"},
    "egov-laws": {"": "rule"},
    "gsi-gazetteer": {"Municipality": "gpe", "Populated": "gpe", "Abolished": "gpe", "": "landform"},
    "gsi-mountains": {"": "landform"},
    "madb": {"マンガ雑誌掲載": "artwork", "マンガ雑誌": "publication", "ゲーム": "artwork", "アニメ": "artwork"}
    | {"責任主体/団体": "corporation"},
    "mhlw-drugs": {"": "drug"},
    "mozcut-persons": {"": "person"},
    "municipalities": {"": "gpe"},
    "nando-diseases": {"": "disease"},
    "osm-brands": {"brands": "corporation"},
    "stations-lines": {"line": "line"},
    "sudachi-synonyms": {"企業名": "corporation", "旧企業名": "corporation", "人名": "person", "国名": "gpe"}
    | {"単位": "unit", "色": "color", "店名": "corporation"},
    "universities": {"": "goe"},
    "wikidata-species": {"": "living_thing"},
}
"""A list's own kinds, by how they begin."""
_COARSE_KINDS = {
    "azookey-proper": {"固有名詞,人名,一般": "person", "固有名詞,地域": "gpe", "固有名詞,組織": "corporation"},
    "madb": {"責任主体/個人": "person"},
    "sudachi-synonyms": {"地名": "gpe", "料理": "food", "動植物": "living_thing", "ファッション": "clothing"}
    | {"人": "title", "医療": "disease", "化学": "compound", "商品": "product", "組織名": "corporation"},
}
_FLAGS = {
    "azookey-proper": {"固有名詞,人名,姓": Flag.SURNAME, "固有名詞,人名,名": Flag.GIVEN_NAME, "": Flag.PROPER},
    "mozcut-jawiki-2025-07": {"": Flag.TITLE},
    "mozcut-neologd-only": {"": Flag.PROPER},
    "mozc-words": {"": Flag.COMMON_WORD},
}
_IPADIC = {"人名,一般": "person", "地域": "gpe", "組織": "corporation"}
_ENAMDICT = {"h": "person", "st": "goe", "c": "corporation", "wk": "artwork", "pr": "product"}
_COMPANY_FORM = re.compile(r"^(?:株式|有限|合同)会社\s*|\s*(?:株式|有限|合同)会社$")
_QUALIFIER = re.compile(r"[ _]\(.+\)$")


def all_entries(inputs: Inputs) -> Iterator[Entry]:
    yield from written_senses()
    yield from _written_names()
    for line in (RECIPE / "written/added_senses.tsv").read_text("utf-8").splitlines():
        words, _, senses = line.partition("\t")
        yield from ((word, category, Source.WRITTEN) for word in words.split("|") for category in senses.split())
    yield from ((word, category, Source.WRITTEN) for word, category, _ in written_signatures())
    yield from _lists(inputs)
    yield from _titles(inputs)
    yield from _juman()
    yield from _ipadic()
    yield from _enamdict()


def written_senses() -> Iterator[Entry]:
    for file in sorted(RECIPE.glob("written/senses/*.tsv")):
        for line in file.read_text("utf-8").splitlines():
            words, _, senses = line.partition("\t")
            for word in words.split("|"):
                for rank, category in enumerate(senses.split()):
                    yield word, category, Source.WRITTEN if rank else Source.WRITTEN_USUAL


def written_signatures() -> Iterator[tuple[str, str, list[str]]]:
    """(word, category, words that go with that sense)."""
    for file in sorted(RECIPE.glob("written/signatures/*.tsv")):
        for line in file.read_text("utf-8").splitlines():
            word, *senses = line.split("\t")
            for category, _, related in (sense.partition(":") for sense in senses):
                if category in default_categories():
                    yield word, category, related.split()


def labelled_entries(sentences: Iterable[Sentence]) -> Iterator[Entry]:
    """The senses that names have in the model-labelled real text."""
    for sentence in sentences:
        if sentence.source.startswith("labelled"):
            yield from (
                (sentence.text[s:e], keys[0], Source.LIST) for s, e, keys in sentence.labels if keys != (OTHER,)
            )


def _written_names() -> Iterator[Entry]:
    """Written category by category, these lists also supply senses that a word's own entry overlooked."""
    headwords = {fold(word) for word, _, _ in written_senses()}
    for file in sorted(RECIPE.glob("written/names/*.tsv")):
        for line in file.read_text("utf-8").splitlines():
            category, _, names = line.partition("\t")
            for name in names.split("|"):
                yield name, category, Source.WRITTEN if fold(name) in headwords else Source.LIST


def _by_beginning(table: dict[str, Value], kind: str) -> Value | None:
    return next((value for beginning, value in table.items() if kind.startswith(beginning)), None)


def _lists(inputs: Inputs) -> Iterator[Entry]:
    for file in sorted(inputs.data.glob("names/lists/*.tsv.gz")):
        source = file.name.removesuffix(".tsv.gz")
        for line in list(inputs.lines(f"names/lists/{file.name}"))[1:]:
            listed, kind, *_ = line.split("\t")
            for name, category in _spellings(source, unicodedata.normalize("NFKC", listed), kind):
                yield name, None, _by_beginning(_FLAGS.get(source, {}), kind) or Flag.LISTED
                if category := category or _by_beginning(_KINDS.get(source, {}), kind):
                    yield name, category, Source.LIST
                elif category := _by_beginning(_COARSE_KINDS.get(source, {}), kind):
                    yield name, category, Source.COARSE_LIST


def _spellings(source: str, name: str, kind: str) -> Iterator[tuple[str, str | None]]:
    """The forms in which text uses a list's row, with a category where the row's kind does not give it."""
    if source == "mext-foods":
        yield from ((word, "food") for word in re.sub(r"[(<\[].*?[)>\]]", "", name).split()[:1])
    elif kind == "station":
        yield name + "駅", "goe"
    elif source == "mhlw-drugs":
        yield re.split(r"[\d「(]", name)[0], None
    else:
        yield re.split(r"[<\[]", name)[0], None
        if source == "edinet-companies":
            yield _COMPANY_FORM.sub("", name), None


def _titles(inputs: Inputs) -> Iterator[Entry]:
    yield from ((name, None, Flag.LISTED) for name in inputs.lines("names/known-2023.txt.gz"))
    for line in inputs.lines("names/anime-titles.tsv.gz"):
        yield line.split("\t")[0], "artwork", Source.LIST
    for name in ("names/wikipedia-titles-2016.txt.gz", "names/wikipedia-readings-2020.tsv.gz"):
        for line in inputs.lines(name):
            yield _QUALIFIER.sub("", line.split("\t")[0]), None, Flag.TITLE


def _by_hypernym(name: str, hypernym: str) -> Iterator[Entry]:
    if category := default_rules().category(hypernym):
        yield name, category, Source.WIKIPEDIA


def _juman() -> Iterator[Entry]:
    hypernyms, redirects = {}, {}
    for line in JUMAN_WIKIPEDIA.read_text("utf-8", "replace").splitlines():
        title = line.split(",")[0]
        yield title, None, Flag.TITLE
        if hypernym := re.search(r"Wikipedia上位語:([^ /]+)", line):
            hypernyms[title] = hypernym[1]
        elif target := re.search(r"Wikipediaリダイレクト:(\S+)", line):
            redirects[title] = target[1]
    hypernyms |= {title: hypernyms[target] for title, target in redirects.items() if target in hypernyms}
    for title, hypernym in hypernyms.items():
        yield from _by_hypernym(title, hypernym)


def _place(name: str) -> str:
    """A list of "places" has rivers and temples too, and their last letter tells."""
    category = default_rules().category(name[-1]) if len(name) > 3 else None
    return category if category in ("landform", "goe", "line") else "gpe"


def _ipadic() -> Iterator[Entry]:
    for surface, _, _, _, pos, fine_pos, *details in ipadic_rows():
        kind = ",".join(details[:2])
        if fine_pos != "固有名詞":
            yield surface, None, Flag.COMMON_WORD
            if pos == "名詞" and fine_pos in ("サ変接続", "形容動詞語幹", "副詞可能", "代名詞", "非自立"):
                yield surface, OTHER, Source.COARSE_LIST
        elif category := _by_beginning(_IPADIC, kind):
            yield surface, _place(surface) if category == "gpe" else category, Source.COARSE_LIST
        else:
            yield surface, None, {"人名,姓": Flag.SURNAME, "人名,名": Flag.GIVEN_NAME}.get(kind, Flag.PROPER)


def _enamdict() -> Iterator[Entry]:
    for line in ENAMDICT.read_text("euc-jp").splitlines()[1:]:
        name = line.split(" ")[0]
        for kind in ",".join(re.findall(r"/\(([a-z,]+)\)", line)).split(","):
            if kind in _ENAMDICT:
                yield name, _ENAMDICT[kind], Source.LIST
            elif kind == "p":
                yield name, _place(name), Source.COARSE_LIST
            elif kind == "o":
                yield name, default_rules().category(name) or "corporation", Source.COARSE_LIST
            elif kind in ("s", "g", "f", "m"):
                yield name, None, Flag.SURNAME if kind == "s" else Flag.GIVEN_NAME
