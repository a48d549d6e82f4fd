"""What the exports do in their real consumers.

    python benchmarks/exports.py DATA [--db FILE]

DATA holds `data/streams`, `data/text` and `data/names`. Without --db, names are discovered in `ai-news` first.
"""

import argparse
import re
import subprocess
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from consumers import CONSUMERS, Consumer, Spans

from hatsumimi import load
from hatsumimi.export.sudachi import key_of
from hatsumimi.kb import KnowledgeBase
from hatsumimi.sources import read_posts

SENTENCE = re.compile(r"[^。！？\x00-\x1f\x85\u2028\u2029]{1,2000}[。！？]*")


class OtherText(NamedTuple):
    touched: list[str]
    """The sentences that hold a name's string, in any case or width. No other can change."""
    users: set[str]
    """Those in which the tagger, without the knowledge base, finds that string as a name."""
    total: int


def hatsumimi(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "hatsumimi", *map(str, arguments)], check=True, capture_output=True)


def sentences_in(paths: Iterable[Path]) -> list[str]:
    found = (s.strip() for post in read_posts([str(path) for path in paths]) for s in SENTENCE.findall(post.text))
    return list(dict.fromkeys(filter(None, found)))


def occurrences(texts: Sequence[str], strings: Iterable[str]) -> Iterator[tuple[int, int, int]]:
    """Text number, start and end."""
    joined, starts = "\n".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
    for string in strings:
        for match in re.finditer(re.escape(string), joined):
            row = bisect_right(starts, match.start()) - 1
            yield row, match.start() - starts[row], match.end() - starts[row]


def mentions_in(texts: Sequence[str], names: Iterable[str]) -> dict[str, Spans]:
    """Leftmost, longest uses of the names that do not stop inside a Latin word or a number."""
    mentions: dict[str, Spans] = {}
    for row, start, end in sorted(occurrences(texts, names), key=lambda found: (found[:2], -found[2])):
        text = texts[row]
        edges = (text[max(0, start - 1) : start + 1] * bool(start), text[end - 1 : end + 1])
        inside = any(re.fullmatch("[A-Za-z]{2}|[0-9]{2}", edge) for edge in edges)
        if not inside and (text not in mentions or mentions[text][-1][1] <= start):
            mentions.setdefault(text, []).append((start, end))
    return mentions


def one_token_share(mentions: dict[str, Spans], tokens: Sequence[Spans]) -> float:
    whole = sum(len(set(spans) & set(cut)) for spans, cut in zip(mentions.values(), tokens, strict=False))
    return whole / sum(map(len, mentions.values()))


def measure(consumer: Consumer, export: Path, mentions: dict[str, Spans], others: Sequence[OtherText]) -> str:
    texts = [*mentions, *(text for other in others for text in other.touched)]
    before, after = consumer.tokenise(None, texts), consumer.tokenise(export, texts)
    changed = {text for text, old, new in zip(texts, before, after, strict=True) if old != new}
    cells = [f"{one_token_share(mentions, tokens):.3f}" for tokens in (before, after)]
    for touched, users, total in others:
        altered = changed.intersection(touched)
        cells.append(f"{len(altered - users) / total:.3%} ({len(altered) / total:.3%})")
    return " | ".join(cells)


def other_text(paths: Iterable[Path], names: Sequence[str]) -> OtherText:
    texts, keys = sentences_in(paths), set(map(key_of, names))
    rows = {row for row, _, _ in occurrences([key_of(text) for text in texts], keys)}
    touched = [texts[row] for row in sorted(rows)]
    tagged = zip(touched, load().tag_many(touched), strict=True)
    users = {text for text, found in tagged if any(key_of(mention.name) in keys for mention in found)}
    return OtherText(touched, users, len(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, metavar="DATA")
    parser.add_argument("--db", type=Path, help="a knowledge base to use instead of running discover")
    parser.add_argument("--only", action="append", choices=CONSUMERS, help="one consumer; repeats")
    options = parser.parse_args()
    data = options.shared / "data"
    stream = data / "streams/ai-news.jsonl.gz"
    with TemporaryDirectory() as scratch:
        db = options.db or Path(scratch, "names.db")
        if not options.db:
            hatsumimi("discover", stream, "--no-builtin", "--known", data / "names/known-2023.txt.gz", "--db", db)
        with KnowledgeBase.open(db) as kb:
            names = sorted(kb.names())
        mentions = mentions_in(sentences_in([stream]), names)
        others = [other_text(data.glob(files), names) for files in ("streams/wikinews.jsonl.gz", "text/*.gz")]
        sizes = f"{others[0].total:,} wikinews and {others[1].total:,} chat sentences"
        print(f"{len(names):,} spellings, {sum(map(len, mentions.values())):,} mentions; {sizes}\n")
        print("| Consumer | One token before | After | wikinews harmed (changed) | Chat harmed (changed) |")
        print("|---|---|---|---|---|")
        runs = [(name, ()) for name in CONSUMERS] + [("kuromoji", ("--whole",))]
        for name, flags in sorted(run for run in runs if run[0] in (options.only or CONSUMERS)):
            consumer = CONSUMERS[name]
            export = Path(scratch, "".join((name, *flags, ".csv")))
            hatsumimi("export", consumer.target, "--db", db, "-o", export, *flags)
            figures = consumer.missing or measure(consumer, export, mentions, others)
            print(f"| {' '.join((name, *flags))} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
