-- Of fisher, ecf and daga.
CREATE TABLE rival_pairs (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene_a TEXT NOT NULL,
    gene_b TEXT NOT NULL,
    symbol_a TEXT,
    symbol_b TEXT,
    r_early REAL NOT NULL,
    r_late REAL NOT NULL,
    statistic REAL NOT NULL,
    p REAL NOT NULL,
    score REAL NOT NULL,
    q REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE daga_fit (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    stage TEXT NOT NULL,
    mean REAL NOT NULL,
    sd REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE progression_scores (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene_a TEXT NOT NULL,
    gene_b TEXT NOT NULL,
    direction TEXT NOT NULL,
    ps REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE progression_distribution (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    pairs INTEGER NOT NULL,
    shuffled REAL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;
