"""A whole default BSM job beside a straightforward NumPy version, and one of a methylation array's
size."""

import itertools
import math

import numpy as np
import pandas as pd

import harness

GENES, STAGES, STAGE_SIZE = 20000, 4, 26
GRID = list(itertools.product([0.3, 0.4, 0.5, 0.6, 0.7], [0, 0.25, 0.5, 0.75, 1]))
SHARES = [0.5, 0.6, 0.7, 0.8]


def adjusted(p):
    order = np.argsort(p)
    q = np.empty_like(p)
    q[order] = np.minimum.accumulate((p[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return np.minimum(q, 1)


def chance_decided(t, u, size, needed):
    on, off = max(0, 1 - t - u / math.sqrt(12)), max(0, t - u / math.sqrt(12))
    tails = sum(math.comb(size, k) * p**k * (1 - p)**(size - k)
                for p in (on, off) for k in range(needed, size + 1))
    return tails - (2 * math.comb(size, needed) * (on * off)**needed if 2 * needed == size else 0)


def sample_states(quantiles, sd, t, u):
    return (quantiles > t + u * sd).astype(np.float32), (quantiles < t - u * sd).astype(np.float32)


def needed_of(sizes, mp):
    return np.ceil(mp * sizes - 1e-9).astype(int)


def fit(quantiles, sd, members, sizes):
    """(nf, t, u, mp) of the best point."""
    points = []
    for t, u in GRID:
        on, off = (states @ members for states in sample_states(quantiles, sd, t, u))
        for mp in SHARES:
            needed = needed_of(sizes, mp)
            decided = ((on >= needed) != (off >= needed)).sum(axis=1)
            observed = np.bincount(decided, minlength=len(sizes) + 1)
            expected = np.array([float(len(quantiles))])
            for size, need in zip(sizes.tolist(), needed.tolist()):
                chance = chance_decided(t, u, size, need)
                expected = np.convolve(expected, [1 - chance, chance])
            false = np.cumsum(expected[::-1]) / np.maximum(1, np.cumsum(observed[::-1]))
            points.append((((1 - np.minimum(1, false[::-1])) * observed)[1:].sum(), t, u, mp))
    return max(points, key=lambda point: point[0])


def numpy_bsm(values, stages, permutations=1000):
    """For values without ties or gaps. The counts are matrix products."""
    genes = len(values)
    quantiles = (values.argsort(axis=0).argsort(axis=0) + 0.5) / genes
    members = np.eye(stages.max() + 1, dtype=np.float32)[stages]
    sizes, sd = np.bincount(stages), quantiles.std()
    nf, t, u, mp = fit(quantiles, sd, members, sizes)
    is_on, is_off = sample_states(quantiles, sd, t, u)
    needed, digits = needed_of(sizes, mp), 3**np.arange(len(sizes))

    def judge(labels):
        on, off = is_on @ labels, is_off @ labels
        profiles = ((on >= needed).astype(int) - (off >= needed) + 1) @ digits
        terms = [(np.sqrt(sizes) * (2 * count / sizes - 1)).max(axis=1) for count in (on, off)]
        return profiles, np.minimum(*terms)

    profiles, scores = judge(members)
    levels, level_of = np.unique(scores, return_inverse=True)
    counts, reached = np.zeros(3**len(sizes)), np.zeros(len(levels) + 1)
    random = np.random.default_rng(1)
    for _ in range(permutations):
        null_profiles, null_scores = judge(random.permutation(members))
        counts += np.bincount(null_profiles, minlength=len(counts))
        reached += np.bincount(np.searchsorted(levels, null_scores + 1e-9), minlength=len(reached))
    tails = np.array([counts[counts <= count + 1].sum() for count in counts])
    as_high = np.cumsum(reached[::-1])[::-1][1:]
    draws = genes * permutations
    return nf, adjusted((1 + tails[profiles]) / draws), adjusted((1 + as_high[level_of]) / draws)


def upload_values(service, values, stages):
    """Uploads a matrix with a stage number for each sample, and returns its id."""
    matrix, sheet = service.folder / "matrix.tsv", service.folder / "samples.tsv"
    names = [f"s{index}" for index in range(len(stages))]
    pd.DataFrame(values, columns=names).rename(index="g{}".format).to_csv(
        matrix, sep="\t", index_label="gene", na_rep="NA")
    pd.DataFrame({"sample": names, "stage": stages}).to_csv(sheet, sep="\t", index=False)
    order = ",".join(map(str, np.unique(stages)))
    return service.upload(matrix=matrix, samples=sheet, stages=order)["id"]


def usual_size(service):
    random = np.random.default_rng(1)
    stages = np.repeat(np.arange(STAGES), STAGE_SIZE)
    effects = random.normal(size=(GENES, STAGES)) * (random.random((GENES, 1)) < 0.1)
    values = (0.5 * random.normal(size=(GENES, 1)) + effects[:, stages]
              + random.normal(size=(GENES, len(stages))))
    dataset = upload_values(service, values, stages)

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
