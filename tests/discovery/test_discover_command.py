import csv
import io
import json

CONTRACT = {"name", "category", "score", "first_seen", "detected_at", "count", "new_sense", "evidence"}


def test_json_lines_hold_the_contract_and_the_last_line_counts_what_was_skipped(run, sample_file):
    code, out, err = run("discover", sample_file, "--format", "jsonl")
    reports = [json.loads(line) for line in out.splitlines()]
    assert code == 0
    assert all(report.keys() >= CONTRACT for report in reports)
    assert reports[0]["evidence"][0].keys() >= {"id", "time", "text"}
    assert reports[0]["detected_at"] == "2026-10-01T08:30:00+09:00"
    assert err.splitlines()[-1] == f"55 posts read, 3 skipped (2 repost, 1 copy), {len(reports)} new names"


def test_the_table_marks_the_name_in_its_sentence_and_csv_has_more_columns(run, sample_file):
    assert "『[ゼニログ]』を発表" in run("discover", sample_file)[1].splitlines()[1]
    first = next(csv.DictReader(io.StringIO(run("discover", sample_file, "--format", "csv")[1])))
    assert (first["name"], first["hypernym"], first["reasons"]) == ("ゼニログ", "アプリ", "announced")


def test_files_that_overlap_in_time_and_a_file_sorted_newest_first_read_as_one(run, sample, sample_file, write_posts):
    whole = run("discover", sample_file)[1]
    assert run("discover", write_posts("odd.jsonl", sample[1::2]), write_posts("even.jsonl", sample[::2]))[1] == whole
    assert run("discover", write_posts("reversed.jsonl", sample[::-1]))[1] == whole


def test_a_missing_file_is_one_line_and_leaves_no_database(run, sample_file, tmp_path):
    for arguments in [tmp_path / "none.txt"], [sample_file, "--known", tmp_path / "none.txt"]:
        code, out, err = run("discover", *arguments, "--db", tmp_path / "names.db")
        assert (code, out, len(err.splitlines())) == (1, "", 1)
        assert "none.txt" in err
        assert not list(tmp_path.iterdir())
