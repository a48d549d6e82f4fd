"""Costs by trial: build the dictionary, run MeCab on each name's own posts, and lower only the costs that lose.

A name that would still cut other text worse than before is held back.
"""

import re
import shutil
import struct
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import ipadic
from msgspec.structs import replace

from hatsumimi.categories import Group
from hatsumimi.errors import HatsumimiError
from hatsumimi.export.analysis import path_cost
from hatsumimi.export.edges import CONTEXT_CHARS, edges_in
from hatsumimi.export.harm import unvouched
from hatsumimi.export.job import Job
from hatsumimi.export.words import LeftOut, Word, csv_text, in_order, left_out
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
_FIRST_COSTS = (8000, 6500, 5000)
_NAMES_A_TRIAL = 100_000
_PLAIN_SENTENCES = "{0}が話題だ。昨日は{0}の話をした。「{0}」と、{0}、新作{0}を見る。"
_ROW_NUMBER = re.compile(rb"\d+")
LATIN_END = re.compile(r"[A-Za-z0-9]$")
_ONE_DIGIT_END = re.compile(r"(?<![\d.．])\d$")
_LATIN_MARGIN = 6000
# In a process of its own: the builder prints and exits on an error, and a tagger never gives its dictionaries back.
_BUILD_AND_CUT = """
import sys, pathlib, fugashi.fugashi as fugashi
fugashi.build_dictionary("index -f utf8 -t utf8 -d . -u words.dic words.csv")
parse = fugashi.GenericTagger(sys.argv[1]).parse
pathlib.Path("cuts").write_bytes("\\n".join(map(parse, sys.stdin.buffer.read().decode().split("\\n"))).encode())
"""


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

    @property
    def options(self) -> str:
        folder = self.folder.absolute().as_posix()
        return f'-r "{folder}/dicrc" -d "{folder}" -O ""'


IPADIC, LIKE_IPADIC = Basis(), Basis(is_exact=False)


def costed(job: Job, words: list[Word], basis: Basis) -> tuple[list[Word], list[int]]:
    """The words to write, in code point order, each with the highest cost at which it wins as often as it can."""
    is_careful = job.is_ordinary is not None
    if is_careful:
        words = job.without(words, list(unvouched(words)))
    edges = edges_in(job.texts() if is_careful else [], [word.surface for word in words])
    passages = {words[row].surface: found for row, found in edges.in_words.items()}
    words = _with_longer_numbers(words, edges.in_numbers)
    costs = [_first_cost(word.surface, basis) for word in words]
    # Nothing shows that a name from a list should beat the words that IPADIC finds there, so it keeps its first cost.
    tried = [
        row
        for row, word in enumerate(words)
        if word.is_attested or word.surface in passages or _ONE_DIGIT_END.search(word.surface)
    ]
    harmful: list[LeftOut] = []
    for at in job.track(range(0, len(tried), _NAMES_A_TRIAL), "choosing costs", len(tried)):
        rows = tried[at : at + _NAMES_A_TRIAL]
        with TemporaryDirectory() as folder:
            trial = _Trial(Path(folder), [words[row] for row in rows], [costs[row] for row in rows], basis)
            trial.choose_costs(job.evidence(trial.words))
            harmful += trial.harmful(passages) if is_careful else ()
        for row, cost in zip(rows, trial.costs, strict=True):
            costs[row] = cost
    held_back = {left.name for left in harmful}
    costs = [cost for word, cost in zip(words, costs, strict=True) if word.surface not in held_back]
    return job.without(words, harmful), costs


def _first_cost(surface: str, basis: Basis) -> int:
    """The shorter a name, the likelier it stands by chance in other words; a long one can afford a margin."""
    cost = _FIRST_COSTS[(len(surface) > 3) + (len(surface) > 5)] - basis.discount
    if basis.is_exact and LATIN_END.search(surface):
        # Just cheap enough to win alone, it is too dear to leave the rest of a word or number over.
        alone = path_cost(surface, basis.options)
        return min(HIGHEST, cost + max(0, alone - _LATIN_MARGIN - cost) // STEP * STEP)
    return cost


def _with_longer_numbers(words: list[Word], longer: Mapping[str, int]) -> list[Word]:
    """GPT-4 would cut the GPT-4.5 of the user's posts after the 4, unless that has a row too."""
    new = longer.keys() - (word.surface for word in words) if longer else ()
    added = [
        replace(words[longer[surface]], surface=surface, name=surface, reading=None, posts=1)
        for surface in new
        if len(surface) <= MAX_NAME_CHARS
    ]
    return in_order(words + added) if added else words


def _trial_text(surface: str, posts: Sequence[str]) -> tuple[str, int]:
    """Plain sentences and one passage of each post, and the number of mentions in them."""
    passages = []
    for post in posts:
        before, found, after = post.partition(surface)
        before, after = before[-CONTEXT_CHARS:], after.partition(surface)[0][:CONTEXT_CHARS]
        if found and not _is_one_word(before[-1:] + surface[0]) and not _is_one_word(surface[-1] + after[:1]):
            passages.append(f"{before}{surface}{after}。")
    return _PLAIN_SENTENCES.format(surface) + "".join(passages), _PLAIN_SENTENCES.count("{0}") + len(passages)


def _is_one_word(pair: str) -> bool:
    """Sora in Soracom, or 1.5 in 1.55, is no mention, and the name must not win there."""
    return len(pair) == 2 and (pair.isdigit() or (pair.isascii() and pair.isalpha()))


class _Trial:
    def __init__(self, folder: Path, words: Sequence[Word], costs: list[int], basis: Basis) -> None:
        self.words, self.costs = words, costs
        self._folder, self._basis = folder, basis
        # The builder cannot take a path with a space in it. Of the system's files it needs only the matrix's size.
        with (basis.folder / "matrix.bin").open("rb") as matrix:
            (folder / "matrix.def").write_text("{} {}\n".format(*struct.unpack("<HH", matrix.read(4))), "ascii")
        shutil.copyfile(basis.folder / "dicrc", folder / "dicrc")

    def choose_costs(self, evidence: Mapping[int, Sequence[str]]) -> None:
        attested = [row for row, word in enumerate(self.words) if word.is_attested]
        texts = {row: _trial_text(self.words[row].surface, evidence.get(self.words[row].entry, ())) for row in attested}
        wins = self._wins(self.costs, texts, attested)
        # A lowered name may now beat a longer one that holds it, so a second round mends what the first upset.
        if self._lower(texts, wins, attested):
            again = self._wins(self.costs, texts, attested)
            self._lower(texts, again, [row for row in again if again[row] < wins[row]])

    def harmful(self, passages: Mapping[str, Sequence[str]]) -> Iterator[LeftOut]:
        words = list(enumerate(self.words))
        numbers = [
            (row, f"{word.surface}0") for row, word in words if not word.posts and _ONE_DIGIT_END.search(word.surface)
        ]
        breaks = [(row, text) for row, word in words for text in passages.get(word.surface, ())]
        costs = self.costs if self._basis.is_exact else [cost - STEP for cost in self.costs]
        winners = self._winners(
            costs, [*(f"昨日は{text}を見た。" for _, text in numbers), *(text for _, text in breaks)]
        )
        for (row, text), won in zip(numbers, winners, strict=False):
            if row in won or not self._basis.is_exact:
                yield left_out(self.words[row].surface, "longer_number", text)
        broken = defaultdict(list)
        for (row, text), won in zip(breaks, winners[len(numbers) :], strict=True):
            if row in won:
                broken[row].append(text)
        for row, texts in broken.items():
            if len(texts) > BREAKING_SHARE * self.words[row].posts:
                yield left_out(self.words[row].surface, "breaks_words", texts[0])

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

    def _wins(self, costs: Sequence[int], texts: Mapping[int, tuple[str, int]], rows: Sequence[int]) -> dict[int, int]:
        """How many mentions each row wins; one inside a longer name of the dictionary counts too."""
        winners, words = self._winners(costs, [texts[row][0] for row in rows]), self.words
        return {
            row: sum(words[row].surface in words[winner].surface for winner in won)
            for row, won in zip(rows, winners, strict=True)
        }

    def _winners(self, costs: Sequence[int], texts: Sequence[str]) -> list[list[int]]:
        """For each text, the rows that MeCab chooses in it."""
        if not texts:
            return []
        pairs = enumerate(zip(self.words, costs, strict=True))
        rows = ((word.surface, *self._basis.ids(word), cost, f"#{row}") for row, (word, cost) in pairs)
        (self._folder / "words.csv").write_bytes(csv_text(rows))
        command = [sys.executable, "-c", _BUILD_AND_CUT, f'{self._basis.options} -u words.dic -F"%f[0]" -U"." -E"."']
        given = "\n".join(UNWRITABLE.sub(" ", text) for text in texts).encode()
        done = subprocess.run(command, cwd=self._folder, input=given, capture_output=True, check=False)
        if done.returncode:
            fault = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise HatsumimiError(f"{self._folder}: MeCab could not try a dictionary ({fault}); is the disk full?")
        cuts = (self._folder / "cuts").read_bytes().split(b"\n")
        return [list(map(int, _ROW_NUMBER.findall(cut))) for cut in cuts]
