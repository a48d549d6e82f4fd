-- Format 2 of the knowledge base. Lists are JSON; a day is a date in Japan, as a proleptic Gregorian ordinal.
-- A name's hash is its 64-bit key (text/keys.py), and a numbered category is a place in the list in `meta`.

CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES
    ('categories', '[]'),
    ('names', 0), ('decisions', 0), ('titles', 0), -- change counters
    ('search', 0),                                 -- changes with the set of hashed spellings
    ('posts', 0),                                  -- the latest post's id
    ('linked_post', 0), ('linked_entry', 0),       -- the latest that linking has looked at
    ('keep', 'null'), ('text_bytes', 0),
    ('rearranged', 0), ('residue', 0),             -- see erasure.py
    ('format_1_until', 0);                         -- see format_1_wordings

-- Posts and what they say: the facts

-- Every post that was ever stored, by what it is (posts.py).
CREATE TABLE post_keys (
    key INTEGER PRIMARY KEY,
    undiscovered INTEGER                         -- the post, if it was stored by other means than discovery
);

CREATE TABLE posts (
    id INTEGER PRIMARY KEY,                      -- in order of arrival
    seconds REAL NOT NULL,                       -- Unix time; of reading, for a post without a time
    zone INTEGER,                                -- its offset in seconds; NULL without a time
    state INTEGER NOT NULL DEFAULT 0,            -- see posts.State
    weight INTEGER NOT NULL DEFAULT 1,           -- how many posts the row stands for
    counted_before INTEGER NOT NULL DEFAULT 0,   -- in `format_1_days`
    serial INTEGER                               -- its number in the detector, if a candidate has it as a witness
);
CREATE INDEX posts_by_time ON posts (state, seconds);
CREATE INDEX posts_by_serial ON posts (serial) WHERE serial IS NOT NULL;

-- What people wrote. An erased row holds blobs of zeros.
CREATE TABLE texts (
    post INTEGER PRIMARY KEY,
    text NOT NULL,
    id,                                          -- the source's: text, an integer, or else JSON in a blob
    author,
    url
);

-- A cache for searching `texts` (sieve.py).
CREATE TABLE sieve (page INTEGER PRIMARY KEY, letters BLOB NOT NULL);

-- All that the tagger found in the posts whose text is kept, without the knowledge base's names.
CREATE TABLE mentions (
    post INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    category INTEGER NOT NULL,
    score INTEGER NOT NULL,                      -- in thousandths
    PRIMARY KEY (post, start)
) WITHOUT ROWID;

-- Which posts use each spelling (matching.py). When a post's text goes, its mentions come here too.
CREATE TABLE uses (
    post INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    category INTEGER NOT NULL,                   -- the tagger's; -1 if it passed the name over, -2 for ordinary text
    PRIMARY KEY (post, hash, category)
) WITHOUT ROWID;
CREATE INDEX uses_by_hash ON uses (hash);

-- Entries, and what people made of them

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
    old_senses TEXT NOT NULL DEFAULT '[]',       -- of a new sense's string; posts in these are not its posts
    reasons TEXT NOT NULL DEFAULT '[]',
    about TEXT,                                  -- which thing it is; NULL unless it is watched
    novelty TEXT,                                -- emerging or established; NULL unless discovery judged it
    novelty_score REAL,
    is_term INTEGER NOT NULL DEFAULT 0,
    detected_at TEXT,
    entered REAL NOT NULL,                       -- Unix time of detected_at or, without one, of the insert
    listed_day INTEGER,                          -- of the first imported title list that had the name
    -- A merged entry keeps its own spellings and evidence, so that a merge can be undone.
    merged_into INTEGER REFERENCES entries ON DELETE CASCADE,
    -- Derived (counts.py), over the entry and those merged into it.
    count INTEGER NOT NULL DEFAULT 0,
    ordinary_count INTEGER NOT NULL DEFAULT 0,
    heat REAL,                                   -- see trend.py
    first_seen TEXT
);
CREATE INDEX entries_by_name ON entries (name);
CREATE INDEX entries_by_heat ON entries (heat);
CREATE INDEX entries_by_score ON entries (score);
CREATE INDEX entries_by_date ON entries (entered);
CREATE INDEX entries_by_watch ON entries (id) WHERE about IS NOT NULL;
CREATE INDEX entries_by_merge ON entries (merged_into) WHERE merged_into IS NOT NULL;

-- What the detector said, kept apart from what people made of it.
CREATE TABLE reports (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    name TEXT NOT NULL,
    category TEXT NOT NULL,
    features BLOB NOT NULL,
    is_told INTEGER NOT NULL DEFAULT 0           -- the text gave the category, so later votes leave it alone
);

-- All spellings with one key belong to one entry. A retired spelling is a wrong boundary that a person mended.
CREATE TABLE spellings (
    spelling TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    retired INTEGER NOT NULL DEFAULT 0,
    hash INTEGER,                                -- NULL until the stored posts have been searched for it
    is_plain INTEGER                             -- it could be ordinary Japanese
) WITHOUT ROWID;
CREATE INDEX spellings_by_key ON spellings (key);
CREATE INDEX spellings_by_entry ON spellings (entry);
CREATE INDEX spellings_by_hash ON spellings (hash);

-- Why a name is, may be or is not one of an entry's. A linked or accepted one is also among the spellings of the entry, or
-- is an entry that was merged into it.
CREATE TABLE aliases (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT NOT NULL,                        -- see names/things.py
    score REAL NOT NULL,
    posts TEXT NOT NULL,                         -- a few that show it
    PRIMARY KEY (key, entry)
) WITHOUT ROWID;
CREATE INDEX aliases_by_entry ON aliases (entry);

-- An index for linking: entries by how their names look and sound (names/neighbours.py).
CREATE TABLE likenesses (
    likeness TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    PRIMARY KEY (likeness, entry)
) WITHOUT ROWID;
CREATE INDEX likenesses_by_entry ON likenesses (entry);

-- Posts that a person said are, or are not, about a watched entry. Erasing a post erases it here too.
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    text TEXT NOT NULL,
    about INTEGER NOT NULL
);

-- The watched entries whose `uses` are a judgement (judging.py): a digest of what it went by, and their hashes.
CREATE TABLE judged (entry INTEGER PRIMARY KEY, digest BLOB NOT NULL, hashes TEXT NOT NULL);

-- People's latest edits, each with what it replaced.
CREATE TABLE journal (id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, before TEXT NOT NULL);

-- One row: the keys of all imported titles, a line each, compressed. Millions load faster so than as rows.
CREATE TABLE titles (id INTEGER PRIMARY KEY CHECK (id = 1), keys BLOB NOT NULL);

-- Derived from `uses` (counts.py)

CREATE TABLE days (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    day INTEGER NOT NULL,
    category TEXT NOT NULL,                      -- empty for the entry's main one
    count INTEGER NOT NULL,
    PRIMARY KEY (entry, day, category)
) WITHOUT ROWID;
CREATE INDEX days_by_day ON days (day, count);

-- An entry's first and latest posts, whose text is kept for as long as they stand here.
CREATE TABLE evidence (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    post INTEGER NOT NULL,
    PRIMARY KEY (entry, post)
) WITHOUT ROWID;
CREATE INDEX evidence_by_post ON evidence (post);

-- For `discover`

CREATE TABLE detector (key TEXT PRIMARY KEY, state BLOB NOT NULL); -- hashes and numbers, in Zstandard frames
CREATE TABLE positions (source TEXT PRIMARY KEY, position TEXT NOT NULL);

-- Reports that nobody has received yet, and the answers to the latest requests.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    report TEXT NOT NULL,                        -- without its evidence
    evidence TEXT NOT NULL,                      -- posts
    request INTEGER
);
CREATE INDEX outbox_by_entry ON outbox (entry);
CREATE INDEX outbox_by_request ON outbox (request);

-- Format 1 kept totals and no posts. An entry that comes from such a file starts from these.

CREATE TABLE format_1_entries (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    head_then INTEGER NOT NULL,                  -- the entry that it was merged into, or itself
    first_seen TEXT,
    ordinary_count INTEGER NOT NULL
);
CREATE TABLE format_1_days (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    day INTEGER NOT NULL,
    category TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (entry, day, category)
) WITHOUT ROWID;
-- A post in one of these wordings, and no later than `format_1_until`, is in those totals.
CREATE TABLE format_1_wordings (digest INTEGER PRIMARY KEY);
