"""The knowledge base: posts, the names found in them or given, and people's decisions, in one SQLite file."""

from hatsumimi.kb.database import Locked
from hatsumimi.kb.knowledge_base import KnowledgeBase
from hatsumimi.kb.records import (
    Addition,
    Alias,
    AliasStatus,
    Changes,
    Checkpoint,
    Collected,
    DayCount,
    Decision,
    Entry,
    Filter,
    Found,
    Keep,
    Revision,
    Sort,
    Status,
    Trend,
)
from hatsumimi.kb.spellings import NoSuchEntry
from hatsumimi.kb.trend import day_of

__all__ = [
    "Addition",
    "Alias",
    "AliasStatus",
    "Changes",
    "Checkpoint",
    "Collected",
    "DayCount",
    "Decision",
    "Entry",
    "Filter",
    "Found",
    "Keep",
    "KnowledgeBase",
    "Locked",
    "NoSuchEntry",
    "Revision",
    "Sort",
    "Status",
    "Trend",
    "day_of",
]
