"""A whole default BSM job beside a straightforward NumPy version, and one of a methylation array's
size."""

import numpy as np

import harness
from numpy_bsm import numpy_bsm
from studies import write_study

GENES, STAGES, STAGE_SIZE = 20000, 4, 26


def usual_size(service):
    random = np.random.default_rng(1)
    stages = np.repeat(np.arange(STAGES), STAGE_SIZE)
    effects = random.normal(size=(GENES, STAGES)) * (random.random((GENES, 1)) < 0.1)
    values = (0.5 * random.normal(size=(GENES, 1)) + effects[:, stages]
              + random.normal(size=(GENES, len(stages))))
    dataset = service.upload(**write_study(service.folder, values, stages))["id"]

    def answered():
        job = service.run_job(dataset, "bsm")
        service.get(f"/v1/jobs/{job['id']}/genes")
        return job["summary"]

    seconds = harness.best_of(7, answered)
    peer_seconds, (nf, q, _) = min((harness.timed(lambda: numpy_bsm(values, stages))
                                    for _ in range(3)), key=lambda run: run[0])
    summary = answered()
    if abs(summary["nf"] - nf) > 1e-6 or abs(summary["significant"] / (q <= 0.1).sum() - 1) > 0.2:
        raise RuntimeError(f"NumPy finds nf {nf} and {(q <= 0.1).sum()} genes, but we {summary}")
    harness.figure("BSM on 20,000 x 104, stored and answered", seconds, "s", at_most=1)
    harness.compare("the same", seconds, "NumPy, storing nothing", peer_seconds, target=20)


def methylation_size(service):
    dataset = service.simulate("bsm", stage_count=4, samples_per_stage=125, gene_count=450000)
    seconds, _ = harness.timed(lambda: service.run_job(dataset, "bsm"))
    harness.figure("BSM on 450,000 x 500", seconds, "s", at_most=60)
    harness.figure("peak memory, for a matrix of 1,800 MB", service.memory_mb(), "MB")


def main():
    for measure in (usual_size, methylation_size):
        with harness.Service() as service:
            measure(service)
