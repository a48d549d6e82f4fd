"""The knowledge base: found and given names with their counts, evidence and people's decisions, in one SQLite file."""

from hatsumimi.kb.database import Locked
from hatsumimi.kb.knowledge_base import KnowledgeBase
from hatsumimi.kb.records import (
    Addition,
    Changes,
    Checkpoint,
    DayCount,
    Decision,
    Entry,
    Filter,
    Found,
    Sighting,
    Sort,
    Status,
    Trend,
)
from hatsumimi.kb.spellings import NoSuchEntry
from hatsumimi.kb.trend import day_of

__all__ = [
    "Addition",
    "Changes",
    "Checkpoint",
    "DayCount",
    "Decision",
    "Entry",
    "Filter",
    "Found",
    "KnowledgeBase",
    "Locked",
    "NoSuchEntry",
    "Sighting",
    "Sort",
    "Status",
    "Trend",
    "day_of",
]
