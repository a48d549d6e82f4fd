import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatsumimi
from hatsumimi.kb import Addition, KnowledgeBase

spacy = pytest.importorskip("spacy")
pytest.importorskip("sudachidict_core")

from spacy.tokens import Doc  # noqa: E402

TEXT = "昨日、月舟珈琲と星環堂が提携した。"
CROSSING = ["昨日", "、月", "舟珈", "琲と星", "環堂", "が", "提携した。"]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with KnowledgeBase.open(tmp_path_factory.mktemp("spacy") / "names.db", create=True) as kb:
        kb.add([Addition("月舟珈琲", "corporation"), Addition("星環堂", "corporation")])
        return str(kb.path)


@pytest.fixture(scope="module")
def nlp(db):
    nlp = spacy.blank("ja")
    nlp.add_pipe("hatsumimi", config={"db": db})
    return nlp


def doc_of(nlp, words, **annotations):
    return Doc(nlp.vocab, words, [False] * len(words), **annotations)


def entities(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def test_a_blank_pipeline_gives_what_tag_gives(nlp, db):
    texts = [TEXT, "", " ", "㍿星環堂がﾎﾞﾙｶﾞﾘｽを発売した。", "🎡  新店 Luna Nova Cafe が\n京都に開業"]
    for doc, mentions in zip(nlp.pipe(texts, batch_size=2), hatsumimi.load(db=db).tag_many(texts), strict=True):
        assert entities(doc) == entities(nlp(doc.text)) == [(m.start, m.end, m.category) for m in mentions]
        assert [span._.mention for span in doc.ents] == doc._.mentions == mentions


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sets(st.integers(1, len(TEXT) - 1)))
def test_names_are_exact_however_the_tokens_fall(nlp, cuts):
    edges = sorted(cuts)
    doc = nlp(doc_of(nlp, [TEXT[a:b] for a, b in zip([0, *edges], [*edges, len(TEXT)], strict=True)]))
    assert (doc.text, [span.text for span in doc.ents]) == (TEXT, ["月舟珈琲", "星環堂"])
    assert not doc.has_annotation("DEP")


def test_a_split_keeps_sentences(nlp):
    doc = nlp(doc_of(nlp, ["はい。", *CROSSING], sent_starts=[True, True, *[False] * 6]))
    assert [sentence.text for sentence in doc.sents] == ["はい。", TEXT]


def test_a_parse_keeps_its_tokens_and_the_entity_grows(nlp):
    doc = nlp(doc_of(nlp, CROSSING, heads=[6] * 7, deps=["dep"] * 6 + ["ROOT"]))
    assert [token.text for token in doc] == CROSSING
    assert [mention.name for mention in doc._.mentions] == ["月舟珈琲", "星環堂"]
    (span,) = doc.ents  # The two names share a token.
    assert span._.mention.name in span.text


@pytest.mark.parametrize(
    "existing, expected",
    [
        ("merge", ["昨日", "月舟珈琲", "星環堂"]),
        ("keep", ["昨日", "月舟珈琲", "環堂"]),
        ("replace", ["月舟珈琲", "星環堂"]),
    ],
)
def test_earlier_entities(db, existing, expected):
    nlp = spacy.blank("xx")
    nlp.add_pipe("hatsumimi", config={"db": db, "existing": existing})
    doc = nlp(doc_of(nlp, CROSSING, ents=["B-Date", "O", "O", "O", "B-Place", "O", "O"]))
    assert [span.text for span in doc.ents] == expected


def test_a_pipeline_and_its_docs_can_be_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = Doc(nlp.vocab).from_bytes(spacy.load(tmp_path)(TEXT).to_bytes())
    assert (entities(doc), doc._.mentions) == (entities(nlp(TEXT)), nlp(TEXT)._.mentions)
