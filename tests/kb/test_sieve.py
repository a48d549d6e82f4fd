from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi import KnowledgeBase, Post
from hatsumimi.kb import Checkpoint, sieve
from hatsumimi.text.fold import fold

LETTERS = "あゼｾ𠮷aAＡ -1\0"


@settings(derandomize=True, max_examples=40, deadline=None)
@given(texts=st.lists(st.text(LETTERS, max_size=14), min_size=9, max_size=20, unique_by=fold), data=st.data())
def test_it_lets_through_every_post_that_holds_a_name_and_forgets_erased_ones(texts, data):
    text = data.draw(st.sampled_from(texts))
    name = text[data.draw(st.integers(0, len(text))) :].replace("\0", "")
    with (
        TemporaryDirectory() as folder,
        KnowledgeBase.open(f"{folder}/a.db", create=True) as kb,
        patch.multiple(sieve, PAGE_POSTS=4, _POSTS_QUICKLY_READ=0),
    ):
        kb.commit(Checkpoint(posts=[Post(text, n, author=str(n)) for n, text in enumerate([*texts, *"一二三四"])]))
        with kb._database.reading() as sql:
            passed = {text for _, some in sieve.texts_that_may_hold(sql, [name]) for text in some}
        assert passed >= {text for text in texts if fold(name) and fold(name) in fold(text)}
        assert len(passed) <= 4 + sum(fold(name)[-8:] in fold(text.replace("\0", "")) for text in texts)
        kb.commit(Checkpoint(deleted_posts=[*range(len(texts) + 4)]))
        assert set(kb._rows("SELECT letters FROM sieve")) == {(b"",)}
