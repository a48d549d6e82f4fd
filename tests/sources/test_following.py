"""--follow gives every line once, whatever happens to the file."""

import gzip
import json
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path
from queue import Empty, Queue

import pytest

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import ReadOptions, by_time, following, open_sources

LOGROTATE = shutil.which("logrotate", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


class Follower:
    """Reads a batch only on request, so that a test decides what happens between two looks at the file."""

    def __init__(self, paths, options):
        self.batches = open_sources(paths, ReadOptions(follow=True, **options))[0].batches()
        self.posts, self.problems, self._idle = [], [], 0

    def sleep(self, _):
        self._idle += 1
        if self._idle > 2:
            self._resting.put(None)
            self._go.get()

    def read(self):
        """The texts that come until the file has been quiet for a few looks."""
        self._idle, start = 0, len(self.posts)
        if hasattr(self, "_go"):
            self._go.put(None)
        else:
            self._go, self._resting = Queue(), Queue()
            threading.Thread(target=self._run, daemon=True).start()
        if error := self._resting.get(timeout=30):
            raise error
        return [post.text for post in self.posts[start:]]

    def _run(self):
        try:
            for batch in self.batches:
                self.posts += batch.posts
                self.problems += batch.problems
        except Exception as error:
            self._resting.put(error)


@pytest.fixture
def follow(monkeypatch):
    def follow(*paths, **options):
        follower = Follower(paths, options)
        monkeypatch.setattr(following, "sleep", follower.sleep)
        return follower

    return follow


def append(path, content):
    with Path(path).open("ab") as file:
        file.write(content.encode() if isinstance(content, str) else content)


def timed(numbers):
    return "".join(json.dumps({"time": 1_790_000_000 + n, "text": str(n)}) + "\n" for n in numbers)


def test_a_line_waits_for_its_end(save, follow):
    follower = follow(path := save("一\n月舟"))
    assert follower.read() == ["一"]
    append(path, "珈琲\n一\n")
    assert follower.read() == ["月舟珈琲", "一"]


def test_a_line_added_to_the_old_file_before_the_writer_reopens(save, follow):
    follower = follow(path := save("一\nおはよう\n"))
    follower.read()
    old = path.rename(path.with_name("anywhere"))
    save("二\nおはよう\n")
    assert follower.read() == ["二", "おはよう"]
    append(old, "三\n")
    assert follower.read() == ["三"]
    assert [post.id for post in follower.posts] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("whole_folder", [False, True])
@pytest.mark.parametrize("pack", [False, True])
def test_lines_that_copytruncate_moved_unseen_come_from_the_copy(pack, whole_folder, save, follow):
    path = save("一\nおはよう\n", "logs/posts.txt")
    follower = follow(path.parent if whole_folder else path)
    follower.read()
    append(path, "二\n")
    save(gzip.compress(path.read_bytes()) if pack else path.read_bytes(), "logs/posts.txt.1" + ".gz" * pack)
    save("三がとても長い行で、前の大きさを超える\nおはよう\n", "logs/posts.txt")
    assert sorted(follower.read()) == ["おはよう", "三がとても長い行で、前の大きさを超える", "二"]


def test_a_copy_that_is_seen_before_its_original(tmp_path, save, follow):
    follower = follow(tmp_path)
    follower.read()
    save("一\n", "old/posts.txt.1")
    assert follower.read() == ["一"]
    save("一\n二\n", "posts.txt")
    assert follower.read() == ["二"]


def test_only_a_copy_is_taken_from_a_folder_below(save, follow):
    follower = follow(path := save("一\n"))
    follower.read()
    os.utime(save("一\n二\n", "old/posts.2"), (time.time() + 1,) * 2)
    os.utime(save("見る前に移された行\n", "old/posts.1"), (time.time() + 2,) * 2)
    save("よその行\n", "another/posts.1")
    path.write_text("三\n", "utf-8")
    assert follower.read() == ["二", "見る前に移された行", "三"]


def test_a_writer_that_does_not_append_leaves_a_hole_after_truncation(save, follow):
    with (path := save("")).open("wb", 0) as writer:
        writer.write("一行目です\n".encode())
        follower = follow(path)
        follower.read()
        os.truncate(path, 0)
        writer.write("二\n".encode())
        assert follower.read() == ["二"]


@pytest.mark.parametrize("by_renaming", [False, True])
def test_a_rewrite_gives_only_the_lines_that_are_new(by_renaming, save, follow):
    start = "".join(f"{n}行目\n" for n in range(300))
    follower = follow(path := save(f"{start}古い\n終わり\n"))
    follower.read()
    for content, new in [(f"{start}新しい\n終わり\n続き\n", ["新しい", "続き"]), (f"先頭\n{start}続き\n", ["先頭"])]:
        save(content, ".new").replace(path) if by_renaming else save(content)
        assert follower.read() == new


@pytest.mark.parametrize("as_array", [False, True])
def test_a_file_that_grows_at_its_top(as_array, save, follow):
    def write(numbers):
        return save(
            f"[{timed(numbers).strip().replace(chr(10), ',')}]" if as_array else timed(numbers),
            "a.json"[: 6 if as_array else 1],
        )

    follower = follow(write([2, 1]), chronological=True)
    assert follower.read() == ["1", "2"]
    write([4, 3])
    assert follower.read() == ["3", "4"]
    write([5, 4, 3, 2, 1])
    assert follower.read() == ["5"]


def test_a_document_that_grows_at_either_end(save, follow):
    follower = follow(save('["一"]', "a.json"))
    for texts, new in [("一", "一"), ("一二", "二"), ("三一二", "三")]:
        save(json.dumps([{"text": text} for text in texts]), "a.json")
        assert follower.read() == [new]


def test_new_files_in_a_folder_that_starts_empty(tmp_path, save, follow):
    follower = follow(tmp_path)
    assert follower.read() == []
    path = save("一\n", "later/a.txt")
    save("# 二", "b.md")
    save("said\n三\n", "c.csv")
    assert sorted(follower.read()) == ["一", "二"]
    assert ["c.csv:1: no text column" in problem.message for problem in follower.problems] == [True]
    append(path.rename(tmp_path / "renamed.txt"), "四\n")
    assert follower.read() == ["四"]


def test_a_folder_of_more_files_than_stay_open(save, follow, monkeypatch):
    monkeypatch.setattr(following, "_MOST_OPEN", 2)
    paths = [save("おはよう\n", f"in/{n}.txt") for n in range(6)]
    follower = follow(paths[0].parent)
    assert len(follower.read()) == 6
    for text in ("おはよう", "一", "一"):
        for path in paths:
            append(path, f"{text}\n")
        assert follower.read() == [text] * 6


def test_cp932_rows_after_an_ascii_header_and_a_rotation_without_one(save, follow):
    follower = follow(path := save("id,text\n", "a.csv"))
    assert follower.read() == []
    append(path, "1,髙橋さんの店が開業\n".encode("cp932"))
    assert follower.read() == ["髙橋さんの店が開業"]
    path.rename(f"{path}.1")
    save("2,新店「月舟珈琲」\n".encode("cp932"), "a.csv")
    assert follower.read() == ["新店「月舟珈琲」"]


def test_json_lines_under_the_name_json_are_read_as_they_grow(save, follow, monkeypatch):
    follower = follow(path := save(timed([0]), "a.json"))
    numbers = iter(range(1, 99))
    monkeypatch.setattr(
        following, "sleep", lambda seconds: (follower.sleep(seconds), append(path, timed([next(numbers)])))
    )
    assert follower.read() == ["0", "1", "2"]


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp"])
def test_a_first_line_too_short_for_statistics(encoding, save, follow):
    assert follow(save("やまもといちろう\n".encode(encoding))).read() == ["やまもといちろう"]


def test_a_wrong_file_stops_the_run_at_its_start(save, follow):
    with pytest.raises(HatsumimiError, match="no text column"):
        follow(save("said\nあ\n", "a.csv")).read()


@pytest.mark.parametrize("whole_folder", [False, True])
def test_what_the_files_hold_already_is_merged_by_time(whole_folder, save, take, tmp_path):
    paths = save(timed([0, 2, 4]), "a"), save(timed([3, 1]), "b")
    batches = by_time(open_sources([tmp_path] if whole_folder else paths, ReadOptions(chronological=True, follow=True)))
    assert [post.text for post in take(batches, 5).posts] == list("01234")
    batches.close()


MODES = [
    "create",
    "nocreate",
    "create,compress",
    "create,compress,delaycompress",
    "create,olddir old",
    "create,dateext,dateformat -%Y%m%d-%s",
    "renamecopy",
    "copy",
    "copytruncate",
    "copytruncate,compress",
    "copytruncate,olddir old",
    "copytruncate,compress,delaycompress",
]


@pytest.mark.skipif(not LOGROTATE, reason="needs logrotate")
@pytest.mark.parametrize("whole_folder", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_real_logrotate_under_a_writer_that_never_pauses(mode, whole_folder, save, monkeypatch):
    path, stop, lines = save("始め\n", "logs/posts.txt"), threading.Event(), Queue()
    (path.parent / "old").mkdir()
    settings = save(f'"{path}" {{\nrotate 9\n{mode.replace(",", chr(10))}\n}}\n', "logrotate.conf")
    settings.chmod(0o600)

    def write():
        for number in range(10**6):
            append(path, f"{number}行目\n")
            if stop.wait(0.001):
                return

    def read():
        for batch in open_sources([path.parent if whole_folder else path], ReadOptions(follow=True))[0].batches():
            for post in batch.posts:
                lines.put(post.text)
                if post.text == "終わり":
                    return

    monkeypatch.setattr(following, "POLL_SECONDS", 0.03)
    threading.Thread(target=read, daemon=True).start()
    given = [lines.get(timeout=30)]
    (writer := threading.Thread(target=write)).start()
    for _ in range(1 if "dateext" in mode else 3):
        time.sleep(0.04)
        subprocess.run([LOGROTATE, "--force", "--state", f"{settings}.state", settings], check=False)
    stop.set()
    writer.join()
    # What is written between logrotate's copy and its truncation is in no file.
    files = [file for file in path.parent.rglob("*") if file.is_file()]
    kept = {
        line
        for file in files
        for line in (gzip.open if file.suffix == ".gz" else open)(file, "rb").read().decode().split()
    }
    assert len(files) > 1
    try:
        while kept - set(given):
            given.append(lines.get(timeout=10))
        time.sleep(0.1)
        append(path, "終わり\n")
        given += iter(lambda: lines.get(timeout=10), "終わり")
    except Empty:
        pytest.fail(f"lost: {sorted(kept - set(given))}")
    assert len(given) == len(set(given))
