"""From upload to stored, beside pandas and data.table reading the file and writing it, synced, as
binary. The peers' times leave out starting Python or R; ours include curl and HTTP."""

import gzip
import os
import shutil
import subprocess

import numpy
import pandas

import harness

RUNS = 3
DATA_TABLE = """
library(data.table)
setDTthreads(0)
paths <- commandArgs(TRUE)
cat(system.time({
    table <- if (endsWith(paths[1], ".gz")) fread(cmd = paste("gzip -dc", shQuote(paths[1])))
             else fread(paths[1])
    out <- file(paths[2], "wb")
    for (column in table[, -1]) writeBin(column, out)
    close(out)
    system2("sync", shQuote(paths[2]))
})[["elapsed"]])
"""


def counts(random, samples):
    mean = numpy.exp(random.normal(3, 3))
    return map(str, random.negative_binomial(2, 2 / (2 + mean), samples).tolist())


def decimals(random, samples):
    return map("{:.4f}".format, random.normal(random.normal(4, 4), 2, samples).tolist())


def full_precision(random, samples):
    return map(repr, random.normal(random.normal(4, 4), 2, samples).tolist())


def write_matrix(path, cells, genes, samples):
    """Rows come again after 2,000, too far apart for gzip or any reader to gain from it."""
    random = numpy.random.default_rng(1)
    rows = ["\t".join(cells(random, samples)) for _ in range(min(genes, 2000))]
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else open(path, "w") as out:
        print("gene", *(f"S{s}" for s in range(samples)), sep="\t", file=out)
        for g in range(genes):
            out.write(f"ENSG{g:011}\t{rows[g % len(rows)]}\n")


def with_pandas(path, target):
    with open(target, "wb") as out:
        numpy.save(out, pandas.read_csv(path, sep="\t", index_col=0).to_numpy())
        out.flush()
        os.fsync(out.fileno())


def with_data_table(path, target):
    command = ["Rscript", "-e", DATA_TABLE, path, target]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def measure(title, name, cells, genes, samples, target=None):
    what = f"{genes:,} x {samples:,} {title}"
    with harness.Service() as service:
        path, binary = service.folder / name, service.folder / "peer.bin"
        write_matrix(path, cells, genes, samples)
        os.sync()
        seconds = harness.best_of(RUNS, lambda: service.upload(matrix=path))
        memory = service.memory_mb()
        os.sync()
        harness.compare(what, seconds, "pandas",
                        harness.best_of(RUNS, lambda: with_pandas(path, binary)), target)
        if shutil.which("Rscript"):
            harness.compare(what, seconds, "data.table",
                            min(with_data_table(path, binary) for _ in range(RUNS)))
    if target:
        harness.figure(f"{what}, peak memory", memory / (genes * samples * 8 / 1e6),
                       "times its size as doubles", at_most=1.3)


def main():
    measure("counts", "counts.tsv", counts, 60000, 1000, target=2)
    measure("counts in gzip", "counts.tsv.gz", counts, 60000, 1000)
    measure("values with 4 decimals", "decimals.tsv", decimals, 20000, 1000)
    measure("values with 17 digits", "precise.tsv", full_precision, 20000, 500)
    measure("values with 4 decimals", "usual.tsv", decimals, 20000, 100)
    measure("counts", "small.tsv", counts, 2000, 20)
