"""The time from opening an address until its view is drawn, in Chromium.

Both the server and the browser are started anew for each, so nothing is cached."""

import statistics
import subprocess

from harness import ROOT, Service, figure

PAIR_VIEWS = {
    "pairs": "pairs",
    "pairs, sorted and filtered": "pairs?pairs.sort=-r_late&pairs.direction=loss",
    "pairs, searched": "pairs?pairs.search=0042",
    "early against late": "shifts",
    "network of 150": "network",
    "network of 1,000": "network?limit=1000",
    "a gene's neighbourhood": "network?gene={gene}",
    "a gene's null": "null",
    "table, last page": "tables?pairs.offset=999975",
}


def seconds_to_draw(service, address):
    service.stop()
    service.start()
    command = ["node", ROOT / "tests/browser/time_view.mjs", f"{service.url}/#/{address}"]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measure(service, what, job, view):
    runs = [seconds_to_draw(service, f"jobs/{job['id']}/{view}") for _ in range(3)]
    figure(what, statistics.median(runs), "s", at_most=1)


def main():
    with Service() as service:
        dataset = service.simulate("bsm", stage_count=4, samples_per_stage=26, gene_count=20000)
        job = service.run_job(dataset, "bsm", fdr=1)
        drawn = service.get(f"/v1/jobs/{job['id']}/figures/heatmap")
        assert len(drawn["genes"]) == 2500
        measure(service, "heat map of 2,500 genes x 104 samples", job, "heatmap?by=profile")
        measure(service, "profiles of 20,000 genes", job, "profiles?by=profile")

        dataset = service.simulate("sig", samples_per_stage=50, gene_count=12000)
        job = service.run_job(dataset, "sig", selection="nominal", controls=1, fdr=1)
        pairs = service.get(f"/v1/jobs/{job['id']}/pairs?limit=1")
        assert pairs["total"] == 1000000
        for what, view in PAIR_VIEWS.items():
            address = view.format(gene=pairs["items"][0]["gene_a"])
            measure(service, f"1,000,000 pairs: {what}", job, address)
