"""Merging files, and reading them again."""

import json

import pytest

from hatsumimi.sources import decoding


def lines(numbers):
    return "".join(json.dumps({"time": 1_790_000_000 + n, "text": str(n)}) + "\n" for n in numbers)


def texts(posts):
    return [post.text for post in posts]


@pytest.fixture(params=[150, 1 << 18], autouse=True)
def _batch_size(request, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", request.param)


def test_files_are_merged_by_time_whichever_way_each_runs(save, read):
    paths = save(lines(range(0, 40, 2)), "a"), save(lines(range(39, 0, -2)), "b")
    assert texts(read(*paths).posts) == list(map(str, range(40)))


def test_a_pinned_post_does_not_hide_that_a_file_is_newest_first(save, read, monkeypatch):
    monkeypatch.undo()
    assert texts(read(save(lines([0, *range(9, 0, -1)]))).posts) == list("1234567890")


def test_a_whole_file_leaves_no_position(save, read):
    assert read(save("一行目\n二行目\n"), positions={}).positions == {}


def test_a_half_written_line_is_superseded_once_it_has_grown(save, read):
    positions, start = {}, "一行目\n" * 30
    for rest, superseded in [
        ("月舟", []),
        ("月舟", []),
        ("月舟珈琲", ["月舟"]),
        ("月舟珈琲が開業\n三行目", ["月舟珈琲"]),
        ("月舟珈琲が開業\n三行目\n", []),
        ("月舟珈琲が開業\n三行目の続き\n", []),
    ]:
        whole = read(save(start + rest), positions=positions)
        assert (texts(whole.posts), texts(whole.superseded)) == ((start + rest).split(), superseded)
        assert "月舟" not in json.dumps(positions, ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        "time,author,text\n2026/4/1,a,一\n2026/4/2,b,月舟珈琲\n",
        "text,author,time\n一,a,2026/4/1\n月舟珈琲,b,2026/4/2 7:45\n",
        "text,time,author\n一,2026/4/1,a\n月舟珈琲,2026/4/2,asagao\n",
    ],
)
def test_a_half_written_row_is_superseded_whichever_cell_was_cut(content, save, read):
    positions = {}
    half = read(save(content[:-2]), positions=positions).posts[-1]
    (old,) = read(save(content), positions=positions).superseded
    assert (old.text, old.time, old.author) == (half.text, half.time, half.author)


def test_another_file_under_the_same_name_supersedes_nothing(save, read):
    positions = {}
    read(save("最初の日\nおやすみ"), positions=positions)
    assert read(save("別の日\nおやすみなさい"), positions=positions).superseded == []
