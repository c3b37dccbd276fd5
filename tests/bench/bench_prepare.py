"""Nearest-neighbour imputation beside Bioconductor's impute, and the sample check."""

import subprocess

import numpy as np

import harness
from studies import write_study

# By default impute.knn searches only within clusters of at most 1,500 genes.
R_IMPUTE = """
x <- as.matrix(read.delim(commandArgs(TRUE)[1], row.names = 1))
seconds <- function(...) system.time(capture.output(y <- impute::impute.knn(x, ...)))[["elapsed"]]
cat(seconds(maxp = nrow(x)), seconds())
"""


def imputation(service):
    random = np.random.default_rng(1)
    values = (random.normal(8, 2, size=(20000, 1)) + 0.7 * random.normal(size=(20000, 100))
              + 0.2 * random.normal(size=(20000, 10)) @ random.normal(size=(10, 100)))
    values[random.random(values.shape) < 0.05] = np.nan
    dataset = service.upload(**write_study(service.folder, values, np.repeat([0, 1], 50)))["id"]
    # With ten genes left to test, the job is all preparation.
    seconds = harness.best_of(3, lambda: service.run_job(dataset, "sig", top_variable=10))
    exact, clustered = map(float, subprocess.check_output(
        ["Rscript", "-e", R_IMPUTE, service.folder / "matrix.tsv"], text=True).split())
    harness.compare("imputation of 20,000 x 100 with 5% missing, as a whole job", seconds,
                    "impute.knn over all genes", exact, target=2)
    harness.compare("the same", seconds, "impute.knn within clusters, an approximation", clustered)


def sample_check(service):
    for genes, per_stage in ((20000, 50), (60000, 500), (2000, 10000)):
        dataset = service.simulate("sig", stage_count=2, samples_per_stage=per_stage,
                                   gene_count=genes)
        seconds, _ = harness.timed(lambda: service.get(f"/v1/datasets/{dataset}/overview"))
        harness.figure(f"sample check of {genes:,} x {2 * per_stage:,}", seconds, "s")


def main():
    with harness.Service() as service:
        imputation(service)
        sample_check(service)
