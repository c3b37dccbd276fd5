"""The time from opening an address until its view is drawn, in Chromium.

Each gets a server that has just started and a new browser context, so nothing is cached. A view is
drawn once or, where that takes over half of the target, three times for the median."""

import pathlib
import random
import statistics
import subprocess
from typing import Callable

from harness import ROOT, Service, figure

TARGET_SECONDS = 1

Measure = Callable[[str, dict, dict[str, str]], None]


def seconds_to_draw(service: Service, browser: subprocess.Popen, address: str) -> float:
    service.stop()
    service.start()
    print(f"{service.url}/#/{address}", file=browser.stdin, flush=True)
    return float(browser.stdout.readline())


def write_rows(path: pathlib.Path, rows: list[list]) -> pathlib.Path:
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def upload_sets(service: Service, genes: list[str]) -> str:
    """1,000 overlapping sets of neighbours in `genes`, so that some are enriched."""
    rows = [[f"set {n}", "", *genes[5 * n:5 * n + 200]] for n in range(1000)]
    return service.upload("/v1/gene-sets", file=write_rows(service.folder / "sets.gmt", rows))["id"]


def add_outcomes(service: Service, dataset: str) -> None:
    draws = random.Random(1)
    samples = service.get(f"/v1/datasets/{dataset}/samples?limit=1000")["items"]
    rows = [[one["name"], one["stage"], draws.randint(1, 120), draws.randint(0, 1)]
            for one in samples]
    sheet = write_rows(service.folder / "sheet.tsv", [["sample", "stage", "time", "event"], *rows])
    service.upload(f"/v1/datasets/{dataset}/samples", "PUT", samples=sheet)


def gene_views(service: Service, measure: Measure) -> None:
    dataset = service.simulate("bsm", stage_count=4, samples_per_stage=26, gene_count=20000)
    add_outcomes(service, dataset)
    bsm = service.run_job(dataset, "bsm", fdr=1)
    assert len(service.get(f"/v1/jobs/{bsm['id']}/figures/heatmap")["genes"]) == 2500
    measure("BSM on 20,000 x 104", bsm, {
        "heat map of 2,500 genes": "heatmap?by=profile", "profiles": "profiles?by=profile",
        "a gene": "genes", "parameter grid": "fit"})

    tested = service.run_job(dataset, "differential", test="f")
    measure("differential on 20,000 genes", tested, {"volcano": "volcano", "a gene": "genes"})
    measure("overlap", service.run_job(dataset, "overlap", jobs=[bsm["id"], tested["id"]]),
            {"two by two": "shared", "UpSet": "intersections"})
    best = {"job": tested["id"], "top": 215}
    ranked = service.get(f"/v1/jobs/{tested['id']}/genes?max_q=1&limit=10000")["items"]
    sets = upload_sets(service, [row["gene"] for row in ranked])
    measure("enrichment", service.run_job(dataset, "enrichment", gene_sets=sets, **best),
            {"dot plot": "sets", "concept map": "concepts"})
    measure("classify", service.run_job(dataset, "classify", **best),
            {"accuracy": "accuracy", "signature": "signature"})
    survival = service.run_job(dataset, "survival", time_column="time", event_column="event",
                               permutations=20, **best)
    measure("survival", survival, {"curves": "curves", "coefficients": "coefficients"})


def pair_views(service: Service, measure: Measure) -> None:
    dataset = service.simulate("sig", samples_per_stage=50, gene_count=12000)
    service.run_job(dataset, "bsm", fdr=1)
    sig = service.run_job(dataset, "sig", selection="nominal", controls=1, fdr=1)
    pairs = service.get(f"/v1/jobs/{sig['id']}/pairs?limit=1")
    assert pairs["total"] == 1000000
    measure("1,000,000 pairs", sig, {
        "pairs": "pairs",
        "pairs, sorted and filtered": "pairs?pairs.sort=-r_late&pairs.direction=loss",
        "pairs, searched": "pairs?pairs.search=0042",
        "early against late": "shifts",
        "network of 150": "network",
        "network of 1,000": "network?limit=1000",
        "a gene's neighbourhood": f"network?gene={pairs['items'][0]['gene_a']}",
        "a gene's null": "null",
        "switch and rewire": "joint",
        "table, last page": "tables?pairs.offset=999975"})

    service.run_job(dataset, "ecf", controls=1, fdr=1)
    measure("progression of 1,000,000 pairs",
            service.run_job(dataset, "progression", job=sig["id"], permutations=1),
            {"against chance": "distribution", "against ECF": "rivals"})
    hubs = service.get(f"/v1/jobs/{sig['id']}/hubs?limit=10000")["items"]
    sets = upload_sets(service, [row["gene"] for row in hubs])
    measure("pathways of 1,000,000 pairs",
            service.run_job(dataset, "pathways", job=sig["id"], gene_sets=sets, permutations=1),
            {"scores": "scores", "a pathway's network": "network"})


def main() -> None:
    command = ["node", ROOT / "tests/browser/time_views.mjs"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with Service() as service, subprocess.Popen(command, **pipes) as browser:
        def measure(what: str, job: dict, views: dict[str, str]) -> None:
            for name, view in views.items():
                address = f"jobs/{job['id']}/{view}"
                runs = [seconds_to_draw(service, browser, address)]
                if runs[0] > TARGET_SECONDS / 2:
                    runs += [seconds_to_draw(service, browser, address) for _ in range(2)]
                figure(f"{what}: {name}", statistics.median(runs), "s", at_most=TARGET_SECONDS)

        gene_views(service, measure)
        pair_views(service, measure)
