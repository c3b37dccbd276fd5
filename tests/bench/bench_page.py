"""The time from opening an address until its view is drawn, in Chromium, on a small, a usual and a
ten times larger study. The baseline is the start page, which costs little but loading the bundle.

Each gets a server that has just started and a new browser context, so nothing is cached. A view is
drawn once or, where noise could decide its verdict, three times for the median."""

import pathlib
import random
import statistics
import subprocess
from typing import Callable, Sequence

from formats import write_lines
from harness import ROOT, Service, verdict

TARGET_SECONDS = 1
GENE_COUNTS = 2000, 20000, 200000
PAIR_COUNTS = 10000, 100000, 1000000
BASELINE = "start page"

# Each view's address, by its name.
Views = dict[str, str]


def seconds_to_draw(service: Service, browser: subprocess.Popen, address: str) -> float:
    service.stop()
    service.start()
    print(f"{service.url}/#/{address}", file=browser.stdin, flush=True)
    return float(browser.stdout.readline())


def time_views(service: Service, browser: subprocess.Popen, views: Views) -> dict[str, float]:
    seconds = {}
    for name, address in {BASELINE: "", **views}.items():
        runs = [seconds_to_draw(service, browser, address)]
        if name == BASELINE or 0.75 < runs[0] / TARGET_SECONDS < 2:
            runs += [seconds_to_draw(service, browser, address) for _ in range(2)]
        seconds[name] = statistics.median(runs)
    return seconds


def write_rows(path: pathlib.Path, rows: list[list]) -> pathlib.Path:
    return write_lines(path, ("\t".join(map(str, row)) for row in rows))


def upload_sets(service: Service, table: str) -> str:
    """Up to 1,000 overlapping sets of neighbours in a table of genes, so that some are enriched."""
    genes = [row["gene"] for row in service.get(table)["items"]]
    size = min(200, len(genes) // 10)
    rows = [[f"set {start}", "", *genes[start:start + size]]
            for start in range(0, len(genes) - size, 5)[:1000]]
    return service.upload("/v1/gene-sets", file=write_rows(service.folder / "sets.gmt", rows))["id"]


def add_outcomes(service: Service, dataset: str) -> None:
    draws = random.Random(1)
    samples = service.get(f"/v1/datasets/{dataset}/samples?limit=1000")["items"]
    rows = [[one["name"], one["stage"], draws.randint(1, 120), draws.randint(0, 1)]
            for one in samples]
    sheet = write_rows(service.folder / "sheet.tsv", [["sample", "stage", "time", "event"], *rows])
    service.upload(f"/v1/datasets/{dataset}/samples", "PUT", samples=sheet)


def views_of(job: dict, tabs: Views) -> Views:
    return {f"{job['method']}, {name}": f"jobs/{job['id']}/{tab}" for name, tab in tabs.items()}


def gene_views(service: Service, gene_count: int) -> Views:
    dataset = service.simulate("bsm", stage_count=4, samples_per_stage=26, gene_count=gene_count)
    add_outcomes(service, dataset)
    bsm = service.run_job(dataset, "bsm", fdr=1, permutations=100)
    heat_map = service.get(f"/v1/jobs/{bsm['id']}/figures/heatmap")
    assert len(heat_map["genes"]) == min(2500, gene_count)
    tested = service.run_job(dataset, "differential", test="f")
    overlap = service.run_job(dataset, "overlap", jobs=[bsm["id"], tested["id"]])
    best = {"job": tested["id"], "top": 215}
    sets = upload_sets(service, f"/v1/jobs/{tested['id']}/genes?max_q=1&limit=10000")
    enrichment = service.run_job(dataset, "enrichment", gene_sets=sets, **best)
    classify = service.run_job(dataset, "classify", **best)
    survival = service.run_job(dataset, "survival", time_column="time", event_column="event",
                               permutations=20, **best)
    steps = {"what was read": "data", "stages": "stages", "sample check": "check",
             "analyses": "analyses", "a method's form": "run/bsm"}
    return {
        **{f"data set, {name}": f"datasets/{dataset}/{step}" for name, step in steps.items()},
        **views_of(bsm, {
            "heat map": "heatmap?by=profile", "profiles": "profiles?by=profile", "a gene": "genes",
            "parameter grid": "fit", "for the paper": "methods", "next steps": "next"}),
        **views_of(tested, {"volcano": "volcano", "a gene": "genes"}),
        **views_of(overlap, {"two by two": "shared", "UpSet": "intersections"}),
        **views_of(enrichment, {"dot plot": "sets", "concept map": "concepts"}),
        **views_of(classify, {"accuracy": "accuracy", "signature": "signature"}),
        **views_of(survival, {"curves": "curves", "coefficients": "coefficients"})}


def pair_views(service: Service, pair_count: int) -> Views:
    # At the loosest alpha both methods keep over half of all pairs, which then fill the table.
    gene_count = int(2.2 * pair_count ** 0.5)
    dataset = service.simulate("sig", samples_per_stage=50, gene_count=gene_count)
    loose = {"alpha": 0.5, "controls": 1, "fdr": 1, "max_pairs": pair_count}
    service.run_job(dataset, "bsm", fdr=1)
    sig = service.run_job(dataset, "sig", selection="nominal", **loose)
    ecf = service.run_job(dataset, "ecf", **loose)
    pairs, rivals = (service.get(f"/v1/jobs/{job['id']}/pairs?limit=1") for job in (sig, ecf))
    assert pairs["total"] == rivals["total"] == pair_count
    progression = service.run_job(dataset, "progression", job=sig["id"], permutations=1)
    sets = upload_sets(service, f"/v1/jobs/{sig['id']}/hubs?limit=10000")
    pathways = service.run_job(dataset, "pathways", job=sig["id"], gene_sets=sets, permutations=1)
    return {
        **views_of(sig, {
            "pairs": "pairs",
            "pairs sorted and filtered": "pairs?pairs.sort=-r_late&pairs.direction=loss",
            "pairs searched": "pairs?pairs.search=042",
            "early against late": "shifts",
            "network of 150": "network",
            "network of 1,000": "network?limit=1000",
            "a gene's neighbourhood": f"network?gene={pairs['items'][0]['gene_a']}",
            "a gene's null": "null",
            "switch and rewire": "joint",
            "table's last page": f"tables?pairs.offset={pair_count - 25}"}),
        **views_of(progression, {"against chance": "distribution", "against ECF": "rivals"}),
        **views_of(pathways, {"scores": "scores", "a pathway's network": "network"})}


def report(browser: subprocess.Popen, prepare: Callable[[Service, int], Views],
           sizes: Sequence[int], unit: str) -> None:
    print(" / ".join(f"{size:,}" for size in sizes), unit, flush=True)
    by_size = []
    for size in sizes:
        with Service() as service:
            by_size.append(time_views(service, browser, prepare(service, size)))

    def times(name: str) -> str:
        return " / ".join(f"{seconds[name]:.2f}" for seconds in by_size)

    for name in list(by_size[0])[1:]:
        verdicts = " / ".join(verdict(seconds[name] <= TARGET_SECONDS) for seconds in by_size)
        print(f"  {name}: {times(name)} s; {BASELINE}: {times(BASELINE)} s "
              f"(at most {TARGET_SECONDS}: {verdicts})", flush=True)


def main() -> None:
    command = ["node", ROOT / "tests/browser/time_views.mjs"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as browser:
        report(browser, gene_views, GENE_COUNTS, "genes in 104 samples")
        report(browser, pair_views, PAIR_COUNTS, "pairs")
