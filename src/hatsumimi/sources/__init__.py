"""Every reader: from files, pipes, feeds and Bluesky to batches of posts, and from users' lists to text."""

from hatsumimi.sources.base import Batch, Deletion, Positions, ReadOptions, ReadProblem, Source
from hatsumimi.sources.binary import open_binary
from hatsumimi.sources.decoding import read_text
from hatsumimi.sources.json_posts import load_json
from hatsumimi.sources.lists import read_names, read_table
from hatsumimi.sources.merging import by_time, in_order
from hatsumimi.sources.opening import open_sources, read_posts
from hatsumimi.sources.privacy import NOT_PUBLIC, is_public, without_secrets
from hatsumimi.sources.times import check_time, parse_time

__all__ = [
    "NOT_PUBLIC",
    "Batch",
    "Deletion",
    "Positions",
    "ReadOptions",
    "ReadProblem",
    "Source",
    "by_time",
    "check_time",
    "in_order",
    "is_public",
    "load_json",
    "open_binary",
    "open_sources",
    "parse_time",
    "read_names",
    "read_posts",
    "read_table",
    "read_text",
    "without_secrets",
]
