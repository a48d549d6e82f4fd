"""Resuming files, merging them, and following them."""

import gzip
import json

import pytest

from hatsumimi.sources import ReadOptions, by_time, decoding, open_sources

CHRONOLOGICAL = ReadOptions(chronological=True)
FOLLOW = ReadOptions(chronological=True, follow=True)


def lines(numbers, name=""):
    return "".join(json.dumps({"time": 1_790_000_000 + n, "text": f"{name}{n}"}) + "\n" for n in numbers)


def texts(batch):
    return [post.text for post in batch.posts]


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 150)


def test_a_run_stopped_after_any_batch_goes_on_in_the_same_order(save, read):
    paths = [
        save(lines(range(0, 40, 2), "a"), "a"),
        save(lines(range(45, 0, -3), "b"), "b"),
        save(lines([30, 31, 35, 32, 36, 50], "c"), "c"),
    ]
    whole = read(*paths).posts
    assert len(whole) == 41
    positions, done = {}, 0
    for batch in by_time(open_sources(paths, CHRONOLOGICAL, {})):
        positions |= batch.positions
        done += len(batch.posts)
        assert read(*paths, positions=dict(positions)).posts == whole[done:]


def test_a_run_stopped_while_it_skips_loses_no_ground(save, read):
    path, positions = save(lines(range(20))), {}
    read(path, positions=positions)
    for batch in by_time(open_sources([path], CHRONOLOGICAL, dict(positions))):
        positions |= batch.positions
        assert not read(path, positions=dict(positions)).posts


def test_a_renamed_compressed_copy_is_recognised(save, read):
    positions = {}
    read(save(lines(range(9))), positions=positions)
    again = read(save(gzip.compress(lines(range(10)).encode()), "copy.gz"), positions=positions)
    assert (texts(again), again.skipped) == (["9"], {"already read": 9})


def test_the_start_of_a_file_that_was_read_is_not_new(save, read):
    positions = {}
    read(save(lines(range(9))), positions=positions)
    assert not read(save(lines(range(4))), positions=positions).posts
    assert not read(save(lines(range(9))), positions=positions).posts


@pytest.mark.parametrize("second", ["おはよう\n別の日\nおやすみ\n続き\n", "おはよう\n別の日\n"])
def test_another_file_under_the_same_name_is_read_whole(second, save, read):
    positions = {}
    read(save("おはよう\n最初の日\nおやすみ\n"), positions=positions)
    assert texts(read(save(second), positions=positions)) == second.split()


@pytest.mark.parametrize("numbers", [range(12, 4, -1), [0, 1, *range(5, 13)]], ids=["latest-only", "rows-removed"])
def test_an_export_that_lost_old_posts_goes_on_after_the_last_one_read(numbers, save, read):
    positions = {}
    read(save(lines(range(10))), positions=positions)
    assert texts(read(save(lines(numbers)), positions=positions)) == ["10", "11", "12"]


@pytest.mark.parametrize("content", [lines(range(3)), "text,time\n0,2026/4/1\n1,2026/4/2\n2,2026/4/3\n"])
def test_a_half_written_record_is_read_once_it_is_whole(content, save, read):
    positions = {}
    assert texts(read(save(content[:-10]), positions=positions)) == ["0", "1"]
    whole = read(save(content), positions=positions)
    assert (texts(whole), whole.problems) == (["2"], [])


def test_no_part_of_a_half_written_line_of_text_comes_twice(save, read):
    positions = {}
    assert texts(read(save("一行目\n月舟珈琲"), positions=positions)) == ["一行目", "月舟珈琲"]
    assert texts(read(save("一行目\n月舟珈琲が開業\n三行目"), positions=positions)) == ["が開業", "三行目"]
    assert texts(read(save("一行目\n月舟珈琲が開業\n三行目\n四行目\n"), positions=positions)) == ["四行目"]


def test_a_broken_line_is_not_reported_again(save, read):
    path, positions = save(lines([0]) + "{\n" + lines([1])), {}
    assert [len(read(path, positions=positions).problems) for _ in range(2)] == [1, 0]


def test_a_pinned_post_does_not_hide_that_a_file_is_newest_first(save, read, monkeypatch):
    monkeypatch.undo()
    assert texts(read(save(lines([0, *range(9, 0, -1)])))) == list("1234567890")


def test_following_waits_for_whole_lines_and_survives_rewriting(save, take):
    path = save(lines([0]) + lines([1])[:9])
    batches = open_sources([path], FOLLOW)[0].batches()
    assert texts(take(batches, 1)) == ["0"]
    with path.open("a") as file:
        file.write(lines([1])[9:])
    assert texts(take(batches, 1)) == ["1"]
    assert next(batches).caught_up
    save(lines([5, 6, 7]))
    assert texts(take(batches, 3)) == ["5", "6", "7"]
    batches.close()


def test_what_followed_files_hold_already_is_merged_by_time(save, take):
    batches = by_time(open_sources([save(lines([0, 2, 4]), "a"), save(lines([3, 1]), "b")], FOLLOW))
    assert texts(take(batches, 5)) == list("01234")
    batches.close()


def test_following_a_file_that_grows_at_its_top(save, take):
    batches = open_sources([save(lines([2, 1]))], FOLLOW)[0].batches()
    assert texts(take(batches, 2)) == ["1", "2"]
    save(lines([4, 3, 2, 1]))
    assert texts(take(batches, 2)) == ["3", "4"]
    batches.close()
