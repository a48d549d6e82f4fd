import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "examples" / "stream.jsonl"


@pytest.fixture(scope="session")
def sample_file():
    return SAMPLE


@pytest.fixture(scope="session")
def sample():
    return [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]


@pytest.fixture
def write_posts(tmp_path):
    def write_posts(name, posts):
        path = tmp_path / name
        path.write_text("".join(json.dumps(post) + "\n" for post in posts), "utf-8")
        return path

    return write_posts
