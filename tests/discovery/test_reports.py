"""What the default detector reports, with the bundled model."""

from datetime import datetime, timedelta

import pytest

import hatsumimi
from hatsumimi import HatsumimiError
from hatsumimi.discovery.vocabulary import Vocabulary
from hatsumimi.text.keys import name_keys

ANNOUNCEMENT = "新アプリ『ゼニログ』を発表"
PLAYER = ["霧ヶ瀬透真四段が初勝利を挙げた。", "将棋の霧ヶ瀬透真さんに話を聞いた。", "決勝には霧ヶ瀬透真四段が進んだ。"]


def found(*posts, **options):
    return {report.name: report for report in hatsumimi.discover(posts, **options)}


def test_one_announcement_is_enough():
    post = {"id": "a", "time": "2026-04-01T10:00:00.250000-05:00", "text": f"家計簿の{ANNOUNCEMENT}した。"}
    (report,) = hatsumimi.discover([post])
    assert (report.name, report.category, report.count, report.new_sense) == ("ゼニログ", "product", 1, False)
    assert report.first_seen.isoformat() == report.detected_at.isoformat() == post["time"]
    assert [(evidence.id, evidence.text) for evidence in report.evidence] == [("a", post["text"])]
    assert (report.hypernym, report.reasons) == ("アプリ", ["announced"])


def test_readings_are_guessed_unless_that_is_turned_off():
    assert found(ANNOUNCEMENT)["ゼニログ"].reading == "ゼニログ"
    assert found(ANNOUNCEMENT, guess_readings=False)["ゼニログ"].reading is None


def test_a_name_with_no_cue_waits_for_three_witnesses():
    assert not found(*PLAYER[:2])
    report = found(*PLAYER)["霧ヶ瀬透真"]
    assert (report.category, report.count, report.detected_at) == ("person", 3, None)
    assert [evidence.id for evidence in report.evidence] == [1, 2, 3]


def test_the_sample_stream_gives_its_invented_names_and_nothing_else(sample):
    sure = {"ゼニログ", "月舟珈琲", "ランタンキッチン", "霧ヶ瀬透真", "Kotonoha Buds 2", "星見浜ドリームパーク"}
    others = {"ソラクジラ戦記", "ヨルノシオリ", "Minamo 2.5 Pro", "潮見みらい観光推進機構", "潮観機構", "青嶺電機"}
    assert sure <= found(*sample).keys() <= sure | others


@pytest.mark.parametrize(
    "posts",
    [
        [PLAYER[0], *(f"RT @user{n}: {text}" for n, text in enumerate(PLAYER))],
        [f"{PLAYER[0]} https://example.com/{n}" for n in range(9)],
        [
            f"{lead}今期の棋戦で霧ヶ瀬透真四段が初勝利を挙げた。"
            for lead in ("【速報】", "すごい。", "見た？", "朗報 ", "お、")
        ],
        [{"text": text, "author": "fan"} for text in PLAYER],
    ],
    ids=["reposts", "copies", "near copies", "one author"],
)
def test_repeats_are_one_witness(posts):
    assert not found(*posts)


@pytest.mark.parametrize(
    "posts",
    [
        [
            "この夕焼け、ほんとにエモい。",
            "あの曲エモいよね",
            "「エモい」が口癖になった",
            "エモい写真が撮れた",
            "エモい！",
        ],
        ["入場料は2500円で、会期は令和8年11月から3週間です。", "新料金「2500円」を発表", "新会期「令和8年11月」を発表"],
        [
            "新店「〓屋本舗」が開業した。",
            "老舗の〓屋本舗が提携した。",
            "今日は〓屋本舗で買った。",
            "〓屋本舗の社長に聞く",
        ],
        ["新アプリ「ゼニロ...", "新しいアプリのゼニロ…", "家計簿アプリ「ゼニロ…", "話題のゼニロ...", "注目のゼニロ..."],
        ["生成AI活用セミナー開催のお知らせ", "本日、生成AI活用セミナー開催", "来週も生成AI活用セミナー開催します"],
        ["", " ", "\0\ud800", "😀" * 300, "「」『』()"],
    ],
    ids=["slang", "amounts and dates", "garbled", "cut off", "boilerplate", "no words"],
)
def test_what_is_no_name_is_not_reported(posts):
    assert not found(*posts, builtin=False)


def test_a_name_is_whole():
    posts = ["新モデル「Zenilog 2.5 Pro」を発表。", "Zenilog 2.5 Proを試した。", "速いのはZenilog 2.5 Proだ。"] * 2
    assert {"Zenilog 2.5 Pro"} <= found(*posts).keys() <= {"Zenilog 2.5 Pro", "Zenilog 2.5"}


def test_a_name_of_common_words_is_found():
    reports = found("新作アニメ『ランタンキッチン』が始まる。ランタンキッチンの主題歌も決まった。")
    assert {name: report.category for name, report in reports.items()} == {"ランタンキッチン": "artwork"}


def test_spellings_are_one_name():
    posts = [
        "アプリ「Zeni-Log」を使っている。",
        "家計簿なら「ＺＥＮＩ　ＬＯＧ」が便利だ。",
        "新アプリ「zenilog」を発表",
    ]
    (report,) = hatsumimi.discover(posts)
    assert {report.name, *report.variants} >= {"Zeni-Log", "ＺＥＮＩ　ＬＯＧ"}


def test_known_names_are_not_news(tmp_path):
    titles = tmp_path / "titles.txt"
    titles.write_text("page_title\nｾﾞﾆﾛｸﾞ_(アプリ)\n", "utf-8")
    assert not found(ANNOUNCEMENT, known=["ゼニ・ログ"])
    assert not found(ANNOUNCEMENT, known=["ゼニログ_(アプリ) "])
    assert not found(ANNOUNCEMENT, known_files=[titles])
    assert not found("新作ゲーム『ドラゴンクエスト』を発表")
    assert found("新作ゲーム『ドラゴンクエスト』を発表", builtin=False)


def test_a_known_word_in_a_new_sense_is_marked():
    birds = [
        "港でカモメが鳴いている。",
        "カモメに餌をやった。",
        "白いカモメを見た。",
        "冬はカモメが多い。",
        "カモメが飛ぶ。",
    ]
    apps = [
        "新アプリ「カモメ」を発表した。",
        "アプリ「カモメ」をインストールした。",
        "家計簿アプリ「カモメ」が更新された。",
    ]
    assert not found(*birds, apps[0])
    report = found(*birds, *apps)["カモメ"]
    assert (report.category, report.new_sense, report.count) == ("product", True, 3)


def test_an_abbreviation_is_linked_to_its_full_form():
    reports = found(
        "新組織「潮見みらい観光推進機構」（略称：潮観機構）を設立した。",
        "潮観機構が臨時バスを走らせる。",
        "市は潮観機構に職員を出す。",
    )
    assert reports["潮観機構"].full_form == "潮見みらい観光推進機構"
    assert reports["潮見みらい観光推進機構"].full_form is None


def test_an_old_name_waits_longer():
    rest = [
        "「月舟珈琲」でお茶をした。",
        "駅前の月舟珈琲は混んでいた。",
        "今朝も月舟珈琲へ寄る。",
        "月舟珈琲が好きだ。",
    ]
    old = found("創業50年の喫茶店「月舟珈琲」を訪ねた。", *rest)["月舟珈琲"]
    new = found("駅前に新店「月舟珈琲」が開業した。", *rest)["月舟珈琲"]
    assert "old" in old.reasons
    assert old.novelty_score < new.novelty_score
    assert old.count > new.count


def test_the_threshold_is_the_least_score(sample):
    strict, loose = found(*sample, threshold=0.95), found(*sample, threshold=0.3)
    assert strict.keys() < loose.keys()
    assert min(report.score for report in strict.values()) >= 0.95


@pytest.mark.parametrize("warm_up", ["1d", "2026-10-02", "11posts", timedelta(days=1), datetime(2026, 10, 2), 11])
def test_names_of_the_warm_up_count_as_known(sample, warm_up):
    assert found(*sample).keys() - found(*sample, warm_up=warm_up).keys() == {
        "ゼニログ",
        "月舟珈琲",
        "ランタンキッチン",
    }


@pytest.mark.parametrize(("days", "is_burst"), [(1, True), (20, False)])
def test_a_burst_is_three_witnesses_within_a_week(days, is_burst):
    quiet = [{"text": f"{number}番の席が空いた。", "time": "2026-01-01"} for number in range(500)]
    posts = [{"text": text, "time": datetime(2026, 2, 1) + timedelta(days * n)} for n, text in enumerate(PLAYER)]
    assert ("burst" in found(*quiet, *posts)["霧ヶ瀬透真"].reasons) == is_burst


def test_a_late_post_counts_where_it_arrives():
    times = ["2026-04-03T09:00:00+09:00", "2026-04-04T09:00:00+09:00", "2026-04-01T09:00:00+09:00"]
    report = found(*({"text": text, "time": time} for text, time in zip(PLAYER, times, strict=True)))["霧ヶ瀬透真"]
    assert (report.first_seen.isoformat(), report.detected_at.isoformat()) == (times[2], times[2])


def test_a_name_deep_in_a_long_post_is_in_its_evidence():
    report = found("今日も晴れた。" * 9000 + "新店「月舟珈琲」が開業した。")["月舟珈琲"]
    assert "「月舟珈琲」" in report.evidence[0].text
    assert len(report.evidence[0].text) <= 5000


@pytest.mark.parametrize(
    ("posts", "options", "message"),
    [
        (["a"], {"warm_up": "7d"}, "has no time"),
        ([], {"warm_up": "soon"}, "give a period"),
        ([], {"threshold": 2}, "from 0 to 1"),
        ([], {"method": "best"}, "default or paper"),
        ([{"body": "a"}], {}, "post 1 has no 'text'"),
        (["a", {"text": "a", "time": "someday"}], {}, "post 2"),
    ],
)
def test_bad_input_names_its_cure(posts, options, message):
    with pytest.raises(HatsumimiError, match=message):
        found(*posts, **options)


def test_without_the_built_in_names_a_word_that_is_only_listed_is_not_ordinary():
    keys, vocabulary = name_keys(["シュクメルリ", "会議"]), Vocabulary(hatsumimi.load())
    assert vocabulary.are_ordinary(keys, builtin=True).tolist() == [True, True]
    assert vocabulary.are_ordinary(keys, builtin=False).tolist() == [False, True]
