"""Posts that are not public, and the keys of feeds, go nowhere."""

import pytest

from hatsumimi.sources import without_secrets


@pytest.mark.parametrize(
    ("stored", "clean"),
    [
        ("https://a.example/rss?api_key=DUMMY123", "https://a.example/rss"),
        ("https://me:DUMMY123@a.example/rss?p=2&Token=DUMMY123#top", "https://a.example/rss?p=2#top"),
        ("https://a.example/rss?k=DUMMY123&q=AI#0123456789abcdef", "https://a.example/rss?q=AI#0123456789abcdef"),
        ("feed:https://a.example/DUMMY123DUMMY123/rss?u=DUMMY123", "feed:https://a.example/…/rss"),
        ("jetstream:wss://me:DUMMY123@a.example/s?wantedDids=a&k=DUMMY123", "jetstream:wss://a.example/s?wantedDids=a"),
    ],
)
def test_what_was_stored_loses_its_keys(stored, clean):
    assert without_secrets(stored) == without_secrets(clean) == clean


@pytest.mark.parametrize(
    "text",
    [
        *("https://a.example/news?id=5&author=a&keyword=b#top", "https://a.example/?", "https://m.example/@a/1"),
        *("at://did:plc:a/app.bsky.feed.post/3k", "a.csv:3", "key=1", ""),
    ],
)
def test_other_strings_stay(text):
    assert without_secrets(text) == text
