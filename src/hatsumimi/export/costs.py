"""Costs by trial: build the dictionary, run MeCab on each name's own posts, and lower only the costs that lose."""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import fugashi
import ipadic

from hatsumimi.errors import HatsumimiError
from hatsumimi.export.words import Track, Word, csv_text
from hatsumimi.kb.spellings import UNWRITABLE

STEP = 1500
LOWEST = -4000
CONTEXT_CHARS = 12

_PLAIN_SENTENCES = "{0}が話題だ。昨日は{0}の話をした。「{0}」と、{0}、新作{0}を見る。"
_ROW_NUMBER = re.compile(r"\d+")
# MeCab's builder prints to standard output and exits on an error, so it gets a process of its own.
_BUILD = "from fugashi.fugashi import build_dictionary as b; b('index -f utf8 -t utf8 -d . -u {0}.dic words.csv')"


def choose_costs(
    words: Sequence[Word], context_ids: Sequence[int], evidence: Mapping[int, Sequence[str]], track: Track
) -> list[int]:
    """For each word, the highest IPADIC cost, in steps, at which it wins as often as it can."""
    texts = [_trial_text(word.surface, evidence.get(word.entry, ())) for word in words]
    costs = [_first_cost(word.surface) for word in words]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trial = _Trial(Path(folder), words, context_ids, texts, track)
        wins = trial.run(costs, range(len(words)))
        losers = [row for row in wins if wins[row] < texts[row][1]]
        # A lowered name may now beat a longer one that holds it, so a second round mends what the first upset.
        if _lower(trial, costs, wins, losers):
            again = trial.run(costs, range(len(words)))
            _lower(trial, costs, again, [row for row in again if again[row] < wins[row]])
    return costs


def _first_cost(surface: str) -> int:
    """The shorter a name, the likelier it stands by chance in other words; a long one can afford a margin."""
    return 8000 if len(surface) <= 3 else 6500 if len(surface) <= 5 else 5000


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
    return len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdigit())


class _Trial:
    def __init__(
        self,
        folder: Path,
        words: Sequence[Word],
        context_ids: Sequence[int],
        texts: Sequence[tuple[str, int]],
        track: Track,
    ) -> None:
        self.texts = texts
        self._folder = folder
        self._surfaces = [word.surface for word in words]
        self._context_ids = context_ids
        self._track = track
        self._builds = 0
        # The builder cannot take a path with a space in it, so it works on copies beside it.
        for name in ("dicrc", "matrix.bin"):
            shutil.copyfile(Path(ipadic.DICDIR, name), folder / name)

    def run(self, costs: Sequence[int], rows: Sequence[int]) -> dict[int, int]:
        """How many mentions each row wins; one inside a longer name of the dictionary counts too."""
        tagger = fugashi.GenericTagger(f'{ipadic.MECAB_ARGS} -u "{self._build(costs)}" -F"%f[0]" -U"." -E"."')
        surfaces = self._surfaces
        wins = {}
        for row in self._track(rows, f"choosing costs, trial {self._builds}", len(rows)):
            winners = _ROW_NUMBER.findall(tagger.parse(self.texts[row][0]))
            wins[row] = sum(surfaces[row] in surfaces[int(winner)] for winner in winners)
        return wins

    def _build(self, costs: Sequence[int]) -> str:
        self._builds += 1
        ids = self._context_ids
        rows = zip(self._surfaces, ids, ids, costs, (f"#{row}" for row in range(len(costs))), strict=True)
        (self._folder / "words.csv").write_bytes(csv_text(rows))
        command = [sys.executable, "-c", _BUILD.format(self._builds)]
        done = subprocess.run(command, cwd=self._folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            fault = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise HatsumimiError(f"{self._folder}: MeCab could not build a trial dictionary ({fault}); is it full?")
        return (self._folder / f"{self._builds}.dic").as_posix()


def _lower(trial: _Trial, costs: list[int], wins: dict[int, int], losers: list[int]) -> bool:
    """Step the losers down, and keep a lower cost only where it won more. Says whether any changed."""
    tried, changed = list(costs), False
    while losers := [row for row in losers if wins[row] < trial.texts[row][1] and tried[row] > LOWEST]:
        for row in losers:
            tried[row] -= STEP
        for row, won in trial.run(tried, losers).items():
            if won > wins[row]:
                wins[row], costs[row], changed = won, tried[row], True
    return changed
