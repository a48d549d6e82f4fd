import bz2
import gzip
import json
from html import escape

import pytest

from hatsumimi.errors import HatsumimiError
from hatsumimi.wikipedia import dumps
from hatsumimi.wikipedia.articles import read_dumps, read_shard

PAGES = [
    ("星環堂", "'''星環堂'''は[[月舟市|月舟]]の書店。"),
    ("セイカン", "#REDIRECT [[星環堂]]"),
    ("星環", "＃転送[[星環堂]]"),
    ("星環堂の歌", "#転送 [[星環堂#歌]]"),
    ("月舟", "* [[月舟市]]\n{{Aimai}}"),
    ("霧ヶ瀬", "{{人名の曖昧さ回避}}"),
    ("書店の一覧", "書店の一覧は、書店の表。"),
]


def xml(schema="0.11"):
    page = "<page><title>{}</title><ns>{}</ns><revision><text>古い版</text></revision><revision>{}</revision></page>\n"
    pages = [page.format(title, 0, f"<text>{escape(text)}</text>") for title, text in PAGES]
    pages.append(page.format("Wikipedia:案内", 4, '<text deleted="deleted"/>'))
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{schema}/">\n{"".join(pages)}</mediawiki>\n'.encode()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


JSONL = lines({"title": title, "text": text} for title, text in PAGES)


def read(tmp_path, data):
    (tmp_path / "dump").write_bytes(data)
    shards = list(read_dumps([tmp_path / "dump"]))
    return [a for shard in shards for a in shard.articles], {k: v for s in shards for k, v in s.redirects.items()}


@pytest.mark.parametrize("shard_bytes", [70, dumps.SHARD_BYTES])
@pytest.mark.parametrize(
    "data",
    [
        xml("0.10"),
        bz2.compress(xml()),
        bz2.compress(xml()[:300]) + bz2.compress(xml()[300:]),
        gzip.compress(JSONL),
        b"\xef\xbb\xbf" + JSONL.replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["plain", "bz2", "multistream", "jsonl", "windows"],
)
def test_every_form_gives_the_same_articles(tmp_path, monkeypatch, data, shard_bytes):
    monkeypatch.setattr(dumps, "SHARD_BYTES", shard_bytes)
    [article], redirects = read(tmp_path, data)
    assert (article.title, article.hypernyms, article.text) == ("星環堂", ("書店",), "星環堂は月舟の書店。")
    assert [(link.start, link.end, link.target) for link in article.links] == [(4, 6, "月舟市")]
    ambiguous = dict.fromkeys(["星環堂の歌", "月舟", "霧ヶ瀬", "書店の一覧"], "")
    assert redirects == {"セイカン": "星環堂", "星環": "星環堂"} | ambiguous


def test_cirrus_gives_text_first_sentences_and_redirects(tmp_path):
    shop = {"title": "星環堂", "template": [], "text": "注意 {{x}}", "opening_text": "星環堂は書店。"}
    shop["redirect"] = [{"namespace": 0, "title": "星環"}, {"namespace": 4, "title": "案内"}]
    ambiguous = {"title": "月舟", "template": ["Template:Aimai"], "text": "月舟", "opening_text": None}
    [article], redirects = read(tmp_path, lines([{"index": {"_id": "1"}}, shop, {"index": {}}, ambiguous]))
    assert (article.hypernyms, article.text, redirects) == (("書店",), "注意 {{x}}", {"星環": "星環堂", "月舟": ""})


def test_cirrus_pages_without_text_and_redirects_are_counted(tmp_path):
    pages = [
        {"title": "壊れた版", "namespace": 0},
        {"title": "星環堂", "template": [], "text": "星環堂は書店。", "redirect": [{"namespace": 0, "title": "星環"}]},
        {"title": "星環", "page_type": "redirect", "template": [], "text": "転送先: 星環堂"},
        {"title": "セイカン", "page_type": "redirect", "source_text": "#転送 [[星環堂]]"},
    ]
    (tmp_path / "dump").write_bytes(lines(pages))
    [contents] = read_dumps([tmp_path / "dump"])
    assert [article.title for article in contents.articles] == ["星環堂"]
    assert contents.redirects == {"星環": "星環堂", "セイカン": "星環堂"}
    assert contents.skipped == {"without text": 1, "redirect": 1}


def test_only_the_lead_is_read_on_request(tmp_path):
    (tmp_path / "dump").write_bytes(lines([{"title": "星環堂", "text": "星環堂は書店。\n== 沿革 ==\n創業した。"}]))
    [shard] = dumps.shards_of(tmp_path / "dump")
    assert read_shard(shard, leads_only=True).articles[0].text == "星環堂は書店。"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"615:1:Title\n", "not a Wikipedia dump"),
        (b"<rss></rss>", "not a Wikipedia dump"),
        (xml()[:-40], "truncated"),
        (bz2.compress(xml())[:-20], "truncated"),
        (xml().replace(b"<ns>4", b"<ns>&bomb;"), "dump:10: this page's XML is damaged"),
        (JSONL[:-9], "dump:7: truncated"),
        (lines([{"text": "投稿"}]), "dump:1: no `title`"),
        (lines([{"title": "星環堂", "body": "書店"}]), "dump:1: no `text`"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(dumps, "SHARD_BYTES", 100)
    with pytest.raises(HatsumimiError, match=message):
        read(tmp_path, data)


def test_a_folder_stands_for_its_parts(tmp_path):
    parts = ["a-p1p9.xml.bz2", "b-articles1.xml-p1p9.bz2", "c.json.bz2"]
    for name in [*parts, "SHA256SUMS", "_SUCCESS", "index.txt.bz2"]:
        (tmp_path / name).touch()
    assert dumps.dump_files([tmp_path]) == [tmp_path / name for name in parts]
