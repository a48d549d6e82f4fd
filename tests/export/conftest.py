import pytest

from hatsumimi.export.dictionary import build_dictionary
from hatsumimi.kb import KnowledgeBase


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase.open(tmp_path / "names.db", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def build():
    """Export with a two-word table of common n-grams."""

    def is_ordinary(names):
        return [name in ("新しい生活", "業務効率") for name in names]

    return lambda kb, target, *where, **options: build_dictionary(
        kb, target, *where, is_ordinary=is_ordinary, **options
    )
