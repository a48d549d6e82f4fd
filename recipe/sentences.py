"""Every labelled sentence that the recipe learns from, in one shape."""

import io
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import rhoknp
from rhoknp.utils.reader import chunk_by_sentence

from hatsumimi.categories import default_categories
from recipe.inputs import RECIPE, Inputs

Label = tuple[int, int, tuple[str, ...]]
"""Start, end, and the categories that the span may have. None at all means that nothing is known of it."""


class Sentence(NamedTuple):
    text: str
    labels: list[Label]
    source: str

    def by_source(self, weights: dict[str, float]) -> float:
        """The first weight whose key the source's name begins with."""
        return next(weight for source, weight in weights.items() if self.source.startswith(source))

    @property
    def is_held_out(self) -> bool:
        """Kept from both networks, to calibrate the scores on."""
        return self.source not in ("wac", "gsd") and zlib.crc32(self.text.encode()) % 16 == 0


def _in_groups(*groups: str) -> tuple[str, ...]:
    return tuple(category.key for category in default_categories() if category.group in groups)


_PEOPLE, _PLACES, _FACILITIES = _in_groups("person"), _in_groups("place"), _in_groups("facility")
_ORGANISATIONS, _PRODUCTS, _EVENTS = _in_groups("organisation"), _in_groups("product"), _in_groups("event")
_STOCKMARK = {
    "人名": _PEOPLE,
    "法人名": ("corporation", "goe", "publication", "sports_org"),
    "政治的組織名": ("political_org", "international_org", "sports_org"),
    "その他の組織名": _ORGANISATIONS,
    "地名": _PLACES,
    "施設名": _FACILITIES,
    "製品名": _PRODUCTS,
    "イベント名": (*_EVENTS, "award"),
}
_GSD = {
    "PERSON": _PEOPLE,
    "ORG": (*_ORGANISATIONS, "goe"),
    "GPE": ("gpe",),
    "LOC": _PLACES,
    "FAC": _FACILITIES,
    "EVENT": _EVENTS,
    "LAW": ("rule",),
    "WORK_OF_ART": ("artwork", "publication"),
    "PRODUCT": _in_groups("product", "term"),
    "LANGUAGE": ("language",),
    "TITLE_AFFIX": ("title",),
    "NORP": (),
    "MOVEMENT": (),
    "PET_NAME": (),
}
_WAC = {
    "PERSON": _PEOPLE,
    "ORGANIZATION": (*_ORGANISATIONS, "goe"),
    "LOCATION": _PLACES + _FACILITIES,
    "ARTIFACT": _in_groups("product", "event", "term"),
    "OPTIONAL": (),
}
_WAC_PLACES = ("head", "middle", "tail", "single")
_MARKED = re.compile(r"\{([^{}]+)\|([a-z_]+)\}")


def all_sentences(inputs: Inputs) -> list[Sentence]:
    sentences = [*stockmark(inputs, "train"), *_gsd(inputs), *_wac(inputs), *_model_labelled(inputs), *_written()]
    # Stockmark's own split is trusted: its two halves share many long names.
    return [s for s in sentences if s.source == "stockmark" or not inputs.is_measured(s.text)]


def stockmark(inputs: Inputs, part: str) -> Iterator[Sentence]:
    for row in inputs.rows(f"gold/stockmark-{part}"):
        pairs = zip(row["gold"], row["source_types"], strict=True)
        yield Sentence(row["text"], sorted((s, e, _STOCKMARK[kind]) for (s, e, _), kind in pairs), "stockmark")


def _from_tokens(tokens: list[tuple[str, bool, str]], kinds: dict[str, tuple[str, ...]], source: str) -> Sentence:
    """From (surface, whether a span begins there, the span's kind)."""
    text, labels = "", []
    for surface, begins, kind in tokens:
        if re.fullmatch("[A-Za-z]{2}", text[-1:] + surface[:1]):
            text += " "
        if kind in kinds:
            start = len(text) if begins or not labels else labels.pop()[0]
            labels.append((start, len(text) + len(surface), kinds[kind]))
        text += surface
    return Sentence(text, labels, source)


def _gsd(inputs: Inputs) -> Iterator[Sentence]:
    for block in "\n".join(inputs.lines("gold/gsd-train.bio.gz")).strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        yield _from_tokens([(surface, tag[0] in "BU", tag[2:]) for surface, tag in rows], _GSD, "gsd")


def wac_corpus(inputs: Inputs) -> list[rhoknp.Sentence]:
    """The Wikipedia Annotated Corpus, which is in KNP's format."""
    blocks = chunk_by_sentence(io.StringIO("\n".join(inputs.lines("gold/wac.knp.gz"))))
    # Relations between sentences are not needed, and cannot be resolved in one.
    return [rhoknp.Sentence.from_knp(block, post_init=False) for block in blocks]


def _wac(inputs: Inputs) -> Iterator[Sentence]:
    corpus = wac_corpus(inputs)
    for sentence in corpus[: len(corpus) * 9 // 10]:
        tags = [(word.text, *str(word.features.get("NE", ":")).split(":")) for word in sentence.morphemes]
        tokens = [(text, place in ("head", "single"), kind * (place in _WAC_PLACES)) for text, kind, place in tags]
        yield _from_tokens(tokens, _WAC, "wac")


def _model_labelled(inputs: Inputs) -> Iterator[Sentence]:
    """Rows of document, start, end and labels; the text itself stays in the data folder."""
    for file in sorted(RECIPE.glob("labels/*.tsv")):
        for line in file.read_text("utf-8").splitlines():
            document, start, end, marks = line.split("\t")
            labels = [(int(s), int(e), (category,)) for s, e, category in (mark.split(":") for mark in marks.split())]
            yield Sentence(inputs.documents[document][int(start) : int(end)], labels, f"labelled/{file.stem}")


def _written() -> Iterator[Sentence]:
    for file in sorted(RECIPE.glob("written/sentences/*.txt")):
        for line in filter(None, file.read_text("utf-8").splitlines()):
            *marked, tail = _MARKED.split(line.replace("\\n", "\n"))
            text, labels = "", []
            for plain, name, category in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
                text += plain + name
                labels.append((len(text) - len(name), len(text), (default_categories()[category].key,)))
            yield Sentence(text + tail, labels, f"written/{file.stem}")
