import pytest

from hatsumimi.collect import forms


@pytest.mark.parametrize(
    "string",
    ["512GB", "3万8000円", "2026年4月1日", "03-0000-0000", "v1.2.3", "・エスマックス", "東京・架空", "東京都架空区",
     "潮見市内", "ゼニログ」発表", "Lumivo - The Guide", "Lumivo for", "ゼニロ...", "かな", ".jp", "三万八千円"],
)  # fmt: skip
def test_malformed(string):
    assert forms.is_malformed(string)


@pytest.mark.parametrize(
    "name",
    [
        "AKB48",
        "C++",
        ".NET",
        "@cosme",
        "モーニング娘。",
        "Yahoo!",
        "らんま1/2",
        "東京都立大学",
        "Lumivo Inc.",
        "103SH",
    ],
)
def test_well_formed(name):
    assert not forms.is_malformed(name)
