"""The limits on input, each well above real use. docs/input.md states them."""

LINE_CHARS = 64_000_000
DOCUMENT_CHARS = 256_000_000
"""A JSON array or a list of names, which are held in memory whole."""
SPAN_CHARS = 300
"""A span to classify."""
WORKBOOK_BYTES = 1_000_000_000
"""An .xlsx file, unpacked."""
PAGE_BYTES = 20_000_000
"""A Markdown or HTML file."""
FEED_BYTES = 20_000_000
FEED_SECONDS = 30.0
EVENT_BYTES = 2_000_000
"""One Jetstream message."""
