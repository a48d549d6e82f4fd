"""Costs by trial: build the dictionary, run MeCab on each name's own posts, and lower only the costs that lose.

A name that would still cut other text worse than before is held back.
"""

import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import fugashi
import ipadic
from msgspec.structs import replace

from hatsumimi.categories import Group
from hatsumimi.errors import HatsumimiError
from hatsumimi.export.edges import CONTEXT_CHARS, edges_in
from hatsumimi.export.harm import unvouched
from hatsumimi.export.job import Job
from hatsumimi.export.words import LeftOut, Word, csv_text, left_out
from hatsumimi.kb.spellings import MAX_NAME_CHARS, UNWRITABLE

STEP = 1500
LOWEST, HIGHEST = -4000, 32000
BREAKING_SHARE = 0.1
"""A name that breaks a word this often, against the posts that use it, is held back. Else IPADIC has mostly erred."""

Tag = tuple[int, tuple[str, str, str, str]]
"""A context id and its part of speech."""

_NAME: Tag = (1288, ("名詞", "固有名詞", "一般", "*"))
_TAGS: dict[Group, Tag] = {
    "person": (1289, ("名詞", "固有名詞", "人名", "一般")),
    "organisation": (1292, ("名詞", "固有名詞", "組織", "*")),
    "place": (1293, ("名詞", "固有名詞", "地域", "一般")),
    "term": (1285, ("名詞", "一般", "*", "*")),
}
_NAMES_A_TRIAL = 100_000
_PLAIN_SENTENCES = "{0}が話題だ。昨日は{0}の話をした。「{0}」と、{0}、新作{0}を見る。"
_ROW_NUMBER = re.compile(r"\d+")
LATIN_END = re.compile(r"[A-Za-z0-9]$")
_ONE_DIGIT_END = re.compile(r"(?<![\d.．])\d$")
_LATIN_MARGIN = 6000
# MeCab's builder prints to standard output and exits on an error, so it gets a process of its own.
_BUILD = "from fugashi.fugashi import build_dictionary as b; b('index -f utf8 -t utf8 -d . -u {0}.dic words.csv')"


def ipadic_tag(word: Word) -> Tag:
    return _TAGS.get(word.group, _NAME)


class Basis(NamedTuple):
    """The system dictionary that a trial runs on."""

    folder: Path = Path(ipadic.DICDIR)
    ids: Callable[[Word], tuple[int, int]] = lambda word: (ipadic_tag(word)[0],) * 2
    discount: int = 0
    """Off the costs that suit IPADIC."""
    is_exact: bool = True
    """Or else the trial is only a guide to another tokenizer: costs keep a wide margin, and prove nothing."""


IPADIC, LIKE_IPADIC = Basis(), Basis(is_exact=False)


def costed(job: Job, words: list[Word], basis: Basis) -> tuple[list[Word], list[int]]:
    """The words to write, in code point order, each with the highest cost at which it wins as often as it can."""
    is_careful = job.is_ordinary is not None
    if is_careful:
        words = job.without(words, list(unvouched(words)))
    edges = edges_in(job.texts() if is_careful else [], [word.surface for word in words])
    passages = {words[row].surface: found for row, found in edges.in_words.items()}
    words = _with_longer_numbers(words, edges.in_numbers)
    kept, costs = [], []
    for at in job.track(range(0, len(words), _NAMES_A_TRIAL), "choosing costs", len(words)):
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            trial = _Trial(Path(folder), words[at : at + _NAMES_A_TRIAL], basis)
            trial.choose_costs(job.evidence(trial.words))
            harmful = {left.name: left for left in trial.harmful(passages)} if is_careful else {}
        job.left_out += harmful.values()
        kept += [word for word in trial.words if word.surface not in harmful]
        costs += [cost for word, cost in zip(trial.words, trial.costs, strict=True) if word.surface not in harmful]
    return kept, costs


def _with_longer_numbers(words: list[Word], longer: Mapping[str, int]) -> list[Word]:
    """GPT-4 would cut the GPT-4.5 of the user's posts after the 4, unless that has a row too."""
    new = longer.keys() - (word.surface for word in words) if longer else ()
    added = [
        replace(words[longer[surface]], surface=surface, name=surface, reading=None, posts=1)
        for surface in new
        if len(surface) <= MAX_NAME_CHARS
    ]
    return sorted(words + added, key=attrgetter("surface")) if added else words


def _trial_text(surface: str, posts: Sequence[str]) -> tuple[str, int]:
    """Plain sentences and one passage of each post, and the number of mentions in them."""
    passages = []
    for post in posts:
        before, found, after = post.partition(surface)
        before, after = before[-CONTEXT_CHARS:], after.partition(surface)[0][:CONTEXT_CHARS]
        if found and not _is_one_word(before[-1:] + surface[0]) and not _is_one_word(surface[-1] + after[:1]):
            passages.append(UNWRITABLE.sub(" ", f"{before}{surface}{after}。"))
    return _PLAIN_SENTENCES.format(surface) + "".join(passages), _PLAIN_SENTENCES.count("{0}") + len(passages)


def _is_one_word(pair: str) -> bool:
    """Sora in Soracom, or 1.5 in 1.55, is no mention, and the name must not win there."""
    return len(pair) == 2 and (pair.isdigit() or (pair.isascii() and pair.isalpha()))


class _Trial:
    def __init__(self, folder: Path, words: Sequence[Word], basis: Basis) -> None:
        self.words = words
        self._folder, self._basis, self._builds = folder, basis, 0
        system = basis.folder.as_posix()
        self._options = f'-r "{system}/dicrc" -d "{system}" -O "" -U"."'
        self._plain = fugashi.GenericTagger(f'{self._options} -F"." -E"EOS %pc"')
        self.costs = [self._first_cost(word) for word in words]
        # The builder cannot take a path with a space in it. Of the system's files it needs only the matrix's size.
        with (basis.folder / "matrix.bin").open("rb") as matrix:
            (folder / "matrix.def").write_text("{} {}\n".format(*struct.unpack("<HH", matrix.read(4))), "ascii")
        shutil.copyfile(basis.folder / "dicrc", folder / "dicrc")

    def _first_cost(self, word: Word) -> int:
        """The shorter a name, the likelier it stands by chance in other words; a long one can afford a margin."""
        size = len(word.surface)
        cost = (8000 if size <= 3 else 6500 if size <= 5 else 5000) - self._basis.discount
        if self._basis.is_exact and LATIN_END.search(word.surface):
            # Just cheap enough to win alone, it is too dear to leave the rest of a word or number over.
            alone = int(self._plain.parse(word.surface).rpartition("EOS ")[2])
            return min(HIGHEST, cost + max(0, alone - _LATIN_MARGIN - cost) // STEP * STEP)
        return cost

    def choose_costs(self, evidence: Mapping[int, Sequence[str]]) -> None:
        # Nothing shows that a name from a list should beat the words that IPADIC finds there, so it keeps its cost.
        attested = [row for row, word in enumerate(self.words) if word.is_attested]
        texts = {row: _trial_text(self.words[row].surface, evidence.get(self.words[row].entry, ())) for row in attested}
        wins = self._wins(self.costs, texts, attested) if attested else {}
        # A lowered name may now beat a longer one that holds it, so a second round mends what the first upset.
        if self._lower(texts, wins, attested):
            again = self._wins(self.costs, texts, attested)
            self._lower(texts, again, [row for row in again if again[row] < wins[row]])

    def harmful(self, passages: Mapping[str, Sequence[str]]) -> Iterator[LeftOut]:
        numbered = [
            row for row, word in enumerate(self.words) if not word.posts and _ONE_DIGIT_END.search(word.surface)
        ]
        breaking = [row for row, word in enumerate(self.words) if word.surface in passages]
        if not (numbered or breaking):
            return
        tagger = self._tagger(self.costs if self._basis.is_exact else [cost - STEP for cost in self.costs])
        for row in numbered:
            surface = self.words[row].surface
            if not self._basis.is_exact or row in self._winners(tagger, f"昨日は{surface}0を見た。"):
                yield left_out(surface, "longer_number", f"{surface}0")
        for row in breaking:
            word = self.words[row]
            broken = [
                text for text in passages[word.surface] if row in self._winners(tagger, UNWRITABLE.sub(" ", text))
            ]
            if len(broken) > BREAKING_SHARE * word.posts:
                yield left_out(word.surface, "breaks_words", broken[0])

    def _lower(self, texts: Mapping[int, tuple[str, int]], wins: dict[int, int], losers: list[int]) -> bool:
        """Step the losers down, and keep a lower cost only where it won more. Says whether any changed."""
        tried, changed, lowest = list(self.costs), False, LOWEST - 3 * self._basis.discount
        while losers := [row for row in losers if wins[row] < texts[row][1] and tried[row] > lowest]:
            for row in losers:
                tried[row] -= STEP if tried[row] <= 8000 else 3 * STEP
            for row, won in self._wins(tried, texts, losers).items():
                if won > wins[row]:
                    wins[row], self.costs[row], changed = won, tried[row], True
        return changed

    def _wins(self, costs: Sequence[int], texts: Mapping[int, tuple[str, int]], rows: Iterable[int]) -> dict[int, int]:
        """How many mentions each row wins; one inside a longer name of the dictionary counts too."""
        tagger, words = self._tagger(costs), self.words
        return {
            row: sum(words[row].surface in words[winner].surface for winner in self._winners(tagger, texts[row][0]))
            for row in rows
        }

    @staticmethod
    def _winners(tagger: fugashi.GenericTagger, text: str) -> list[int]:
        return list(map(int, _ROW_NUMBER.findall(tagger.parse(text))))

    def _tagger(self, costs: Sequence[int]) -> fugashi.GenericTagger:
        self._builds += 1
        pairs = enumerate(zip(self.words, costs, strict=True))
        rows = ((word.surface, *self._basis.ids(word), cost, f"#{row}") for row, (word, cost) in pairs)
        (self._folder / "words.csv").write_bytes(csv_text(rows))
        command = [sys.executable, "-c", _BUILD.format(self._builds)]
        done = subprocess.run(command, cwd=self._folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            fault = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise HatsumimiError(f"{self._folder}: MeCab could not build a trial dictionary ({fault}); is it full?")
        built = (self._folder / f"{self._builds}.dic").as_posix()
        return fugashi.GenericTagger(f'{self._options} -u "{built}" -F"%f[0]" -E"."')
