import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.text.batching import BATCH_CHARS, batches
from hatsumimi.text.fold import fold
from hatsumimi.text.keys import line_keys, name_keys
from hatsumimi.text.morphemes import analyse, surfaces
from hatsumimi.text.normalise import decode, normalise
from hatsumimi.text.spans import given_offsets, locate
from hatsumimi.text.table import Table

seeded = settings(derandomize=True, deadline=None, max_examples=150)
UNITS = [*"星環堂あかはボルAbＺ９㍿①…・- 　'é𠮷𝐀", "ｶﾞ", "ﾊﾟ", "ｱ", "か\u3099", "e\u0301"]
spellings = st.lists(st.sampled_from(UNITS), max_size=12).map("".join)


@seeded
@given(spellings)
def test_normal_form_is_nfkc(text):
    assert decode(normalise([text]).chars) == unicodedata.normalize("NFKC", text) + "\n"


@seeded
@given(spellings, spellings)
def test_keys_are_equal_when_folds_are(first, second):
    keys = name_keys([first, second, fold(first)])
    assert keys[0] == keys[2]
    assert (keys[0] == keys[1]) == (fold(first) == fold(second))


def test_line_keys_are_name_keys():
    assert line_keys("Zeni-Log\nﾎﾞﾙｶﾞﾘｽ").tolist() == name_keys(["zenilog", "ボルガリス"]).tolist()


@pytest.mark.parametrize("obstacle", ["\0", "\ud800", "\x1b", "\r\n", "Ð", "\u200b ", " " * 70_000])
def test_no_text_is_lost_after_what_mecab_cannot_take(obstacle):
    text = f"東京{obstacle}大阪に行く"
    tokens = analyse([text])
    start, end = given_offsets(tokens.origin, tokens.start, tokens.end)
    assert text[start[-1] : end[-1]] == "行く"
    assert "大阪" in "".join(surfaces(tokens))


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.com/Tokyo?a=1",
        "@Tokyo_1",
        "taro@example.com",
        "www.example.com",
        "@Tokyo@example.com",
        ":tokyo_tower:",
    ],
)
def test_addresses_and_emoji_codes_leave_no_token(noise):
    assert surfaces(analyse([f"見て {noise} ね"])) == ["見", "て", "ね"]


@pytest.mark.parametrize("text", ["www...PS5買った", "IDOLM@STERを見た", "ライブ@Zepp", "新作は@cosmeで", "(Google)"])
def test_what_only_looks_like_an_address_stays(text):
    assert "".join(surfaces(analyse(["https://example.com" * text.startswith("(") + text]))) == text


def test_times_and_titles_with_colons_stay():
    assert "".join(surfaces(analyse(["12:30:45にRe:ゼロ:第2期@渋谷"]))) == "12:30:45にRe:ゼロ:第2期@渋谷"


def test_a_span_may_end_inside_a_token():
    tokens = analyse(["", "ｶﾞｽと日本人"])
    span = locate(tokens, np.array([1]), np.array([4]), np.array([6]))
    assert decode(tokens.chars[span.start[0] : span.end[0]]) == "日本"
    assert surfaces(tokens)[span.first[0] : span.stop[0]] == ["日本人"]


@seeded
@given(st.lists(st.sampled_from([0, 1, 7000, BATCH_CHARS - 1, BATCH_CHARS, BATCH_CHARS + 1, 150_000]), max_size=6))
def test_batches_hold_each_text_once_and_whole(lengths):
    texts = [("あい。" * length)[:length] for length in lengths]
    rebuilt = {}
    for rows, offset, batch in batches(texts):
        assert sum(map(len, batch)) <= BATCH_CHARS
        for row, section in zip(rows, batch, strict=True):
            assert offset == len(rebuilt.get(row, ""))
            rebuilt[row] = rebuilt.get(row, "") + section
    assert rebuilt == dict(enumerate(texts))


def test_table_finds_what_it_holds_and_little_else():
    held, absent = name_keys([f"名{n}" for n in range(50_000)]), name_keys([f"無{n}" for n in range(50_000)])
    values = np.arange(len(held)) % 65_535 + 1
    table = Table.build(held, values)
    assert (table.get(held) == values).mean() > 0.9999
    assert np.count_nonzero(table.get(absent)) < 10
