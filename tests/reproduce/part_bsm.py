"""The BSM paper's simulation, and its analysis of Tomlins's study."""

import collections
import itertools

from common import TESTS, print_heading, print_row, rows, upload_gene_sets

STAGE_COUNTS, STAGE_SIZES, SEEDS = [2, 3, 4], [10, 20, 30, 40, 50], [1, 2, 3]
PAPER_RECALL = {"bsm": "82%", "switch_score": "", "sam": "69%", "f": "45%", "wilcoxon": "36%",
                "t": "33%", "copa": "7%", "outlier_sum": "7%", "barcode": ""}
PAPER_BY_STAGES = {2: "71%", 3: "84%", 4: "85%"}
TOP = 215


def simulate(service):
    """Counts of the planted genes, and of those found, by (method, stages)."""
    counts = collections.Counter()
    for seed, (stages, size, _) in enumerate(itertools.product(STAGE_COUNTS, STAGE_SIZES, SEEDS)):
        dataset = service.simulate("bsm", stage_count=stages, samples_per_stage=size,
                                   gene_count=5000, seed=seed + 1)
        truth = service.get(f"/v1/datasets/{dataset}/truth?limit=10000")["items"]
        planted = {item["gene"] for item in truth}
        counts["planted", stages] += len(planted)

        def recall(method, job, **query):
            best = rows(service, job, "genes", max_q=1, limit=len(planted), **query)
            counts[method, stages] += len(planted & {row["gene"] for row in best})

        bsm = service.run_job(dataset, "bsm")
        recall("bsm", bsm)
        recall("switch_score", bsm, sort="-switch_score")
        recall("raw", service.run_job(dataset, "bsm", uniformize=False))
        for test in TESTS:
            # These tests' order of the genes does not depend on the shuffles.
            recall(test, service.run_job(dataset, "differential", test=test, permutations=1))
        service.request("DELETE", f"/v1/datasets/{dataset}?with_jobs=true")
    return counts


def simulation(service, missed):
    print_heading("The simulation", "recall of", "paper", "oncostage")
    counts = simulate(service)

    def recall(method, stages=STAGE_COUNTS):
        return sum(counts[method, k] for k in stages) / sum(counts["planted", k] for k in stages)

    for method, figure in PAPER_RECALL.items():
        print_row(f"`{method}`", figure, f"{recall(method):.1%}")
    for stages, figure in PAPER_BY_STAGES.items():
        print_row(f"`bsm` with {stages} stages", figure, f"{recall('bsm', [stages]):.1%}")
    print_row("`bsm` with `uniformize` false", "", f"{recall('raw'):.1%}")
    if abs(recall("bsm") - 0.82) > 0.03:
        missed.append("BSM's recall is not within 3 points of 82%")
    if recall("switch_score") < 0.87:
        missed.append("the switch score's recall is below 87%")


def analyse(service, study):
    """Our figures, in the order of PAPER_TOMLINS."""
    dataset = service.upload_shared(study)
    bsm = service.run_job(dataset, "bsm")
    jobs = {test: service.run_job(dataset, "differential", test=test) for test in TESTS}
    profiles, best = rows(service, bsm, "profiles"), rows(service, bsm, "genes", limit=TOP)
    undecided = sum(row["count"] for row in profiles if row["profile"] == "0.0.0.0")
    overlap = service.run_job(dataset, "overlap", top=TOP,
                              jobs=[job["id"] for job in (bsm, *jobs.values())])
    shared = dict(zip(TESTS, (row["shared"] for row in rows(service, overlap, "overlaps"))))
    others = max(TESTS[1:], key=shared.get)
    classes = collections.Counter(row["class"] for row in best)

    def accuracy(job, **parameters):
        summary = service.run_job(dataset, "classify", job=job["id"], **parameters)["summary"]
        return [f"{summary[name]:.0%}" for name in ("apparent_accuracy", "accuracy")]

    sets = upload_gene_sets(service, "go_bp")
    enriched = [service.run_job(dataset, "enrichment", job=job["id"], gene_sets=sets, top=TOP)
                for job in (bsm, jobs["sam"])]
    return [
        "{t:g}, {u:g}, {mp:g}".format(**bsm["summary"]),
        len(profiles),
        f"{undecided / bsm['summary']['genes_tested']:.0%}",
        sum(row["count"] for row in profiles if row["expected"] <= 0.22),
        f"{sum(row['count'] for row in profiles if row['q'] <= 0.2):,}",
        ", ".join(str(classes[name]) for name in ("suppressor-like", "oncogene-like", "transient")),
        shared["sam"],
        f"{shared[others]} (`{others}`)",
        *accuracy(bsm), *accuracy(jobs["sam"]), *accuracy(bsm, size=13),
        ", ".join(str(job["summary"]["significant"]) for job in enriched),
    ]


PAPER_TOMLINS = {
    "fitted t, u, mp": "0.5, 0, 0.7",
    "profiles seen, of 81": 72,
    "genes with profile `0.0.0.0`": "11%",
    "genes at the paper's cut, `expected` ≤ 0.22": 215,
    "genes with q ≤ 0.2": 215,
    "suppressor-like, oncogene-like and transient among the best 215": "87, 76, 52",
    "of those 215, among SAM's best 215": 60,
    "the most shared with any other test": "at most 60",
    "accuracy of BSM's 215, chosen on all samples": "84%",
    "the same, chosen inside each fold": "",
    "accuracy of SAM's 215, chosen on all samples": "90%",
    "the same, chosen inside each fold ": "",
    "accuracy of 13 genes, searched on all samples": "94%",
    "the same, searched inside each fold": "",
    "GO processes enriched at q ≤ 0.2, for BSM and for SAM": "",
}


def tomlins(service, _missed):
    ours = [analyse(service, f"tomlins2007_prostate_{size}") for size in ("7340x86", "2315x104")]
    print_heading("Tomlins's study", "figure", "paper, 20,000 × 104", "7,340 × 86", "2,315 × 104")
    for (what, figure), *copies in zip(PAPER_TOMLINS.items(), *ours):
        print_row(what.strip(), figure, *copies)


SECTIONS = {section.__name__: section for section in (simulation, tomlins)}
