"""Files as people save them give the same posts as clean ones, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import json
import lzma
import sys
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import parse_time, read_names, read_table
from hatsumimi.sources.decoding import decode_blocks
from hatsumimi.sources.tables import delimited_rows

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FIRST, SECOND = "新店「月舟珈琲」が開業した。", 'ライオンは, "漂白剤"を\n発売した。'
EXPECTED = [(1, "2026-04-01T07:00:00+09:00", FIRST), (2, "2026-04-02T00:00:00+09:00", SECOND)]
QUOTED = '"' + SECOND.replace('"', '""') + '"'
CSV = f"日時,本文\n2026/4/1 7:00,{FIRST}\n2026年4月2日,{QUOTED}\n"
RECORDS = [{"time": time, "text": text} for _, time, text in EXPECTED]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def workbook(*rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["表紙"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


FORMS = {
    **{f"{name}.csv": CSV.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp")},
    "unicode-text.txt": f"日時\t本文\n2026/4/1 7:00\t{FIRST}\n2026/4/2\t{QUOTED}\n".encode("utf-16"),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "no-suffix": CSV,
    "no-last-line-end.csv": CSV.rstrip(),
    "title-and-empty-rows": "投稿一覧,\n,\n\n" + CSV + ",\n",
    "semicolons.csv": f"Created At;TEXT\n1774994400;{FIRST}\n1775055600000;{QUOTED}\n",
    "spaces.csv": f"time, text\n2026-04-01 07:00, {FIRST}\n2026-04-02, {QUOTED}\n",
    "date-and-clock.csv": f"日付,時刻,分類,投稿内容\n2026/4/1,7:00,題,{FIRST}\n2026/4/2,,題,{QUOTED}\n",
    "newest-first.csv": f"本文,日時\n{QUOTED},2026/4/2\n{FIRST},2026/4/1 7:00\n",
    "joined.csv": f"日時,本文\n2026/4/1 7:00,{FIRST}\n日時,本文\n2026/4/2,{QUOTED}\n",
    "lines": JSONL,
    "no-zone.jsonl": JSONL.replace("+09:00", "").replace("\n", "\r\n\r\n"),
    "japanese-keys.jsonl": JSONL.replace('"text"', '"本文"').replace('"time"', '"日時"'),
    "other-fields.jsonl": JSONL.replace("{", '{"data":[1],"did":"a","kind":"b",'),
    "array": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "from-jq": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "envelope.json": json.dumps({"title": "投稿", "posts": RECORDS}),
    "a.csv.gz": gzip.compress(CSV.encode("cp932")),
    "a.bz2": bz2.compress(JSONL[:30].encode()) + bz2.compress(JSONL[30:].encode()),
    "a.xz": lzma.compress(JSONL.encode()),
    "a.zst": zstd.compress(JSONL.encode()),
    "pzstd.zst": b"P*M\x18\4\0\0\0size" + zstd.compress(JSONL.encode()),
    "unpacked-by-a-browser.gz": JSONL,
    "a.xlsx": workbook(
        ["一覧"], [], ["日時", "本文"], [datetime(2026, 4, 1, 7), FIRST], [datetime(2026, 4, 2), SECOND]
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_posts(name, save, read):
    whole = read(save(FORMS[name], name))
    assert [(post.id, post.time.isoformat(), post.text) for post in whole.posts] == EXPECTED
    assert not whole.problems


@pytest.mark.parametrize(
    "lines",
    [
        ["[初心者向け] 月舟珈琲", "{速報} 星環堂"],
        ["今日の話", "タイトル", "レビュー|星環堂", "a,b,c"],
        ['"引用" から始まる', "前\x00後\u2028続き\x0c終わり"],
        ["髙橋さんの①番目の店が開業した。"],
    ],
)
def test_plain_text_is_a_post_a_line(lines, save, read):
    assert [post.text for post in read(save("\n\n".join(lines))).posts] == lines


@pytest.mark.parametrize("chronological", [False, True])
def test_a_row_without_text_is_no_post(chronological, save, read):
    path = save(f"日時,本文,件数\n(JST),,(件)\n2026/4/1,{FIRST},1\n合計,　,1\n", "a.csv")
    whole = read(path, chronological=chronological)
    assert ([post.text for post in whole.posts], whole.skipped) == ([FIRST], {"without text": 2})


def test_options_override_detection(save, read):
    path = save("いつ,ひとこと,本文\n2026/4/1,髙,別\n".encode("cp932"))
    (post,) = read(path, encoding="shift_jis", text_column="ひとこと", time_column="いつ").posts
    assert (post.text, post.time.day) == ("髙", 1)


def test_a_folder_is_merged_by_time_without_its_litter(save, read):
    save(b"\0\0\1", "in/.DS_Store")
    save("time,text\n2026/4/1,a\n2026/4/3,c\n", "in/1.csv")
    folder = save("time,text\n2026/4/4,d\n2026/4/2,b\n", "in/more/2.csv").parent.parent
    posts = read(folder).posts
    assert [post.text for post in posts] == list("abcd")
    assert len({post.id for post in posts}) == 4


def test_file_order_is_kept_and_bad_times_are_harmless_when_time_does_not_matter(save, read):
    whole = read(save("time,text\n2026/4/2,b\n2026/4/1,a\n昨日,c\n"), chronological=False)
    assert [post.text for post in whole.posts] == list("bac")


def test_lone_surrogates_and_nul_lose_no_text(save, read):
    assert read(save('{"text":"前\\ud800中\\u0000後"}')).posts[0].text == "前\ud800中\0後"


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{"text":"a"}\n{"text":"x\n{"text":"b"}\n', 2, "not valid JSON"),
        ('{"text":"x",\n{"text":"a"}\n{"text":"b"}\n', 1, "not valid JSON"),
        ('{"text":"a"}\n{"id":1}\n{"text":"b"}\n', 2, "--text-column"),
        ('{"text":"a"}\n{"text":1}\n{"text":"b"}\n', 2, "not a string"),
        ('{"text":"a"}\n{"text":"x","more":' + "[" * 100_000 + '\n{"text":"b"}\n', 2, "nested too deeply"),
        (b'{"text":"a"}\n{"text":"\xff\xfe\x81"}\n{"text":"b"}\n', 2, "--encoding"),
        ("time,text\n,a\n01/02/2026,x\n,b\n", 3, "order of day and month"),
        ("id,text\n1,a\n2,x,y\n3,b\n", 3, "3 cells under 2 headers"),
        ('id,text\n1,a\n2,"x\n3,b\n', 3, "quote is not closed"),
        ('id,text\n1,a\n2,"x\n3,"b"\n', 3, "quote is not closed"),
        ("id,text\n1,a\n2,b\n合計2件\n", 4, "ends after 1 of 2 cells"),
    ],
    ids=range(11),
)
def test_a_broken_line_costs_only_itself(content, line, cause, save, read):
    path = save(content)
    whole = read(path)
    assert [post.text for post in whole.posts] == ["a", "b"]
    assert whole.skipped == {"broken": 1}
    assert whole.problems[0].message.startswith(f"{path}:{line}: ")
    assert cause in whole.problems[0].message


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "番号,感想文\n1,あ\n", r"a.csv:1: no text column among '番号', '感想文'; name it with --text-column"),
        ("a.csv", "本文,投稿内容\nあ,い\n", "could be any of '本文', '投稿内容'; choose with --text-column"),
        ("a.jsonl", '{"said":"あ"}\n' * 3, "a.jsonl:1: no text column among 'said'"),
        ("a.json", '[\n{"text":"a"},\n{"text"', "a.json:3: not valid JSON"),
        ("a.gz", gzip.compress(JSONL.encode())[:-12], "truncated or damaged"),
        ("a.bz2", b"BZh9" + b"x" * 50, "truncated or damaged"),
        ("a.xlsx", FORMS["a.xlsx"][:500], "not a readable workbook"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "this is not text"),
    ],
    ids=range(8),
)
def test_a_wrong_file_is_refused_with_its_cause(name, content, message, save, read):
    with pytest.raises(HatsumimiError, match=message):
        read(save(content, name))


def test_spans_come_from_offsets_or_from_a_name(save, read):
    whole = read(
        save("text,start,end,name\n あのライオン,3,7,\nあのﾗｲｵﾝだ,,,ライオン\n短い,0,9,\n猫,,,犬\n"), spans=True
    )
    assert [post.text[post.start : post.end] for post in whole.posts] == ["ライオン", "ﾗｲｵﾝ"]
    assert ["no span" in whole.problems[0].message, "not in the text" in whole.problems[1].message] == [True, True]


@pytest.mark.parametrize(
    "value",
    [
        *("2026-04-01T07:00:00+09:00", "2026-03-31T22:00:00.000Z", "2026-04-01 07:00", "2026/4/1 7:00", "202604010700"),
        *(
            "２０２６年４月１日（水）７時",
            "令和8年4月1日 午前7時00分",
            "2026/3/31 10:00 PM UTC",
            "2026.4.1 7:00:00 JST",
        ),
        *("Tue, 31 Mar 2026 22:00:00 GMT", "Wed, 01 Apr 2026 07:00:00 JST", "1 Apr 2026 07:00"),
        *("Tue, 31 Mar 2026 22:00:00 -0000", "Tue Mar 31 22:00:00 +0000 2026", "Wed, 01 Apr 2026 07:00:00 +09:00"),
        *("Wed, 01 Apr 2026 07:00:00 Asia/Tokyo", "Wed, 01 Apr 2026 07:00:00 +900", "2026-04-01T07:00:00+9:00"),
        *(
            "Wed, 01 Apr 2026 07:00:00 GMT+9",
            "Wed, 01 Apr 2026 07:00:00 +0900 (JST)",
            "2026-04-01T07:00+09:00[Asia/Tokyo]",
        ),
        *(1774994400, "1774994400000", 1774994400.0, 1774994400000000, 46113.2916666667),
    ],
)
def test_times(value):
    assert parse_time(value) == datetime.fromisoformat("2026-04-01T07:00:00+09:00")


@pytest.mark.parametrize(
    "value",
    [
        "4/1/2026",
        "2026/13/1",
        "7:00",
        "1 Apr 2026 7:00 PM",
        12,
        True,
        "0001-01-01",
        1e400,
        "1 Apr 2026 7:00 CET",
        "Apr 1",
    ],
)
def test_unclear_times_are_refused(value):
    with pytest.raises(ValueError, match="write it as"):
        parse_time(value)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.text('あa,"\n \t'), min_size=2, max_size=2), max_size=6), st.integers(1, 20))
def test_csv_is_the_same_however_its_bytes_arrive(rows, size):
    buffer = io.StringIO()
    csv.writer(buffer).writerows([["a", "b"], *rows])
    data = buffer.getvalue().encode()
    blocks = decode_blocks((data[start : start + size] for start in range(0, len(data), size)), "", "utf-8")
    assert [row.cells for block in delimited_rows(blocks, ",") for row in block][1:] == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "月舟珈琲\r\nLuna Cafe\r\n".encode("utf-16")),
        ("a.gz", gzip.compress("page_title\n月舟珈琲\nLuna_Cafe\n".encode())),
        ("a", "page_namespace\tpage_title\n0\t月舟珈琲\n10\tAimai\n0\tLuna_Cafe\n"),
        ("a", "615:1:月舟珈琲\n615:2:Luna Cafe\n"),
        ("a.csv", "一覧,\n番号,名前\n1,月舟珈琲\n2,Luna Cafe\n".encode("cp932")),
        ("a.json", '["月舟珈琲", "Luna Cafe"]'),
    ],
    ids=range(6),
)
def test_lists_of_names(name, content, save):
    assert read_names(save(content, name)).strip().split("\n") == ["月舟珈琲", "Luna Cafe"]


ROLES = {"name": ("名前",), "category": ("カテゴリ",), "reading": ()}


@pytest.mark.parametrize(
    "content",
    [
        "# 覚え書き\n#夜ふかし部\tgoe\n\n名前\tartwork",
        "一覧\nカテゴリ;名前\ngoe;#夜ふかし部\nartwork; 名前 \n",
        '{"name":"#夜ふかし部","category":"goe"}\n{"category":"artwork","name":"名前"}\n',
    ],
)
def test_tables_with_and_without_a_header(content, save):
    rows = read_table(save(content), ROLES, required=2)
    assert [tuple(cells.values()) for _, cells in rows] == [("#夜ふかし部", "goe", ""), ("名前", "artwork", "")]


def test_a_table_row_without_a_required_cell_is_named(save):
    with pytest.raises(HatsumimiError, match=":2: no category"):
        read_table(save("月舟\tgoe\n星環堂\n"), ROLES, required=2)


def test_a_list_in_a_workbook_is_on_every_sheet_with_a_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["社内の用語集"])
    for name in ("月舟珈琲", "星環堂"):
        sheet = book.create_sheet()
        sheet.append(["番号", "名前"])
        sheet.append([1, name])
    book.save(tmp_path / "names.xlsx")
    assert read_names(tmp_path / "names.xlsx").split() == ["月舟珈琲", "星環堂"]


def test_a_longer_header_for_the_text_wins_over_a_subject(save, read):
    (post,) = read(save(f"件名,お問い合わせ内容,アカウント名\n質問,{FIRST},asagao\n", "a.csv")).posts
    assert (post.text, post.author) == (f"質問\n{FIRST}", "asagao")
    with pytest.raises(HatsumimiError, match="could be any of 'お問い合わせ内容', '対応内容'"):
        read(save("件名,お問い合わせ内容,対応内容\n質問,あ,い\n", "b.csv"))


CATALOGUE = "新発売「ぷるもちリップ」", "うるおいが続きます。"


@pytest.mark.parametrize(
    "content",
    [
        "title,description\n{},{}\n".format(*CATALOGUE),
        "商品名,価格,商品説明\n{},980,{}\n".format(*CATALOGUE),
        json.dumps(dict(zip(("title", "text"), CATALOGUE, strict=True))),
    ],
)
def test_discovery_reads_a_title_with_its_text_and_tagging_the_text_alone(content, save, read):
    assert [post.text for post in read(save(content)).posts] == ["\n".join(CATALOGUE)]
    assert [post.text for post in read(save(content), chronological=False).posts] == [CATALOGUE[1]]


def test_a_title_is_not_taken_for_a_text_with_an_unusual_header(save, read):
    path = save(f"タイトル,感想,点数\n題,{FIRST},5\n", "a.csv")
    with pytest.raises(HatsumimiError, match="could be any of 'タイトル', '感想'; choose with --text-column"):
        read(path)
    assert read(path, text_column="感想").posts[0].text == f"題\n{FIRST}"
    assert read(save(f"タイトル,分類,点数\n{FIRST},暮らし,5\n", "b.csv")).posts[0].text == FIRST


@pytest.mark.parametrize("content", ["", "\ufeff\r\n", "page_title\n"])
def test_an_empty_list_of_names_is_refused(content, save, run):
    code, _, err = run("discover", save(FIRST), "--known", save(content, "known.txt"))
    assert (code, "known.txt: the list has no names" in err) == (1, True)


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-8"])
def test_japanese_after_a_long_run_of_ascii(encoding, save, read):
    whole = read(save(("text\n" + ("a" * 999 + "\n") * 300 + FIRST).encode(encoding), "a.csv"))
    assert (whole.posts[-1].text, whole.problems) == (FIRST, [])
