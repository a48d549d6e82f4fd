-- Format 1 of the knowledge base. Lists are JSON; a day is a date in Japan, as a proleptic Gregorian ordinal.

-- The category set and the change counters.
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('categories', '[]'), ('names', 0), ('decisions', 0), ('titles', 0);

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    categories TEXT NOT NULL,                    -- the main one first
    categories_given INTEGER NOT NULL DEFAULT 0, -- by a person, so discovery leaves them alone
    status TEXT NOT NULL,
    score REAL NOT NULL,
    reading TEXT,
    reading_source TEXT,
    hypernym TEXT,
    full_form TEXT,
    new_sense INTEGER NOT NULL DEFAULT 0,
    reasons TEXT NOT NULL DEFAULT '[]',
    first_seen TEXT,
    detected_at TEXT,
    entered REAL NOT NULL,                       -- Unix time of detected_at or, without one, of the insert
    listed_day INTEGER,                          -- of the first imported title list that had the name
    -- A merged entry keeps its own rows in every table, so that a merge can be undone.
    merged_into INTEGER REFERENCES entries ON DELETE CASCADE,
    -- Totals over the entry and those merged into it.
    count INTEGER NOT NULL DEFAULT 0,
    heat REAL,                                   -- see trend.py
    ordinary_count INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX entries_by_heat ON entries (heat);
CREATE INDEX entries_by_score ON entries (score);
CREATE INDEX entries_by_date ON entries (entered);
CREATE INDEX entries_by_merge ON entries (merged_into) WHERE merged_into IS NOT NULL;

-- What the detector said, kept apart from what people made of it.
CREATE TABLE reports (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    name TEXT NOT NULL,
    category TEXT NOT NULL,
    features BLOB NOT NULL
);

-- All spellings with one key belong to one entry. A retired spelling is a wrong boundary that a person mended.
CREATE TABLE spellings (
    spelling TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    retired INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX spellings_by_key ON spellings (key);
CREATE INDEX spellings_by_entry ON spellings (entry);

CREATE TABLE days (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    day INTEGER NOT NULL,
    category TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (entry, day, category)
) WITHOUT ROWID;
CREATE INDEX days_by_day ON days (day, count);

CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    post TEXT,                                   -- the post's id as JSON, which keeps 7 apart from "7"
    time TEXT,
    text TEXT NOT NULL,
    author TEXT,
    url TEXT
);
CREATE INDEX evidence_by_entry ON evidence (entry);
CREATE INDEX evidence_by_post ON evidence (post);
CREATE INDEX evidence_by_author ON evidence (author) WHERE author IS NOT NULL;

-- People's latest edits, each with what it replaced.
CREATE TABLE journal (id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, before TEXT NOT NULL);

-- What `discover` needs to resume.
CREATE TABLE detector (key TEXT PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE positions (source TEXT PRIMARY KEY, position TEXT NOT NULL);
CREATE TABLE counted_posts (hash INTEGER PRIMARY KEY);

-- One row: the keys of all imported titles, a line each, compressed. Millions load faster so than as rows.
CREATE TABLE titles (id INTEGER PRIMARY KEY CHECK (id = 1), keys BLOB NOT NULL);
