"""The seven tests and the classifier on 20,000 x 104, beside R. samr alone takes minutes."""

import pathlib
import subprocess

import numpy as np

import harness
from bench_bsm import upload_values

GENES, STAGES, STAGE_SIZE = 20000, 4, 26
# For the last three, R has no package with this definition; 100 shuffles spare its time.
PEERS = {
    "t": ("t.test", 1000, 2),
    "wilcoxon": ("wilcox.test", 1000, 2),
    "f": ("oneway.test", 1000, 2),
    "sam": ("samr", 1000, 50),
    "copa": ("R with matrixStats", 100, 2),
    "outlier_sum": ("R with matrixStats", 100, 2),
    "barcode": ("R with density", 100, 2),
}


def seconds_in_r(task, *files):
    script = pathlib.Path(__file__).with_name("peers_signatures.R")
    return float(subprocess.run(["Rscript", script, task, *files], check=True,
                                stdout=subprocess.PIPE).stdout)


def job_seconds(service, dataset, method, **parameters):
    return harness.best_of(3, lambda: service.run_job(dataset, method, **parameters))


def main():
    random = np.random.default_rng(1)
    stages = np.repeat(np.arange(STAGES), STAGE_SIZE)
    effects = random.normal(size=(GENES, STAGES)) * (random.random((GENES, 1)) < 0.1)
    values = effects[:, stages] + random.normal(size=(GENES, len(stages)))
    with harness.Service() as service:
        dataset = upload_values(service, values, stages)
        files = service.folder / "matrix.tsv", service.folder / "samples.tsv"
        for test, (peer, shuffles, target) in PEERS.items():
            seconds = job_seconds(service, dataset, "differential", test=test,
                                  permutations=shuffles)
            what = test if shuffles == 1000 else f"{test}, 100 shuffles"
            harness.compare(what, seconds, peer, seconds_in_r(test, *files), target)

        f = service.run_job(dataset, "differential", test="f")["id"]
        harness.compare("classify, choosing by F", job_seconds(service, dataset, "classify", job=f),
                        "vectorised R", seconds_in_r("classify", *files), 2)
        bsm = service.run_job(dataset, "bsm")["id"]
        for what, method, parameters in [
            ("classify, choosing by BSM", "classify", {"job": bsm}),
            ("the same with a search for 13 genes", "classify", {"job": bsm, "size": 13}),
            ("overlap of two jobs", "overlap", {"jobs": [bsm, f]}),
        ]:
            harness.figure(what, job_seconds(service, dataset, method, **parameters), "s",
                           at_most=5)
