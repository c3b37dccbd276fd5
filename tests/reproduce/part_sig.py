"""The SIG paper's table 1, on real and on shuffled labels."""

import functools

from common import SINGH, print_heading, print_row, shuffle_sheet, upload_gene_sets

STUDIES = {"best": "best2005_prostate_anova_subset", "singh": SINGH}
# These keep so many pairs that a few control shuffles give their q-values.
FEW_CONTROLS = {"controls": 20}
METHODS = {
    "SIG": ("sig", {}),
    "SIG, `preset` paper": ("sig", {"preset": "paper", **FEW_CONTROLS}),
    "ECF": ("ecf", FEW_CONTROLS),
    "DAGA": ("daga", FEW_CONTROLS),
}
# Our copy of the paper lacks the table itself; these are the figures that its text quotes.
PAPER = {
    "best": [("SIG", "428,582", "under 0.02", "high (under 0.04)", "the highest", "3.56"),
             ("ECF", "about 5 × SIG's", "near 1", "near 0", "", "2.56"),
             ("DAGA", "about 10 × SIG's", "near 1", "near 0", "", "2.02")],
    "singh": [("SIG", "303,992", "under 0.02", "high (under 0.04)", "the highest", "3.32"),
              ("ECF", "about 5 × SIG's", "near 1", "near 0", "", "2.36"),
              ("DAGA", "about 10 × SIG's", "near 1", "near 0", "", "1.86")],
}
PAPER_GENES = {"best": "4,848", "singh": "8,921"}
MOST_PAIRS = 300000
# Each pair of each shuffle costs four integrals.
PROGRESSION = {"top": 500, "permutations": 39}


def shown(value, form):
    return "none" if value is None else format(value, form)


def measure(service, dataset, sets, method, parameters):
    """The cells of one row. As in the paper, a gene's rows are averaged and the measures ignore
    the q-values."""
    job = service.run_job(dataset, method, collapse="symbol", max_pairs=MOST_PAIRS, **parameters)
    counts = [f"{job['summary'][name]:,}"
              for name in ("genes_tested", "kept", "kept_gain", "significant")]
    if job["summary"]["kept"] == 0:
        return counts + [""] * 4
    order = service.run_job(dataset, "progression", job=job["id"], **PROGRESSION)["summary"]
    paths = service.run_job(dataset, "pathways", job=job["id"], gene_sets=sets, top=MOST_PAIRS,
                            permutations=1)["summary"]
    return counts + [
        f"{shown(order['rs'], '.3f')} ({shown(order['rs_p'], '.2f')})",
        f"{shown(order['ps_mean'], '.2f')} ({shown(order['ps_p'], '.2f')})",
        f"{shown(paths['tpr'], '.3f')} ({paths['tpr_background']:.3f})",
        shown(paths["pes_mean"], ".2f"),
    ]


def table_1(name, service, _missed):
    sets = upload_gene_sets(service, "wikipathways_20201010")
    dataset = service.upload_shared(STUDIES[name])
    print_heading(f"{name.title()}'s study", "method", "labels", "genes", "pairs kept", "gains",
                  "q ≤ 0.1", "RS (p)", "mean PS (p)", "TPR (background)", "mean PES")
    for method, pairs, *measures in PAPER[name]:
        print_row(f"{method}, as published", "real", PAPER_GENES[name], pairs, "", "", *measures)
    for labels in ("real", "shuffled"):
        if labels == "shuffled":
            shuffle_sheet(service, dataset, STUDIES[name], seed=1)
        for title, (method, parameters) in METHODS.items():
            print_row(title, labels, *measure(service, dataset, sets, method, parameters))


def default(service, missed):
    """The figures of a separate NumPy model of docs/methods/sig.md, which drew other shuffles."""
    summary = service.run_job(service.upload_shared(SINGH), "sig")["summary"]
    print_heading("A default SIG job on Singh's study", "summary", "NumPy model", "oncostage")
    for name, figure, tolerance in [("genes_tested", 12109, 0), ("kept", 920, 0.15),
                                    ("expected_by_chance", 160, 0.4), ("significant", 400, 0.5)]:
        print_row(f"`{name}`", f"{figure:,}", f"{summary[name]:,.0f}")
        if abs(summary[name] / figure - 1) > tolerance:
            missed.append(f"{name} on Singh's study")


SECTIONS = {"default": default, **{name: functools.partial(table_1, name) for name in STUDIES}}
