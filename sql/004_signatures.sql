CREATE TABLE differential_genes (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    symbol TEXT,
    rank INTEGER NOT NULL,
    statistic REAL,
    change REAL,
    p REAL NOT NULL,
    q REAL NOT NULL,
    samr_q REAL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE overlap_overlaps (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    a TEXT NOT NULL,
    b TEXT NOT NULL,
    shared INTEGER NOT NULL,
    p REAL NOT NULL,
    expected REAL,
    size_a INTEGER NOT NULL,
    size_b INTEGER NOT NULL,
    universe INTEGER NOT NULL,
    unit TEXT NOT NULL,
    label_a TEXT NOT NULL,
    label_b TEXT NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE overlap_lists (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    list TEXT NOT NULL,
    label TEXT NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE overlap_intersections (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    lists TEXT NOT NULL,
    degree INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE overlap_members (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    symbol TEXT,
    partner TEXT,
    partner_symbol TEXT,
    pattern TEXT NOT NULL,
    lists TEXT NOT NULL,
    degree INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE enrichment_sets (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    "group" TEXT NOT NULL,
    "set" TEXT NOT NULL,
    size INTEGER NOT NULL,
    hits INTEGER NOT NULL,
    expected REAL NOT NULL,
    p REAL NOT NULL,
    q REAL NOT NULL,
    genes TEXT NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE enrichment_links (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    a TEXT NOT NULL,
    b TEXT NOT NULL,
    shared INTEGER NOT NULL,
    p REAL NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE enrichment_groups (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    "group" TEXT NOT NULL,
    size INTEGER NOT NULL,
    annotated INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE classify_confusion (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    actual TEXT NOT NULL,
    predicted TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE classify_signature (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    symbol TEXT,
    stability REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE classify_predictions (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    sample TEXT NOT NULL,
    actual TEXT NOT NULL,
    predicted TEXT NOT NULL,
    fold INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE survival_coefficients (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    symbol TEXT,
    coefficient REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE survival_curves (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    "group" TEXT NOT NULL,
    time REAL NOT NULL,
    survival REAL NOT NULL,
    at_risk INTEGER NOT NULL,
    events INTEGER NOT NULL,
    censored INTEGER NOT NULL,
    lower REAL,
    upper REAL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE survival_risks (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    sample TEXT NOT NULL,
    score REAL NOT NULL,
    "group" TEXT NOT NULL,
    time REAL NOT NULL,
    event INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;
