"""From posts through `discover` and the knowledge base to an exported file."""

import csv
import io

import pytest

from hatsumimi.kb import Addition, KnowledgeBase

POSTS = """\
老舗の〓屋本舗と、みすゞ灯工房（みすずあかりこうぼう）が提携した。
新店「〓屋本舗」が開業した。
新会社「みすゞ灯工房」が発足した。
みすゞ灯工房の社長が新製品を発表した。
星環堂（せいかんどう、ほしわどう）は書店である。
新しい書店「星環堂」が開業した。
駅前の星環堂で本を買った。
入場料は2500円で、会期は令和8年11月から3週間です。
新プラン「3週間」と新会期「令和8年11月」を発表した。
"""


@pytest.fixture
def exported(run, tmp_path):
    def exported(*options):
        code, out, err = run("export", *options, "--db", tmp_path / "names.db")
        assert code == 0, err
        return list(csv.reader(io.StringIO(out))), err

    return exported


def test_names_arrive_with_their_readings_and_garbled_ones_and_amounts_do_not(run, exported, tmp_path):
    (tmp_path / "posts.txt").write_text(POSTS, "utf-8")
    assert run("discover", tmp_path / "posts.txt", "--db", tmp_path / "names.db")[0] == 0
    stored = {row[0]: row[2] for row in exported("csv")[0][1:]}
    in_dictionary = {row[0]: row[11] for row in exported("mecab")[0]}
    assert stored == in_dictionary == {"みすゞ灯工房": "ミスズアカリコウボウ", "星環堂": "セイカンドウ"}


def test_amounts_dates_and_durations_are_not_exported_even_if_added(run, exported, tmp_path):
    for name in ("2500円", "令和8年11月", "3週間", "星環堂"):
        run("kb", "add", name, "--category", "product", "--db", tmp_path / "names.db")
    assert [row[0] for row in exported("mecab")[0]] == ["星環堂"]


def test_120_000_names_show_progress_and_can_be_narrowed(exported, tmp_path):
    with KnowledgeBase.open(tmp_path / "names.db", create=True) as kb:
        kb.add([Addition(f"ミナモ{n}ラボ", "goe" if n % 100 else "person") for n in range(120_000)])
    rows, messages = exported("kuromoji", "--whole")
    assert len(rows) == 120_000
    assert "120,000 names" in messages.splitlines()[0]
    assert len(exported("kuromoji", "--whole", "--category", "person")[0]) == 1200
