"""Every method on a small, a usual and a ten times larger study, through the API and as a command,
beside its peer. The command reads the files and writes every table."""

from typing import Callable, NamedTuple

import numpy as np
import pandas as pd

import blas
from harness import Service, quickest, run_command, timed
from numpy_bsm import numpy_bsm
from peers import Peer, Row, in_r, print_rows
from studies import GENE_SIZES, PAIR_SIZES, draw_study, write_sets, write_study

SURVIVAL_GENES = 50


class Done(NamedTuple):
    """A job, for its peer. The output of each earlier command is in `service.folder`."""
    service: Service
    job: dict
    stages: np.ndarray


class Case(NamedTuple):
    """A parameter that begins with @ names an earlier case, or the gene sets."""
    method: str
    parameters: dict
    peer_name: str
    peer: Callable[[Done], Peer]
    target: float = 2


def r_task(task: str, *files: str) -> Callable[[Done], Peer]:
    return lambda done: in_r("methods", task, *(
        done.service.folder / name for name in ("matrix.tsv", "samples.tsv", *files)))


def with_numpy(done: Done) -> Peer:
    """Scaled up to 1,000 shuffles."""
    reading, table = timed(
        lambda: pd.read_csv(done.service.folder / "matrix.tsv", sep="\t", index_col=0))
    few, more = (timed(lambda: numpy_bsm(table.to_numpy(), done.stages, shuffles))[0]
                 for shuffles in (1, 112))
    work = few + 9 * (more - few)
    return Peer(work, reading + work)


def with_glmnet(done: Done) -> Peer:
    folder = done.service.folder
    best = pd.read_csv(folder / "f/genes.tsv", sep="\t", nrows=SURVIVAL_GENES)["gene"]
    best.to_csv(folder / "best.txt", header=False, index=False)
    return r_task("survival", "best.txt")(done)


def with_blas(done: Done) -> Peer:
    genes = done.service.get(f"/v1/datasets/{done.job['dataset']}")["gene_count"]
    seconds = min(blas.baselines(genes, tuple(np.bincount(done.stages).tolist())).values())
    return Peer(seconds, seconds)


def test_case(test: str, peer_name: str, target: float = 2) -> tuple[str, Case]:
    return test, Case("differential", {"test": test}, peer_name, r_task(test), target)


# Where the peer is "R", no package has our definition.
GENE_CASES = dict([
    ("bsm", Case("bsm", {}, "NumPy", with_numpy)),
    test_case("t", "t.test"),
    test_case("wilcoxon", "wilcox.test"),
    test_case("f", "oneway.test"),
    test_case("sam", "samr", 50),
    test_case("copa", "R"),
    test_case("outlier_sum", "R"),
    test_case("barcode", "R"),
    ("overlap", Case("overlap", {"jobs": ["@bsm", "@f"]}, "R",
                     r_task("overlap", "bsm/genes.tsv", "f/genes.tsv"))),
    ("enrichment", Case("enrichment", {"job": "@f", "top": 215, "gene_sets": "@sets"}, "R",
                        r_task("enrichment", "sets"))),
    ("classify", Case("classify", {"job": "@f"}, "R", r_task("classify"))),
    ("search", Case("classify", {"job": "@f", "size": 13}, "R", r_task("search"))),
    ("survival", Case("survival", {"job": "@f", "top": SURVIVAL_GENES,
                                   "time_column": "os_months", "event_column": "os_event"},
                      "glmnet, with no shuffle", with_glmnet)),
])
# No package has the other statistics, which cost at least SIG's correlations.
PAIR_CASES = {
    **{name: Case(name, {}, "BLAS", with_blas) for name in ("sig", "fisher", "ecf", "daga")},
    "progression": Case("progression", {"job": "@sig", "top": 200}, "BLAS", with_blas),
    "pathways": Case("pathways", {"job": "@sig", "top": 200, "gene_sets": "@sets"}, "R",
                     r_task("pathways", "sets", "sig/pairs.tsv")),
}


def resolved(value: object, earlier: dict) -> object:
    if isinstance(value, dict):
        return {name: resolved(item, earlier) for name, item in value.items()}
    if isinstance(value, list):
        return [resolved(item, earlier) for item in value]
    return earlier[value[1:]] if str(value).startswith("@") else value


def measure(cases: dict[str, Case], genes: int, samples: int, stage_count: int) -> dict[str, Row]:
    rows = {}
    values, stages = draw_study(genes, samples, stage_count)
    with Service() as service:
        study = write_study(service.folder, values, stages)
        dataset = service.upload(**study)["id"]
        paths = {name: service.folder / name for name in ("sets", *cases)}
        ids = {"sets": service.upload("/v1/gene-sets", file=write_sets(paths["sets"], genes))["id"]}
        for name, case in cases.items():
            api, job = quickest(
                lambda: service.run_job(dataset, case.method, **resolved(case.parameters, ids)))
            ids[name] = job["id"]
            files = {} if {"job", "jobs"} & set(case.parameters) else study
            command, megabytes = quickest(lambda: run_command(
                case.method, out=paths[name], **files, **resolved(case.parameters, paths)))
            rows[name] = Row(f"{genes:,} x {samples}", api, command, megabytes,
                             case.peer(Done(service, job, stages)))
    return rows


def main() -> None:
    print(blas.METHOD)
    for cases, sizes, stage_count in (GENE_CASES, GENE_SIZES, 4), (PAIR_CASES, PAIR_SIZES, 2):
        by_size = [measure(cases, *size, stage_count) for size in sizes]
        for name, case in cases.items():
            print_rows(name, case.peer_name, [rows[name] for rows in by_size], case.target)
