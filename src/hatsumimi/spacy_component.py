"""`nlp.add_pipe("hatsumimi")`. spaCy imports this module for every pipeline, so the model is loaded only on use."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from msgspec.structs import astuple
from spacy.language import Language
from spacy.tokens import Doc, Span

import hatsumimi
from hatsumimi.errors import HatsumimiError
from hatsumimi.records import Mention

_KEY = "hatsumimi"
_EXISTING = ("merge", "keep", "replace")


class NameTagger:
    """Sets `doc.ents`. `existing` says what becomes of earlier entities; see docs/python.md."""

    def __init__(self, model: str | None, db: str | None, existing: str, split_tokens: bool) -> None:
        if existing not in _EXISTING:
            raise HatsumimiError(f"existing={existing!r} is unknown; use one of: {', '.join(_EXISTING)}")
        self._settings = model, db, existing, split_tokens
        self._model, self._existing, self._split_tokens = hatsumimi.load(model, db=db), existing, split_tokens
        self.labels = self._model.categories.keys
        Doc.set_extension("mentions", getter=_mentions_of, force=True)
        Span.set_extension("mention", getter=_mention_of, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return NameTagger, self._settings

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self._model.tag(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        waiting = iter(docs)
        while batch := list(islice(waiting, batch_size)):
            yield from map(self._annotate, batch, self._model.tag_many([doc.text for doc in batch]))

    def _annotate(self, doc: Doc, mentions: Sequence[Mention]) -> Doc:
        # As tuples, which `Doc.to_bytes` can store.
        doc.user_data[_KEY] = [astuple(mention) for mention in mentions]
        # A parse and Sudachi's sub-tokens refer to tokens by position, which a split would shift.
        if self._split_tokens and not doc.has_annotation("DEP") and "sub_tokens" not in doc.user_data:
            crossing = [mention for mention in mentions if doc.char_span(mention.start, mention.end) is None]
            _split_at(doc, sorted({edge for mention in crossing for edge in (mention.start, mention.end)}))
        likeliest_first = sorted(mentions, key=lambda mention: -mention.score)
        ours = [doc.char_span(m.start, m.end, m.category, alignment_mode="expand") for m in likeliest_first]
        by_rank = {"merge": [*ours, *doc.ents], "keep": [*doc.ents, *ours], "replace": ours}[self._existing]
        doc.set_ents(_without_overlap(by_rank))
        return doc


@Language.factory(
    "hatsumimi",
    default_config={"model": None, "db": None, "existing": "merge", "split_tokens": True},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
)
def make_component(
    nlp: Language, name: str, model: str | None, db: str | None, existing: str, split_tokens: bool
) -> NameTagger:
    return NameTagger(model, db, existing, split_tokens)


def _split_at(doc: Doc, offsets: Sequence[int]) -> None:
    if not offsets:
        return
    starts, cuts = [token.idx for token in doc], defaultdict(list)
    for offset in offsets:
        token = doc[bisect_right(starts, offset) - 1]
        if 0 < offset - token.idx < len(token):
            cuts[token.i].append(offset - token.idx)
    entities = [(span.start_char, span.end_char, span.label, span.kb_id, span.id) for span in doc.ents]
    with doc.retokenize() as retokenizer:
        for position, inside in cuts.items():
            token = doc[position]
            pieces = [token.text[start:end] for start, end in pairwise([0, *inside, len(token)])]
            heads: Any = [(token, piece) for piece in range(len(pieces))]
            # The whole token's reading and inflection fit none of its pieces.
            retokenizer.split(token, pieces, heads, attrs={"MORPH": [""] * len(pieces)})
    spans = (doc.char_span(start, end, label, kb_id, span_id=id_) for start, end, label, kb_id, id_ in entities)
    doc.set_ents([span for span in spans if span])


def _without_overlap(spans: Iterable[Span | None]) -> list[Span]:
    """The earlier span wins."""
    kept, taken = [], set[int]()
    for span in spans:
        if span and taken.isdisjoint(tokens := range(span.start, span.end)):
            kept.append(span)
            taken.update(tokens)
    return kept


def _mentions_of(doc: Doc) -> list[Mention]:
    return [Mention(*fields) for fields in doc.user_data.get(_KEY, ())]


def _mention_of(span: Span) -> Mention | None:
    inside = (m for m in _mentions_of(span.doc) if span.start_char <= m.start and m.end <= span.end_char)
    return max((m for m in inside if m.category == span.label_), key=lambda m: m.score, default=None)
