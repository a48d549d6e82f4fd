"""A dictionary as wide as Wikipedia: what exporting it costs, and what it does to text that nobody tried it on.

    python benchmarks/wide_dictionary.py DATA [--entries N | --db FILE] [TARGET...]

The entries are Wikipedia's headwords in `data/names`, untyped and unfiltered; then other lists, up to --entries.
"""

import argparse
import gzip
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from consumers import CONSUMERS, Consumer
from exports import sentences_in
from timing import HATSUMIMI, cost_of, print_table

from hatsumimi import load
from hatsumimi.kb import KnowledgeBase
from hatsumimi.kb.records import Collected
from hatsumimi.kb.spellings import is_katakana, to_katakana
from hatsumimi.text.fold import without_qualifiers
from hatsumimi.text.mecab import tagger

WIKIPEDIA = ("lists/mozcut-jawiki-2025-07.tsv.gz", "wikipedia-readings-2020.tsv.gz", "wikipedia-titles-2016.txt.gz")
OTHERS = ("lists/mozcut-neologd-only.tsv.gz", "lists/azookey-proper.tsv.gz", "lists/madb.tsv.gz", "known-2023.txt.gz")
TRIED_IN = {"mecab": "mecab-ipadic", "kuromoji": "kuromoji", "sudachi": "sudachi-0.7", "unidic": "mecab-unidic"}
GRAMMAR = ("助詞", "助動詞", "動詞", "形容詞", "連体詞")


def entries_in(folder: Path, files: Sequence[str], suffix: str = "") -> Iterator[Collected]:
    for file in files:
        with gzip.open(folder / file, "rt", encoding="utf-8") as lines:
            for line in islice(lines, 1, None):
                name, *rest = line.rstrip("\n").split("\t")
                reading = to_katakana(rest[-1]) if rest and not suffix else ""
                known = (reading, "seen") if is_katakana(reading) else (None, None)
                yield Collected(without_qualifiers(name).strip(" _") + suffix, "product", 0.9, *known)


def fill(db: Path, folder: Path, size: int | None) -> None:
    more = [entries_in(folder, OTHERS), entries_in(folder, WIKIPEDIA, "記念館")] if size else []
    with KnowledgeBase.open(db, create=True) as kb:
        for entries in (entries_in(folder, WIKIPEDIA), *more):
            while (not size or kb.count() < size) and (batch := list(islice(entries, 50_000))):
                kb.register(batch)


@cache
def is_word(text: str) -> bool:
    """A Latin word or a number, or one of IPADIC's words that is long enough to mean something."""
    first, *rest = tagger()(text) or [None]
    is_known = bool(first) and not rest and not first.is_unk and len(text) >= 2 + ("ぁ" <= text[0] <= "ん")
    return is_known or (text.isascii() and text.isalnum())


def harm_of(consumer: Consumer, export: Path, texts: Sequence[str]) -> list[str]:
    """The shares of sentences that change; that have a word cut; that have a phrase, and no name, made one token."""
    changed, broken, phrases = 0, set(), {}
    for text, old, new in zip(texts, consumer.tokenise(None, texts), consumer.tokenise(export, texts), strict=True):
        if old != new:
            changed += 1
            cuts = {place for span in new for place in span}
            if any(not cuts.isdisjoint(range(start + 1, end)) and is_word(text[start:end]) for start, end in old):
                broken.add(text)
            for start, end in set(new) - set(old):
                if any(word.feature[0] in GRAMMAR for word in tagger()(text[start:end])):
                    phrases.setdefault(text, []).append((start, end))
    swallowed = {
        text
        for text, mentions in zip(phrases, load().tag_many(list(phrases)), strict=True)
        if any(all(found.end <= start or end <= found.start for found in mentions) for start, end in phrases[text])
    }
    return [f"{count / len(texts):.3%}" for count in (changed, len(broken), len(swallowed), len(broken | swallowed))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, metavar="DATA")
    parser.add_argument("targets", nargs="*", default=["mecab", "kuromoji"], metavar="TARGET")
    parser.add_argument("--entries", type=int, metavar="N")
    parser.add_argument("--db", type=Path, help="a knowledge base to use, or to make and keep")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one sentence in so many; 0 for none")
    options = parser.parse_intermixed_args()
    stream = options.shared / "data/streams/livedoor.jsonl.gz"
    texts = sentences_in([stream])[:: options.every] if options.every else []
    with TemporaryDirectory() as scratch:
        db = options.db or Path(scratch, "wide.db")
        if not db.exists():
            fill(db, options.shared / "data/names", options.entries)
        with KnowledgeBase.open(db) as kb:
            print(f"{kb.count():,} entries; {len(texts):,} sentences of livedoor\n")

        def row(target: str) -> list[str]:
            export = Path(scratch, f"{target}.csv")
            cost = cost_of(*HATSUMIMI, "export", target, "--db", db, "-o", export)
            lines = export.read_bytes().count(b"\n")
            harm = harm_of(CONSUMERS[TRIED_IN[target]], export, texts) if texts and target in TRIED_IN else [""] * 4
            return [target, f"{lines:,}", f"{cost.cpu:.0f}", f"{cost.megabytes:,.0f}", *harm]

        header = ["Target", "Lines", "CPU s", "Peak MB", "Changed", "A word cut", "A phrase swallowed", "Either"]
        print_table(header, map(row, options.targets))


if __name__ == "__main__":
    main()
