CREATE TABLE sig_pairs (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene_a TEXT NOT NULL,
    gene_b TEXT NOT NULL,
    symbol_a TEXT,
    symbol_b TEXT,
    direction TEXT NOT NULL,
    r_early REAL NOT NULL,
    r_late REAL NOT NULL,
    ratio REAL NOT NULL,
    p_a REAL NOT NULL,
    p_b REAL NOT NULL,
    adjusted_p REAL,
    score REAL NOT NULL,
    q REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE sig_nulls (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    mean REAL NOT NULL,
    sd REAL NOT NULL,
    step_variance REAL NOT NULL,
    gain_bar REAL NOT NULL,
    loss_bar REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

-- Of every pair method.
CREATE TABLE pair_hubs (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    symbol TEXT,
    gains INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;
