"""Word vectors from a spaCy vocabulary, such as chiVe's, keyed by IPADIC's surface forms."""

import numpy as np
import sudachipy  # type: ignore[import-untyped]
from spacy.vocab import Vocab

from hatsumimi.tagging.words import ROWS, Words
from hatsumimi.text.keys import name_keys
from hatsumimi.text.native import Array
from hatsumimi.text.table import Table
from hatsumimi.training.recipe.files import Files
from hatsumimi.training.recipe.texts import ipadic_rows

DIMENSIONS = 160
_RARE_RANK = 100_000


def _read_vectors(files: Files) -> tuple[dict[str, int], Array]:
    """Each word's row, most frequent word first, and the centred unit vectors with an empty row 0."""
    vocab = Vocab().from_disk(files.paths[0].parent)
    rows = {vocab.strings[key]: row + 1 for key, row in vocab.vectors.key2row.items()}
    vectors = np.array(vocab.vectors.data)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return rows, np.vstack([np.zeros_like(vectors[:1]), vectors])


def build_words(vocabulary: Files, ipadic: Files) -> Words:
    rows, vectors = _read_vectors(vocabulary)
    ranks = {word: rank for rank, word in enumerate(rows)}
    words = list(rows)
    # chiVe lists Sudachi's normal forms (為る); text has inflected and variant ones (し).
    sudachi = sudachipy.Dictionary(dict="core").tokenizer()
    for surface, base in {row[0]: row[10] for row in sorted(ipadic_rows(ipadic), key=lambda row: -int(row[3]))}.items():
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
