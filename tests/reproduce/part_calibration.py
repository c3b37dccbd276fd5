"""What the follow-up methods report where there is nothing to find."""

import random
import statistics

from common import (KIM, OH, SINGH, TESTS, TOMLINS, check_rate, print_heading, print_row,
                    read_sheet, rows, shuffle_sheet, upload_gene_sets, upload_values)

OUTCOME = {"time_column": "os_months", "event_column": "os_event", "permutations": 99}


def differential(service, missed, runs=40):
    reporting = {name: [] for name in [*TESTS, "samr_q"]}
    for study in (TOMLINS, KIM, SINGH, OH):
        dataset = service.upload_shared(study)
        for counts in reporting.values():
            counts.append(0)
        for seed in range(runs):
            shuffle_sheet(service, dataset, study, seed)
            for test in TESTS:
                job = service.run_job(dataset, "differential", test=test, permutations=100)
                reporting[test][-1] += job["summary"]["significant"] > 0
                if test == "sam":
                    reporting["samr_q"][-1] += len(
                        rows(service, job, "genes", max_samr_q=0.1, limit=1))
                service.request("DELETE", f"/v1/jobs/{job['id']}")
    print_heading(f"Runs that report a gene at q ≤ 0.1, of {runs} on shuffled labels", "test",
                  "Tomlins", "Kim", "Singh", "Oh")
    for name, counts in reporting.items():
        print_row(f"`{name}`", *counts)
        if name in TESTS:
            check_rate(missed, name, max(counts), runs, 0.1)


def classify(service, missed, runs=20):
    print_heading(f"Mean accuracy on Tomlins's study with {runs} sets of shuffled labels", "genes",
                  "`accuracy`", "`apparent_accuracy`", "`majority_rate`")
    dataset = service.upload_shared(TOMLINS)
    for what, search in (("BSM's best 215", {}), ("13 of them, by search", {"size": 13})):
        summaries = []
        for seed in range(runs):
            shuffle_sheet(service, dataset, TOMLINS, seed)
            job = service.run_job(dataset, "bsm", permutations=200)["id"]
            summaries.append(service.run_job(dataset, "classify", job=job, **search)["summary"])
        means = [statistics.mean(summary[name] for summary in summaries)
                 for name in ("accuracy", "apparent_accuracy", "majority_rate")]
        print_row(what, *(f"{mean:.0%}" for mean in means))
        if means[0] > means[2]:
            missed.append(f"accuracy on shuffled labels: {what}")


def noise_study(service, seed):
    """Oh's patients, whose stage does predict their outcome, with genes of pure noise."""
    sheet, draw = read_sheet(OH), random.Random(seed)
    columns = {name: [row[name] for row in sheet] for name in ("stage", "os_months", "os_event")}
    values = [[draw.gauss(0, 1) for _ in sheet] for _ in range(1000)]
    return upload_values(service, values, order="I,II,III,IV", **columns)


def survival(service, missed, runs=100):
    oh = service.upload_shared(OH)
    listed = service.get(f"/v1/datasets/{oh}/genes?limit=10000")["items"]
    names = [item["gene"] for item in listed]
    found = {}

    def judge(what, dataset, seed, **signature):
        job = service.run_job(dataset, "survival", seed=seed, **OUTCOME, **signature)
        found.setdefault(what, []).append(job["summary"])

    for seed in range(runs):
        noise = noise_study(service, seed)
        job = service.run_job(noise, "differential", test="f", stages=[["I", "II"], ["III", "IV"]])
        chosen = [row["gene"] for row in rows(service, job, "genes", max_q=1, limit=30)]
        judge("30 genes of noise", noise, seed, genes=[f"g{gene}" for gene in range(30)])
        judge("the 30 that best follow the stage, as a `job`", noise, seed, job=job["id"], top=30)
        judge("the same 30, pasted as `genes` (a misuse)", noise, seed, genes=chosen)
        service.request("DELETE", f"/v1/datasets/{noise}?with_jobs=true")
        judge("30 real genes drawn at random (a real signal)", oh, seed,
              genes=random.Random(seed).sample(names, 30))
    for seed in range(runs):
        shuffle_sheet(service, oh, OH, seed, ["os_months", "os_event"])
        for count in (3, 30):
            judge(f"{count} real genes, shuffled outcomes", oh, seed,
                  genes=random.Random(seed).sample(names, count))

    print_heading(f"Survival of Oh's patients: p ≤ 0.05 in {runs} runs", "signature", "`logrank_p`",
                  "textbook log-rank p", "mean `concordance`")
    for what, summaries in found.items():
        alarms = sum(summary["logrank_p"] <= 0.05 for summary in summaries)
        textbook = sum(summary["logrank_chi_square"] >= 3.8415 for summary in summaries)
        print_row(what, f"{alarms / runs:.1%}", f"{textbook / runs:.1%}",
                  f"{statistics.mean(summary['concordance'] for summary in summaries):.2f}")
        if "(" not in what:
            check_rate(missed, what, alarms, runs, 0.05)


def pathways(service, missed, runs=20):
    """The best pairs on shuffled labels mean nothing, but they do gather around hubs."""
    dataset, sets = service.upload_shared(SINGH), upload_gene_sets(service, "reactome")
    small, tested, reporting, ratios = 0, 0, 0, []
    for seed in range(runs):
        shuffle_sheet(service, dataset, SINGH, seed)
        pairs = service.run_job(dataset, "daga", top_variable=2000, controls=1, max_pairs=20000)
        job = service.run_job(dataset, "pathways", job=pairs["id"], gene_sets=sets, top=20000)
        scores = rows(service, job, "sets")
        small += sum(row["p"] <= 0.05 for row in scores)
        tested += len(scores)
        reporting += job["summary"]["significant"] > 0
        ratios.append(job["summary"]["tpr"] / job["summary"]["tpr_background"])
    print_heading(f"Reactome's pathways in Singh's best 20,000 pairs, with {runs} sets of shuffled "
                  "labels", "PES p ≤ 0.05", "runs with a q ≤ 0.1", "mean TPR over its background")
    print_row(f"{small / tested:.1%}", reporting, f"{statistics.mean(ratios):.2f}")
    check_rate(missed, "pathways", reporting, runs, 0.1)


SECTIONS = {section.__name__: section for section in (differential, classify, survival, pathways)}
