-- Data sets, gene sets and the job queue. Ids are never used twice. Times are RFC 3339, in UTC.

CREATE TABLE datasets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    complete INTEGER NOT NULL DEFAULT 0, -- 0 while it is being written; nobody sees it until then
    name TEXT NOT NULL,
    example INTEGER NOT NULL,
    simulation TEXT, -- JSON: the request that made a simulated study
    gene_count INTEGER NOT NULL,
    sample_count INTEGER NOT NULL,
    missing_count INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    notes TEXT NOT NULL, -- JSON
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

CREATE TABLE genes (
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL, -- unique: the id, or id~2 for its second row
    id TEXT NOT NULL,
    symbol TEXT,
    PRIMARY KEY (dataset, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE samples (
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (dataset, position)
) STRICT, WITHOUT ROWID;

-- Whole rows of the matrix, one after another, as core/data/packing.h describes them.
CREATE TABLE matrix_blocks (
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    first_gene INTEGER NOT NULL,
    cells BLOB NOT NULL,
    UNIQUE (dataset, first_gene)
) STRICT;

CREATE TABLE planted (
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    partner TEXT,
    effect TEXT NOT NULL,
    PRIMARY KEY (dataset, position)
) STRICT, WITHOUT ROWID;

-- A sheet never changes. A data set's newest is its current one; jobs keep the one they were given.
CREATE TABLE sheets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    stage_column TEXT,
    stage_order TEXT NOT NULL, -- JSON, as it was given
    notes TEXT NOT NULL, -- JSON: from reading the sheet
    description TEXT NOT NULL -- JSON: the stages, the columns' levels, and notes on the stages
) STRICT;
CREATE INDEX sheets_by_dataset ON sheets (dataset);

CREATE TABLE sheet_columns (
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    cells TEXT NOT NULL, -- JSON: a text or null for each sample
    UNIQUE (sheet, position)
) STRICT;

CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    set_count INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    notes TEXT NOT NULL, -- JSON
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

CREATE TABLE gene_sets (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    description TEXT,
    members TEXT NOT NULL, -- separated by tabs
    UNIQUE (collection, position)
) STRICT;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    method TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'queued'
        CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    parameters TEXT NOT NULL, -- JSON, as are the next three
    stages TEXT NOT NULL,
    notes TEXT NOT NULL,
    summary TEXT,
    error TEXT,
    version TEXT NOT NULL,
    estimated_seconds REAL NOT NULL, -- of processor time
    estimated_bytes REAL NOT NULL,
    crashes INTEGER NOT NULL DEFAULT 0, -- how often the daemon died while it ran
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    started_at TEXT,
    finished_at TEXT
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_dataset ON jobs (dataset);
CREATE INDEX jobs_by_sheet ON jobs (sheet);

-- What a POST with an Idempotency-Key made. The key and the request are SHA-256 digests.
CREATE TABLE idempotency_keys (
    key TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    dataset INTEGER UNIQUE REFERENCES datasets ON DELETE CASCADE,
    job INTEGER UNIQUE REFERENCES jobs ON DELETE CASCADE,
    collection INTEGER UNIQUE REFERENCES collections ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Result tables, here and in later files, count only where their job has succeeded.

CREATE TABLE job_samples (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    sample TEXT NOT NULL,
    stage TEXT NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE job_excluded (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

-- An index of every result table, column by column, from which a page is filtered and sorted without
-- reading a million rows. It holds nothing that the rows do not.
CREATE TABLE result_keys (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    result TEXT NOT NULL, -- the table's name in the API
    name TEXT NOT NULL, -- the column's
    first_row INTEGER NOT NULL,
    keys BLOB NOT NULL, -- a double for each row: its number, its text's code, or NaN for NULL
    UNIQUE (job, result, name, first_row)
) STRICT;

CREATE TABLE result_texts (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    result TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    ranks BLOB NOT NULL, -- by code, a 32-bit integer: the text's place in alphabetical order
    texts BLOB NOT NULL, -- by code, each ending with a zero byte
    UNIQUE (job, result)
) STRICT;
