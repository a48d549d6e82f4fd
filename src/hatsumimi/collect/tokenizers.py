"""The user's tokenizer with no user dictionary, asked only where it cuts. Text goes in as it is written."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import fugashi

from hatsumimi.collect.settings import Tokenizer
from hatsumimi.errors import HatsumimiError
from hatsumimi.text.mecab import tagger

Cut = Callable[[str], list[tuple[str, bool]]]
"""From a short text to its tokens, each with whether the dictionary has it."""
Standing = Literal["cut", "unknown", "known"]

_MECAB_FORMAT = r' -O "" -F"1%m\n" -U"0%m\n" -E"\n"'


def cutter(tokenizer: Tokenizer | str) -> Cut:
    if tokenizer not in tuple(Tokenizer):
        raise HatsumimiError(f"unknown tokenizer {tokenizer!r}; use one of: {', '.join(Tokenizer)}")
    if tokenizer == Tokenizer.SUDACHI:
        return _sudachi()
    is_ipadic = tokenizer == Tokenizer.IPADIC
    parse = (tagger(_MECAB_FORMAT) if is_ipadic else fugashi.GenericTagger(_unidic_arguments() + _MECAB_FORMAT)).parse
    return lambda text: [(line[1:], line[0] == "1") for line in parse(text).split("\n") if line]


def standing_of(cut: Cut, name: str) -> Standing:
    """What becomes of a name by itself: several tokens, one that is guessed, or a word of the dictionary."""
    tokens = cut(name)
    return "cut" if len(tokens) != 1 else "known" if tokens[0][1] else "unknown"


def _unidic_arguments() -> str:
    for package in filter(find_spec, ("unidic", "unidic_lite")):
        # The package `unidic` is empty until its own download has been run.
        if (folder := Path(import_module(package).DICDIR)).joinpath("sys.dic").is_file():
            return f'-r "{folder / "mecabrc"}" -d "{folder}"'
    raise HatsumimiError("UniDic is not installed; run `pip install unidic-lite`")


def _sudachi() -> Cut:
    editions = [edition for edition in ("core", "full", "small") if find_spec(f"sudachidict_{edition}")]
    if not (editions and find_spec("sudachipy")):
        raise HatsumimiError("Sudachi is not installed; run `pip install sudachipy sudachidict-core`")
    dictionary = import_module("sudachipy").Dictionary(dict=editions[0])
    if not hasattr(dictionary, "tokenizer"):
        raise HatsumimiError("SudachiPy is older than 0.7; run `pip install -U sudachipy sudachidict-core`")
    tokenize = dictionary.tokenizer().tokenize
    return lambda text: [(token.surface(), not token.is_oov()) for token in tokenize(text) if token.surface()]
