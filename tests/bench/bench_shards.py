"""What splitting a job costs, and the cost of a shuffle from which a cluster's time follows."""

import math
import os
import pathlib
import shlex
import subprocess
import tempfile

import numpy

from harness import PROGRAM, ROOT, figure, shared

SHARDS = 64
# The sums over each gene's partners take about as long as this many shuffles.
NULLS = 20


def processor_seconds(action):
    """(seconds of the child processes that `action` waits for, its result)."""
    before = os.times()
    result = action()
    return sum(os.times()[2:4]) - sum(before[2:4]), result


def run_sig(study, out, *options):
    """Runs the job, and each shard that it prints as a process of its own. Counts those."""
    # As a task on Slurm has them.
    environment = {**os.environ, "ONCOSTAGE_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [PROGRAM, "run", "sig", *study, "--out", out, "--quiet", *options]
    count = 0
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as job:
        for count, line in enumerate(job.stdout, 1):
            if subprocess.run(shlex.split(line), env=environment).returncode:
                job.terminate()
    if job.returncode:
        raise RuntimeError("the job failed")
    return count


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.tsv")}


def overhead(folder):
    singh = shared("singh2002_prostate")
    stages = ",".join((singh / "stage_order.txt").read_text().splitlines())
    study = ["--matrix", singh / "expression.tsv.gz", "--samples", singh / "samples.tsv",
             "--stages", stages]
    whole, _ = processor_seconds(lambda: run_sig(study, folder / "whole"))
    split, count = processor_seconds(lambda: run_sig(
        study, folder / "split", "--executor", "manual", "--shards", str(SHARDS)))
    if tables(folder / "whole") != tables(folder / "split"):
        raise RuntimeError("the shards gave other tables than the single run")
    figure("Singh, one run", whole, "s of processor time")
    figure(f"Singh, --shards {SHARDS}: {count} processes and the merge", split,
           "s of processor time")
    figure(f"extra cost of {SHARDS} shards", 100 * (split / whole - 1), "%", at_most=15)


def shuffle_cost(folder, genes=10000, samples=1000, permutations=200, controls=20):
    """Seconds for one pair, sample and shuffle, with all of a run's other costs shared out."""
    values = numpy.random.default_rng(1).normal(size=(genes, samples))
    header = "\t".join(["gene"] + ["early", "late"] * (samples // 2))
    numpy.savetxt(folder / "matrix.tsv", numpy.column_stack([numpy.arange(genes), values]),
                  ["g%d"] + ["%.3f"] * samples, "\t", header=header, comments="")
    study = ["--matrix", folder / "matrix.tsv", "--header-is-stage", "--stages", "early,late"]
    seconds, _ = processor_seconds(lambda: run_sig(
        study, folder / "large", "--permutations", str(permutations), "--controls", str(controls)))
    shuffles = NULLS + permutations + 1 + controls
    cost = seconds / (math.comb(genes, 2) * samples * shuffles)
    figure(f"cost per pair, sample and shuffle at {genes} x {samples}", cost * 1e12, "ps")
    return cost


def estimate(cost, cores, genes=60000, samples=1000):
    """By the formula of docs/cluster.md, for the default parameters."""
    turns = NULLS / cores + sum(math.ceil(step / cores) for step in (65, 65, 200, 670, 1, 100))
    figure(f"estimate, not measured: {genes} x {samples} on {cores} core(s)",
           cost * math.comb(genes, 2) * samples * turns / 60, "min")


def main():
    with tempfile.TemporaryDirectory(prefix="bench-", dir=ROOT / "build") as name:
        cost = shuffle_cost(pathlib.Path(name))
        for cores in (1, 16, 256):
            estimate(cost, cores)
        overhead(pathlib.Path(name))
