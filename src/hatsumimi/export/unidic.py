"""MeCab's user dictionary for UniDic. Each edition has its own context ids, and MeCab takes any id within range."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from hatsumimi.errors import HatsumimiError
from hatsumimi.export.costs import LIKE_IPADIC, Basis, costed
from hatsumimi.export.job import Job
from hatsumimi.export.mecab import pronunciation, too_long
from hatsumimi.export.words import Word, csv_text

_POS = {
    "name": ("名詞", "固有名詞", "一般", "*"),
    "person": ("名詞", "固有名詞", "人名", "一般"),
    "place": ("名詞", "固有名詞", "地名", "一般"),
    "term": ("名詞", "普通名詞", "一般", "*"),
}
_OLD_CONTEXT_FIELDS = 9
_COMPILED_FILES = ("sys.dic", "unk.dic", "char.bin", "matrix.bin", "dicrc")
DISCOUNT = 3000
"""UniDic's common words are cheaper than IPADIC's, and its ・ far cheaper."""


class Edition(NamedTuple):
    ids: dict[str, tuple[int, int]]
    """Left and right, by the keys of `_POS`."""
    is_current: bool
    """With 29 features, not the 26 of 2.1.2."""

    def tag(self, word: Word) -> tuple[int, int, tuple[str, ...]]:
        kind = word.group if word.group in _POS else "name"
        return *self.ids[kind], _POS[kind]


OLD_UNIDIC = Edition({"name": (4786, 4786), "person": (4788, 4788), "place": (4792, 4792), "term": (5146, 5146)}, False)


def write_unidic(job: Job) -> bytes:
    folder = job.dicdir or installed_unidic()
    edition = edition_in(folder) if folder else OLD_UNIDIC
    words = job.words(too_long)
    if folder and all((folder / name).is_file() for name in _COMPILED_FILES):
        words, costs = costed(job, words, Basis(folder, lambda word: edition.tag(word)[:2], DISCOUNT))
    else:
        words, costs = costed(job, words, LIKE_IPADIC)
        dots = (min(2, word.surface.count("・")) for word in words)
        costs = [cost - DISCOUNT * (1 + count) for cost, count in zip(costs, dots, strict=True)]
    return csv_text(_rows(edition, words, costs))


def installed_unidic() -> Path | None:
    """The one that fugashi loads."""
    specs = (find_spec(package) for package in ("unidic", "unidic_lite"))
    folders = (Path(spec.origin).with_name("dicdir") for spec in specs if spec and spec.origin)
    return next((folder for folder in folders if (folder / "left-id.def").exists()), None)


def edition_in(folder: Path) -> Edition:
    (left, fields), (right, _) = (_plain_ids(folder / name) for name in ("left-id.def", "right-id.def"))
    return Edition({kind: (left[kind], right[kind]) for kind in _POS}, fields > _OLD_CONTEXT_FIELDS)


def _plain_ids(path: Path) -> tuple[dict[str, int], int]:
    """For each part of speech, the id that names an origin and nothing more, such as an accent; and the fields."""
    wanted: dict[tuple[str, ...], str] = {(*pos, "漢" if kind == "term" else "固"): kind for kind, pos in _POS.items()}
    ids, size = {}, 0
    try:
        lines = path.read_text("utf-8", "replace").splitlines()
    except OSError as error:
        raise HatsumimiError(f"{path}: {error.strerror}; give the folder of UniDic that holds it") from None
    for line in lines:
        number, _, context = line.partition(" ")
        fields = context.split(",")
        if (kind := wanted.get((*fields[:4], *(field for field in fields[4:] if field != "*")))) and number.isdecimal():
            ids[kind], size = int(number), len(fields)
    if len(ids) < len(wanted):
        raise HatsumimiError(f"{path}: these are not UniDic's ids; for IPADIC, export mecab")
    return ids, size


def _rows(edition: Edition, words: Sequence[Word], costs: Sequence[int]) -> Iterator[tuple[object, ...]]:
    for word, cost in zip(words, costs, strict=True):
        left, right, pos = edition.tag(word)
        kana, is_term = word.reading or "*", word.group == "term"
        sound, origin = pronunciation(kana), "混" if is_term else "固"
        head = (word.surface, left, right, cost, *pos, "*", "*")
        forms = (kana, word.name, word.surface, sound, word.surface, sound, origin, *"****")
        # The current edition moved the two connection types forward, and added the lemma's type and two numbers.
        moved = ("*", "*", "体" if is_term else "固有名") if edition.is_current else ()
        yield *head, *forms, *moved, kana, kana, kana, kana, *"*****"
