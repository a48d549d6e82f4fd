import pickle
from html.parser import HTMLParser

import msgspec
import pytest

import hatsumimi

TEXT = "<script>&株式会社<星環堂>が漂白剤を発売した。"


@pytest.fixture(scope="module")
def model():
    return hatsumimi.load().with_names({"<星環堂>": ["corporation"]})


class Shown(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.pieces.append(data)


def test_a_notebook_shows_the_text_with_its_names_marked(model):
    mentions = model.tag(TEXT)
    shown = Shown(mentions._repr_html_())
    assert mentions
    assert shown.tags == ["p", *["mark", "small"] * len(mentions)]
    assert "".join(piece for piece in shown.pieces if piece not in model.categories) == TEXT


def test_a_long_batch_shows_its_start(model):
    shown = Shown(model.tag_many([TEXT, None] * 50)._repr_html_())
    assert (shown.tags.count("p"), shown.pieces[-1]) == (21, "… and 80 more")


def test_a_changed_list_is_not_shown_on_the_wrong_text(model):
    rows = model.tag_many([TEXT, "今日は晴れ。"])
    rows.reverse()
    assert rows._repr_html_() is None


def test_to_programs_results_are_lists(model):
    for result in (model.tag(TEXT), model.tag_many([TEXT])):
        plain = list(result)
        assert (result, repr(result), msgspec.json.encode(result)) == (plain, repr(plain), msgspec.json.encode(plain))
        assert type(pickle.loads(pickle.dumps(result))) is list


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_pandas_column_is_one_call(model, dtype):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"text": [TEXT, None, float("nan"), pd.NA]}, index=[9, 7, 5, 3], dtype=dtype)
    frame["names"] = model.tag_many(frame["text"])
    assert frame["names"].to_dict() == {9: model.tag(TEXT), 7: [], 5: [], 3: []}
    for rows in (frame[:1].copy(), frame[1:].copy(), frame[:0].copy()):  # Lists of one length, which look like a table.
        rows["again"] = model.tag_many(rows["text"])
        assert rows["again"].tolist() == rows["names"].tolist()
    with pytest.raises(TypeError, match="one column"):
        model.tag_many(frame)
