"""Input past a limit is refused, and awkward input below it is read, under a cap on memory and time."""

import gzip
import json
import subprocess
import sys

import pytest

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import limits

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import in_order, open_sources
for path in sys.argv[1:]:
    try:
        print(sum(len(batch.posts) for batch in in_order(open_sources([path]))))
    except HatsumimiError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_under_a_cap_on_memory_and_time(save):
    many = 300_000
    cases = [
        (gzip.compress(b"a" * 10_000_000) * 300, "over 64,000,000 characters"),
        ("あ" * 3_400_000, "1"),
        ("[" + '{"a":' * many, "nested too deeply"),
        (json.dumps({"reblog": None, "content": "あ" + "<a " * many + "<!--" * many + "&#" + "1" * many}), "1"),
        (json.dumps({"cw": None, "createdAt": None, "text": "$[a " * many + "[" * many + ":a" * many + "x"}), "1"),
        ("id,text\n" + '1,"a\n' * 50_000 + "2,b\n", "1"),
        ("id,text\n" + '1,a","a\n' * 50_000 + "2,b\n", "1"),
        ('["' + " " * many + "\n" + " " * many + "a", "2"),
        ("time,text\n2026/4/1" + " " * many + "x,a\n", "1"),
    ]
    paths = [save(content, str(number)) for number, (content, _) in enumerate(cases)]
    result = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, check=True)
    for line, (_, expected) in zip(result.stdout.splitlines(), cases, strict=True):
        assert line == expected if expected.isdecimal() else expected in line


def test_a_json_document_has_a_limit(save, read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARS", 100)
    with pytest.raises(HatsumimiError, match="over 100 characters; split it"):
        read(save(json.dumps([{"text": "あ"}] * 20, indent=1)))
