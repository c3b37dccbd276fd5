"""Every method and export on a small, a usual and a ten times larger study, through the API and on
the command line. The baseline of the largest is ten times the usual one's cost."""

import subprocess

import numpy as np
import pandas as pd

from harness import PROGRAM, Service, best_of, timed, verdict

TESTS = "t", "wilcoxon", "f", "sam", "copa", "outlier_sum", "barcode"
# A parameter that begins with @ names an earlier job, or the gene sets.
GENE_JOBS = {
    "bsm": ("bsm", {}),
    **{test: ("differential", {"test": test}) for test in TESTS},
    "overlap": ("overlap", {"jobs": ["@bsm", "@f"]}),
    "enrichment": ("enrichment", {"job": "@f", "top": 200, "gene_sets": "@sets"}),
    "classify": ("classify", {"job": "@f"}),
    "survival": ("survival", {"job": "@f", "top": 50, "time_column": "months",
                              "event_column": "died"}),
}
PAIR_JOBS = {
    **{method: (method, {}) for method in ("sig", "fisher", "ecf", "daga")},
    "progression": ("progression", {"job": "@sig", "top": 200}),
    "pathways": ("pathways", {"job": "@sig", "top": 200, "gene_sets": "@sets"}),
}
# Genes, stages and samples in each. The last pair study has ten times the pairs.
GENE_STUDIES = (2000, 4, 6), (20000, 4, 26), (200000, 4, 26)
PAIR_STUDIES = (500, 2, 12), (2000, 2, 52), (6325, 2, 52)
# Sorting, and a matrix that has outgrown the cache, are allowed for.
MOST_GROWTH = 15


def write_study(folder, genes, stage_count, stage_size):
    """Heavy tails, shared factors, and some genes that change level or partners."""
    random = np.random.default_rng(genes)
    stages = np.repeat(np.arange(stage_count), stage_size)
    values = random.standard_t(5, (genes, len(stages)))
    values += 0.4 * random.normal(size=(genes, 3)) @ random.normal(size=(3, len(stages)))
    values[::10] += 2 * random.normal(size=(len(values[::10]), stage_count))[:, stages]
    values[:40] += 4 * random.normal(size=len(stages)) * (stages == 1)
    rows, samples = [f"G{g}" for g in range(genes)], [f"s{s}" for s in range(len(stages))]
    files = {name: folder / f"{name}.tsv" for name in ("matrix", "samples")}
    pd.DataFrame(values.round(3), rows, samples).to_csv(
        files["matrix"], sep="\t", index_label="gene")
    pd.DataFrame({"sample": samples, "stage": stages + 1, "died": random.random(len(stages)) < 0.7,
                  "months": random.exponential(30, len(stages))}).to_csv(
        files["samples"], sep="\t", index=False)
    (folder / "sets.gmt").write_text("".join(
        "\t".join([f"SET{start}", "", *rows[start:start + 50]]) + "\n"
        for start in range(0, genes, 20)))
    return {**files, "stages": ",".join(str(stage + 1) for stage in range(stage_count))}


def resolved(value, earlier):
    if isinstance(value, list):
        return [resolved(item, earlier) for item in value]
    return earlier[value[1:]] if str(value).startswith("@") else value


def peak_mb_of_command(method, flags):
    options = [f"--{name.replace('_', '-')}={item}" for name, value in flags.items()
               for item in (value if isinstance(value, list) else [value])]
    # A child of this process would inherit its peak.
    done = subprocess.run(["/usr/bin/time", "-f", "%M", PROGRAM, "run", method, "--quiet",
                           "--overwrite", *options], stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return int(done.stderr) * 1024 / 1e6


def measure(jobs, shape):
    """By name: seconds through the API, seconds from the files, and megabytes."""
    costs = {}
    with Service() as service:
        study = write_study(service.folder, *shape)
        seconds, dataset = timed(lambda: service.upload(**study)["id"])
        costs["upload"] = (seconds,)
        paths = {"sets": service.folder / "sets.gmt"}
        ids = {"sets": service.upload("/v1/gene-sets", file=paths["sets"])["id"]}
        for name, (method, parameters) in jobs.items():
            in_api, on_disk = ({key: resolved(value, earlier) for key, value in parameters.items()}
                               for earlier in (ids, paths))
            seconds, job = timed(lambda: service.run_job(dataset, method, **in_api))
            if seconds < 1:
                seconds = min(
                    seconds, best_of(2, lambda: service.run_job(dataset, method, **in_api)))
            ids[name], paths[name] = job["id"], service.folder / name
            flags = {**({} if {"job", "jobs"} & set(on_disk) else study), **on_disk}
            costs[name] = (seconds, *timed(
                lambda: peak_mb_of_command(method, {**flags, "out": paths[name]})))
        table = f"/v1/jobs/{ids['bsm']}/genes?max_q=1&format=" if "bsm" in ids else None
        for export in ("tsv", "csv", "xlsx") if table else ():
            costs[f"export as {export}"] = (best_of(2, lambda: service.get(table + export)),)
    return costs


def main():
    for jobs, shapes in (GENE_JOBS, GENE_STUDIES), (PAIR_JOBS, PAIR_STUDIES):
        print(" / ".join(f"{genes:,} x {count * size}" for genes, count, size in shapes))
        costs = [measure(jobs, shape) for shape in shapes]
        for name in costs[0]:
            kinds = list(zip(*(by_name[name] for by_name in costs)))
            growth = max(large / usual for _, usual, large in kinds)
            figures = [" / ".join(f"{value:.3g}" for value in kind) + unit for kind, unit in
                       zip(kinds, (" s in the API", " s as a command", " MB"))]
            print(f"  {name}: {'; '.join(figures)}; grows {growth:.1f}x "
                  f"(at most {MOST_GROWTH}: {verdict(growth <= MOST_GROWTH)})", flush=True)
