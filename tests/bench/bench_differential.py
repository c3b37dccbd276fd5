"""The seven tests, the classifier and the overlap on a small and a usual study, beside R.

R's long loops run in part and are scaled up, or it would take many minutes."""

import pathlib
import subprocess

import numpy as np

import harness
from bench_bsm import upload_values

STAGES = 4
# For the last three, R has no package with this definition.
PEERS = {
    "t": ("t.test, scaled up from a tenth of the genes", 2),
    "wilcoxon": ("wilcox.test, scaled up from a tenth of the genes", 2),
    "f": ("oneway.test, scaled up from a tenth of the genes", 2),
    "sam": ("samr, scaled up from 20 and 120 permutations", 50),
    "copa": ("R with matrixStats, scaled up from 50 shuffles", 2),
    "outlier_sum": ("R with matrixStats, scaled up from 50 shuffles", 2),
    "barcode": ("R with density, scaled up from 50 shuffles", 2),
}


def seconds_in_r(task, *files):
    script = pathlib.Path(__file__).with_name("peers_signatures.R")
    return float(subprocess.run(["Rscript", script, task, *files], check=True,
                                stdout=subprocess.PIPE).stdout)


def job_seconds(service, dataset, method, **parameters):
    return harness.best_of(3, lambda: service.run_job(dataset, method, **parameters))


def beside_r(genes, stage_size):
    print(f"{genes:,} x {STAGES * stage_size}")
    random = np.random.default_rng(1)
    stages = np.repeat(np.arange(STAGES), stage_size)
    effects = random.normal(size=(genes, STAGES)) * (random.random((genes, 1)) < 0.1)
    values = effects[:, stages] + random.normal(size=(genes, len(stages)))
    with harness.Service() as service:
        dataset = upload_values(service, values, stages)
        files = service.folder / "matrix.tsv", service.folder / "samples.tsv"
        for test, (peer, target) in PEERS.items():
            harness.compare(test, job_seconds(service, dataset, "differential", test=test), peer,
                            seconds_in_r(test, *files), target)

        f = service.run_job(dataset, "differential", test="f")["id"]
        bsm = service.run_job(dataset, "bsm")["id"]
        classify_in_r = seconds_in_r("classify", *files)
        harness.compare("classify, choosing by F", job_seconds(service, dataset, "classify", job=f),
                        "vectorised R", classify_in_r, 2)
        harness.compare("the same with a search for 13 genes",
                        job_seconds(service, dataset, "classify", job=f, size=13),
                        "vectorised R, scaled up from a hundredth of the signatures",
                        classify_in_r + seconds_in_r("search", *files), 2)
        harness.figure("classify, choosing by BSM",
                       job_seconds(service, dataset, "classify", job=bsm), "s", at_most=5)

        tables = [service.folder / f"{job}.tsv" for job in (bsm, f)]
        for table in tables:
            table.write_bytes(service.get(f"/v1/jobs/{table.stem}/genes?format=tsv&max_q=1"))
        harness.compare("overlap of two jobs",
                        job_seconds(service, dataset, "overlap", jobs=[bsm, f]),
                        "R with read.delim and phyper", seconds_in_r("overlap", *files, *tables), 2)


def main():
    beside_r(2000, 10)
    beside_r(20000, 26)
