"""What the pair methods find in simulated studies whose truth is known. Nothing here is timed, and
the seeds are fixed: it prints the tables of docs/methods/pairs.md."""

import collections
import itertools

import numpy

from harness import Service

METHODS = ("sig", "fisher", "ecf", "daga")
# The correlation of a module of 20 genes in each stage. One half of it turns against the other
# where that is negative.
CHANGES = {"gain": (0, 0.8), "loss": (0.8, 0), "sign change": (0.7, -0.7), "weakened": (0.85, 0.4)}
SEEDS = 5
NULL_RUNS = 200


def upload(service, values, **columns):
    count = values.shape[1]
    columns["stage"] = ["early"] * (count // 2) + ["late"] * (count // 2)
    names = [f"s{i}" for i in range(count)]
    matrix, sheet = service.folder / "matrix.tsv", service.folder / "samples.tsv"
    numpy.savetxt(matrix, numpy.column_stack([numpy.arange(len(values)), values]),
                  ["g%d"] + ["%.4f"] * count, "\t", header="\t".join(["gene", *names]), comments="")
    rows = [("sample", *columns), *zip(names, *columns.values())]
    sheet.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return service.upload(matrix=matrix, samples=sheet, stages="early,late")["id"]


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


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def recall_row(service, size, method, with_shifts):
    found, planted = collections.Counter(), collections.Counter()
    for seed in range(SEEDS):
        values, truth = planted_study(seed, size, with_shifts)
        job = service.run_job(upload(service, values), method)
        lines = service.get(f"/v1/jobs/{job['id']}/pairs?format=tsv").decode().splitlines()[1:]
        found.update(truth.get(tuple(line.split("\t")[:2]), "false") for line in lines)
        planted.update(truth.values())
    print_row(size, method if with_shifts else f"{method}, no gene changes level",
              *(f"{found[change] / planted[change]:.0%}" for change in CHANGES),
              f"{found['false']:,} of {found.total():,}")


def null_study(seed, kind):
    """200 genes by 30 + 30 samples, a third of them hubs, with no change in correlation."""
    random = numpy.random.RandomState(seed)
    values = random.randn(200, 60)
    values[::3] += 1.5 * numpy.outer(random.randn(67), random.randn(60))
    purity = numpy.concatenate([0.1 * random.randn(30), random.randn(30)])
    batch = (numpy.arange(60) < 2) | (numpy.arange(60) >= 45)
    if kind == "changes of level":
        shift_levels(random, values)
    if kind == "log-normal values":
        values = numpy.exp(values) - 1
    if kind in ("uneven purity", "uneven batch"):
        values += numpy.outer(random.randn(200), 1.5 * purity if "purity" in kind else 3 * batch)
    return values, {"purity": purity.round(4), "batch": numpy.where(batch, "second", "first")}


def null_rows(service, kind, jobs):
    reporting = collections.Counter()
    for seed in range(NULL_RUNS):
        values, columns = null_study(seed, kind)
        dataset = upload(service, values, **columns)
        for number, (method, parameters) in enumerate(jobs):
            shuffles = {"permutations": 199} if method in ("sig", "fisher") else {}
            job = service.run_job(dataset, method, seed=seed, max_pairs=100, **shuffles,
                                  **parameters)
            reporting[number] += job["summary"]["significant"] > 0
    for number, (method, parameters) in enumerate(jobs):
        print_row(kind, ", ".join([method, *parameters]), f"{reporting[number] / NULL_RUNS:.1%}")


def main():
    spearman = {"correlation": "spearman"}
    with Service() as service:
        print_row("samples a stage", "method", *CHANGES, "false pairs")
        for size in 20, 50, 200:
            for method in METHODS:
                recall_row(service, size, method, True)
            recall_row(service, size, "ecf", False)
        print_row("data", "job", "runs that report a pair")
        null_rows(service, "hubs only", [(method, {}) for method in METHODS])
        null_rows(service, "changes of level", [(method, {}) for method in METHODS])
        null_rows(service, "log-normal values",
                  [(method, {}) for method in METHODS] + [("sig", spearman)])
        null_rows(service, "uneven purity", [("sig", {}), ("sig", {"covariates": ["purity"]})])
        null_rows(service, "uneven batch", [("sig", {}), ("sig", {"covariates": ["batch"]}),
                                            ("sig", {"blocks": "batch"})])
