CREATE TABLE bsm_genes (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    gene TEXT NOT NULL,
    symbol TEXT,
    profile TEXT NOT NULL,
    class TEXT NOT NULL,
    onset TEXT,
    transitions INTEGER NOT NULL,
    p REAL NOT NULL,
    expected REAL NOT NULL,
    q REAL NOT NULL,
    switch_score REAL NOT NULL,
    switch_q REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE bsm_profiles (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    profile TEXT NOT NULL,
    class TEXT NOT NULL,
    count INTEGER NOT NULL,
    expected REAL NOT NULL,
    p REAL NOT NULL,
    q REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE bsm_grid (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    t REAL NOT NULL,
    u REAL NOT NULL,
    mp REAL NOT NULL,
    nf REAL NOT NULL,
    PRIMARY KEY (job, position)
) STRICT, WITHOUT ROWID;
