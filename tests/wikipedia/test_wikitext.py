import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.wikipedia.wikitext import to_prose


def linked(wikitext):
    text, links = to_prose(wikitext)
    return [(text[link.start : link.end], link.target) for link in links]


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("初代館長は{{仮リンク|エルナ・ヴォルカ|en|Erna Volka}}である。", "初代館長はエルナ・ヴォルカである。"),
        ("{{仮リンク|星環堂 (書店)|en|Seikando|label=星環堂}}の本。", "星環堂の本。"),
        ("{{読み仮名|'''星環堂'''|せいかんどう}}は{{lang|en|Luna}}を売る。", "星環堂はLunaを売る。"),
        ("{{要出典範囲|[[月舟|舟]]が{{nowrap|1=出た}}|date=2020年1月}}。", "舟が出た。"),
        ("社名は{{未知の飾り|red|星環堂}}である{{Sfn|山田|2020}}{{efn|注である}}。", "社名は星環堂である。"),
        ("{{Otheruses|書店|その他|星環}}\n{{Infobox\n|名前={{lang|en|X}}\n}}\n本文。", "本文。"),
        ('前<ref name="a">{{Cite|本}}</ref>中<ref name="a" />後<!-- [[隠す]] -->。', "前中後。"),
        ("[[ファイル:A.jpg|thumb|[[月舟]]の絵]]本文。[[Category:書店]][[en:Shop]]", "本文。"),
        ("== 歴史 ==\n* 項目\n{|\n|-\n|\n{|\n|内\n|}\n表\n|}\n後。", "項目\n後。"),
        ("{|\n|表\n{{end}}\n== 次 ==\n本文。", "本文。"),
        (
            "本文。\n== 外部リンク ==\n* [https://a.example 公式]\n== 付記 ==\n[https://a.example 店]へ。",
            "本文。\n店へ。",
        ),
        ("<nowiki>[[A]] &lt; {{B}}</nowiki>と&#x661F;&amp;R&D&copy", "[[A]] < {{B}}と星&R&D&copy"),
        ("閉じない{{箱と<ref>注も、残りを奪わない。", "閉じない箱と注も、残りを奪わない。"),
        ("&#" + "9" * 5000 + ";", "&#" + "9" * 5000 + ";"),
        ("<ſcore>音</ſcore>", "<ſcore>音</ſcore>"),
    ],
)
def test_prose(wikitext, prose):
    assert to_prose(wikitext)[0] == prose


def test_links_keep_their_anchors_and_get_normal_titles():
    wikitext = "&amp;[[トヨタ自動車|''トヨタ'']]と[[new_york]]、[[A&amp;B]]、{{仮リンク|月舟|en|Moon}}。"
    assert linked(wikitext) == [("トヨタ", "トヨタ自動車"), ("new_york", "New york"), ("A&B", "A&B"), ("月舟", "月舟")]


def test_links_to_sections_and_other_sites_are_only_text():
    wikitext = "[[星環堂#歴史|歴史]]と[[:en:Moon|月]]と[[wikt:舟|舟]]と[[Re:ゼロ]]。"
    assert to_prose(wikitext)[0] == "歴史と月と舟とRe:ゼロ。"
    assert linked(wikitext) == [("Re:ゼロ", "Re:ゼロ")]


@pytest.mark.parametrize("piece", ["{{", "{{lang|", "[[", "[[File:", "<ref>", "<ref ", "<!--", "[http://a ", "{|\n"])
def test_endless_openings_end(piece):
    assert linked("[[月舟]]。\n" + piece * 50_000) == [("月舟", "月舟")]


PIECES = [
    "[[",
    "]]",
    "{{",
    "}}",
    "|",
    "仮リンク",
    "lang",
    "<ref>",
    "</ref>",
    "&amp;",
    "\n",
    " ",
    "=",
    "星",
    "#",
    "''",
    ":",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_links_lie_in_order_inside_the_text(wikitext):
    text, links = to_prose(wikitext)
    edges = [edge for link in links for edge in (link.start, link.end)]
    assert edges == sorted(edges)
    assert all(link.target and text[link.start : link.end].strip() for link in links)
