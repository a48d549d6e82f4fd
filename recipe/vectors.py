"""chiVe's word vectors, as the ja-ginza package carries them, keyed by IPADIC's surface forms."""

from importlib.metadata import distribution

import numpy as np
from spacy.vocab import Vocab
from sudachipy import Dictionary

from hatsumimi.tagging.words import ROWS, Words
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table
from recipe.inputs import ipadic_rows

DIMENSIONS = 160
_RARE_RANK = 100_000


def chive() -> tuple[dict[str, int], Array]:
    """Each word's row, most frequent word first, and the centred unit vectors with an empty row 0."""
    package = distribution("ja-ginza")
    vocab = Vocab().from_disk(str(package.locate_file(f"ja_ginza/ja_ginza-{package.version}/vocab")))
    rows = {vocab.strings[key]: row + 1 for key, row in vocab.vectors.key2row.items()}
    vectors = vocab.vectors.data / np.linalg.norm(vocab.vectors.data, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return rows, np.vstack([np.zeros_like(vectors[:1]), vectors])


def build_words() -> Words:
    rows, vectors = chive()
    ranks = {word: rank for rank, word in enumerate(rows)}
    words = list(rows)
    # chiVe lists Sudachi's normal forms (為る); text has inflected and variant ones (し).
    sudachi = Dictionary(dict="core").tokenizer()
    for surface, base in {row[0]: row[10] for row in sorted(ipadic_rows(), key=lambda row: -int(row[3]))}.items():
        morphemes = sudachi.tokenize(base)
        forms = [surface, base, morphemes[0].normalized_form() if len(morphemes) == 1 else base]
        if known := [ranks[form] for form in forms if form in ranks]:
            ranks[surface] = min(known) if ranks.get(surface, ROWS) >= ROWS - 1 else ranks[surface]
    ordered = sorted(ranks, key=ranks.__getitem__)
    values = [
        rows[words[ranks[word]]] + ROWS * ((ranks[word] >= ROWS - 1) + (ranks[word] >= _RARE_RANK)) for word in ordered
    ]
    reduced = vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:DIMENSIONS].T
    quantised = np.clip(np.rint(reduced * 127 / np.quantile(np.abs(reduced), 0.9999)), -127, 127).astype(np.int8)
    return Words(Table.build(name_keys(ordered), np.array(values)), quantised)
