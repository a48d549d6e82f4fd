"""What the exports do to search on a body of documents, in Lucene with kuromoji.

    python benchmarks/search.py SOURCE... --db FILE [--aliases FILE] [--filters NAME] [--errors]

Each name of the knowledge base is searched for as a phrase, before and after: as written, in lower case, in full-width
letters, and by its parts. A document is relevant if it holds the query in any case or width, and not inside a longer
Latin word. An alias file has rows of name, name, and `same` or `different`, with tabs between.
"""

import argparse
import random
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from consumers import CONSUMERS, FILTERS, Analyzer

from hatsumimi import load
from hatsumimi.export import lattice
from hatsumimi.export.analysis import tokens_of
from hatsumimi.export.dictionary import build_dictionary
from hatsumimi.export.words import FULL_WIDTH
from hatsumimi.kb import Entry, Filter, KnowledgeBase
from hatsumimi.sources import read_posts

PART = re.compile(r"[ァ-ヶー]{2,}(?:・[ァ-ヶー]{2,})*|[一-鿿々]{2,}|[A-Za-z0-9][A-Za-z0-9.-]+")
JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]+")
MOST_NAMES = 5000

Hits = dict[str, set[int]]


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def holders(documents: Sequence[str], strings: Iterable[str]) -> Hits:
    """By each string's plain form, the documents that hold it."""
    keys = sorted(set(map(plain, strings)))
    folded = [plain(document) for document in documents]
    (chars, starts), joined = lattice.texts_of(folded), "\n".join([*folded, ""])
    found = lattice.occurrences(chars, lattice.entries_of(keys))
    holding: Hits = {key: set() for key in keys}
    for (place, row), document in zip(
        found.tolist(), np.searchsorted(starts, found[:, 0], "right").tolist(), strict=True
    ):
        key = keys[row]
        if not (key.isascii() and re.search("[a-z0-9]", joined[place - 1] + joined[place + len(key)])):
            holding[key].add(document - 1)
    return holding


def fragments_of(names: Sequence[str]) -> dict[str, list[str]]:
    """The single kanji that kuromoji cuts out of names, as 芽 of 剛力彩芽, each with those names."""
    fragments: dict[str, list[str]] = {}
    for name, tokens in zip(names, tokens_of(names), strict=True):
        for token in tokens if len(tokens) > 1 else ():
            if re.fullmatch("[一-鿿]", token.surface):
                fragments.setdefault(token.surface, []).append(name)
    return fragments


def mean_share(pairs: Iterable[tuple[set[int], set[int]]]) -> str:
    shares = [len(wanted & found) / len(wanted) for wanted, found in pairs if wanted]
    return f"{fmean(shares):.3f}" if shares else "no case"


def measure(documents: list[str], entries: list[Entry], pairs: list[list[str]], after: Analyzer, errors: bool) -> None:
    names = [entry.name for entry in entries]
    typed = {form for name in names for form in (name, name.lower(), name.translate(FULL_WIDTH))}
    parts = {part for name in names for part in PART.findall(name)}
    queries = sorted({*typed, *parts, *(name for pair in pairs for name in pair[:2])})
    fragments = fragments_of(names)
    holding = holders(documents, [*queries, *(variant for entry in entries for variant in entry.variants)])
    relevant = {query: holding[plain(query)] for query in queries}
    about = {e.name: set().union(*(holding[plain(spelling)] for spelling in (e.name, *e.variants))) for e in entries}
    japanese = [name for name in names if JAPANESE.fullmatch(name)]

    rows: dict[str, list[str]] = {}
    all_hits = []
    for analyzer in (Analyzer(filters=after.filters), after):
        asked = [*queries, *fragments]
        hits = dict(zip(asked, map(set, analyzer.search(documents, asked)), strict=True))
        # Without synonyms, since a document that is found under an alias lacks the name too.
        found = analyzer._replace(synonyms=None).search(documents, japanese, phrase=False)
        by_words = dict(zip(japanese, map(set, found), strict=True))
        all_hits.append(hits)
        figures = {"Recall of names as typed": mean_share((relevant[query], hits[query]) for query in typed)}
        for label, kind in (
            ("Found under another name", "same"),
            ("Found under a different thing's name", "different"),
        ):
            ways = [way for a, b, same, *_ in pairs if same == kind for way in ((a, b), (b, a))]
            figures[label] = mean_share((relevant[a] - relevant[b], hits[b]) for a, b in ways)
        own_names = {fragment: re.compile("|".join(map(re.escape, own))) for fragment, own in fragments.items()}
        inside = (kanji not in own.sub("", documents[hit]) for kanji, own in own_names.items() for hit in hits[kanji])
        figures["Hits for one kanji that stands only inside a name"] = f"{sum(inside):,}"
        figures["Hits for a name's words that lack the name"] = (
            f"{sum(len(by_words[n] - about[n]) for n in japanese):,}"
        )
        for label, figure in figures.items():
            rows.setdefault(label, []).append(figure)
    lost = {query: relevant[query] & all_hits[0][query] - all_hits[1][query] for query in queries}
    harmed = [query for query in queries if lost[query]]
    print(f"{len(documents):,} documents, {len(names):,} names, {len(queries):,} queries\n")
    print("| | No dictionary | With the exports |\n|---|---|---|")
    print(f"| Queries that lose a relevant document | | {len(harmed):,} ({len(harmed) / len(queries):.4f}) |")
    for label, figures_of_row in rows.items():
        if "no case" not in figures_of_row:
            print(f"| {label} | {' | '.join(figures_of_row)} |")
    for query in harmed if errors else ():
        text = plain(documents[min(lost[query])])
        at = text.find(plain(query))
        print(f"{query} loses {len(lost[query])}: {text[max(at - 8, 0) : at + len(query) + 8]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", metavar="SOURCE")
    parser.add_argument("--db", type=Path, required=True)
    parser.add_argument("--aliases", type=Path)
    parser.add_argument("--filters", choices=FILTERS, default="usual")
    parser.add_argument("--errors", action="store_true", help="list the queries that lose a document")
    options = parser.parse_args()
    if reason := CONSUMERS["kuromoji"].missing:
        sys.exit(reason)
    documents = [text for post in read_posts(options.sources) if (text := " ".join(post.text.split()))]
    pairs = [line.split("\t") for line in options.aliases.read_text("utf-8").splitlines()] if options.aliases else []
    with TemporaryDirectory() as scratch, KnowledgeBase.open(options.db) as kb:
        files = [Path(scratch, target) for target in ("kuromoji", "synonyms")]
        for file in files:
            build_dictionary(kb, file.name, is_ordinary=load().is_ordinary).save(file)
        entries = kb.entries(Filter(statuses=("found", "accepted")), sort="name")
        entries = random.Random(0).sample(entries, min(MOST_NAMES, len(entries)))
        measure(documents, entries, pairs, Analyzer(*files, filters=FILTERS[options.filters]), options.errors)


if __name__ == "__main__":
    main()
