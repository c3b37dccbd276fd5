"""BSM as one would write it in NumPy: the grid, 1,000 shuffles and the switch scores."""

import itertools
import math

import numpy as np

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
