"""What the pair methods find in simulated studies, and what they report where nothing changes."""

import collections
import itertools

import numpy

from common import (KIM, PAIR_METHODS, SINGH, check_rate, print_heading, print_row, shuffle_sheet,
                    upload_values)

# The correlation of a module of 20 genes in each stage. One half of it turns against the other
# where that is negative.
CHANGES = {"gain": (0, 0.8), "loss": (0.8, 0), "sign change": (0.7, -0.7), "weakened": (0.85, 0.4)}
SEEDS = 5
SPEARMAN = {"correlation": "spearman"}
# For each kind of study, the parameters to run it with.
NULL_JOBS = {
    "hubs alone": [{}],
    "15 + 45 samples": [{}],
    "changes of level": [{}],
    "log-normal values": [{}, SPEARMAN],
    "uneven purity": [{}, {"covariates": ["purity"]}],
    "uneven batch": [{}, {"covariates": ["batch"]}, {"blocks": "batch"}],
}


def correlate(random, module, correlations):
    for stage, r in zip(numpy.hsplit(module, 2), correlations):
        signs = numpy.where(numpy.arange(len(module)) < len(module) // 2, 1, numpy.sign(r))
        common = numpy.outer(signs, random.randn(stage.shape[1]))
        stage[:] = abs(r) ** 0.5 * common + (1 - abs(r)) ** 0.5 * stage


def shift_levels(random, values):
    shifts = random.uniform(1, 2, len(values)) * random.choice((-1, 1), len(values))
    values[:, values.shape[1] // 2:] += (shifts * (random.rand(len(values)) < 0.3))[:, None]


def planted_study(seed, size, with_shifts):
    random = numpy.random.RandomState(seed)
    values, truth = random.randn(1000, 2 * size), {}
    for start, (change, correlations) in zip(range(0, 80, 20), CHANGES.items()):
        correlate(random, values[start:start + 20], correlations)
        for a, b in itertools.combinations(range(start, start + 20), 2):
            if correlations[1] >= 0 or a < start + 10 <= b:
                truth[f"g{a}", f"g{b}"] = change
    for start in range(80, 380, 30):
        correlate(random, values[start:start + 30], (0.8, 0.8))
    if with_shifts:
        shift_levels(random, values)
    return values, truth


def report_recall(service, size, methods, remark="", with_shifts=True, **parameters):
    found, planted = {method: collections.Counter() for method in methods}, collections.Counter()
    for seed in range(SEEDS):
        values, truth = planted_study(seed, size, with_shifts)
        dataset = upload_values(service, values, ["early"] * size + ["late"] * size)
        planted.update(truth.values())
        for method, counts in found.items():
            job = service.run_job(dataset, method, **parameters)
            lines = service.get(f"/v1/jobs/{job['id']}/pairs?format=tsv").decode().splitlines()[1:]
            counts.update(truth.get(tuple(line.split("\t")[:2]), "false") for line in lines)
        service.request("DELETE", f"/v1/datasets/{dataset}?with_jobs=true")
    for method, counts in found.items():
        reported = sum(counts.values())
        print_row(size, f"`{method}`{remark}",
                  *(f"{counts[change] / planted[change]:.0%}" for change in CHANGES),
                  f"{counts['false']:,} of {reported:,}")


def recall(service, _missed):
    print_heading("Planted pairs found at q ≤ 0.1", "samples a stage", "method", *CHANGES,
                  "false pairs")
    for size in 20, 50, 200:
        report_recall(service, size, PAIR_METHODS)
        report_recall(service, size, ["ecf"], ", no gene changes level", with_shifts=False)
    report_recall(service, 50, ["sig"], ", `floor` 0", floor=0)
    report_recall(service, 50, ["sig"], ", `preset` paper", preset="paper")


def null_study(service, seed, kind):
    """120 genes by 60 samples, a third of them hubs, with no change in correlation."""
    random = numpy.random.RandomState(seed)
    values = random.randn(120, 60)
    values[::3] += 1.5 * numpy.outer(random.randn(40), random.randn(60))
    purity = numpy.concatenate([0.1 * random.randn(30), random.randn(30)])
    batch = (numpy.arange(60) < 2) | (numpy.arange(60) >= 45)
    if kind == "changes of level":
        shift_levels(random, values)
    if kind == "log-normal values":
        values = numpy.exp(values) - 1
    if kind in ("uneven purity", "uneven batch"):
        values += numpy.outer(random.randn(120), 1.5 * purity if "purity" in kind else 3 * batch)
    early = 15 if kind == "15 + 45 samples" else 30
    return upload_values(service, values, ["early"] * early + ["late"] * (60 - early),
                         purity=purity.round(4), batch=numpy.where(batch, "second", "first"))


def has_something_to_find(kind, method, parameters):
    """Purity and batch do change the correlations, and a change of level moves ECF's lines."""
    return (kind.startswith("uneven") and not parameters) or (
        method == "ecf" and kind == "changes of level")


def report_null(service, missed, kind, datasets, jobs, **shared):
    reporting, runs = [collections.Counter() for _ in jobs], 0
    for runs, dataset in enumerate(datasets, 1):
        for counts, parameters in zip(reporting, jobs):
            for method in PAIR_METHODS:
                if method == "ecf" and parameters is SPEARMAN:
                    continue
                shuffles = {"permutations": 99} if method in ("sig", "fisher") else {}
                job = service.run_job(dataset, method, seed=runs, max_pairs=10, controls=50,
                                      **shuffles, **parameters, **shared)
                counts[method] += job["summary"]["significant"] > 0
    for counts, parameters in zip(reporting, jobs):
        title = ", ".join([kind, *("Spearman" if name == "correlation" else f"with `{name}`"
                                   for name in parameters)])
        print_row(title, *(f"{counts[method] / runs:.0%}" if method in counts else ""
                           for method in PAIR_METHODS))
        for method, count in counts.items():
            if not has_something_to_find(kind, method, parameters):
                check_rate(missed, f"{method} on {title}", count, runs, 0.1)


def print_null_heading(runs, data):
    print_heading(f"Runs that report a pair at q ≤ 0.1, of {runs} on {data}", "study",
                  *(f"`{method}`" for method in PAIR_METHODS))


def simulated(service, missed, runs=100):
    print_null_heading(runs, "simulated studies")
    for kind, jobs in NULL_JOBS.items():
        datasets = (null_study(service, seed, kind) for seed in range(runs))
        report_null(service, missed, kind, datasets, jobs)


def shuffled(service, missed, runs=60):
    def shuffles(study):
        dataset = service.upload_shared(study)
        for seed in range(runs):
            shuffle_sheet(service, dataset, study, seed)
            yield dataset

    print_null_heading(runs, "shuffled labels")
    report_null(service, missed, "Singh", shuffles(SINGH), [{}, SPEARMAN], top_variable=200)
    report_null(service, missed, "Kim", shuffles(KIM), [{}], top_variable=200,
                stages=["normal", "primary"])


SECTIONS = {section.__name__: section for section in (recall, simulated, shuffled)}
