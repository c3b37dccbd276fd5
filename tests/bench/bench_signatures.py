"""Enrichment and survival on Oh's study beside R, and pathways on Singh's."""

import harness
from peers import in_r

OH = "oh2018_gastric_gse26901"


def main():
    files = harness.shared(OH) / "expression.tsv.gz", harness.shared(OH) / "samples.tsv"
    processes = harness.shared("genesets/go_bp.symbols.gmt")
    with harness.Service() as service:
        dataset = service.upload_shared(OH)
        sets = service.upload("/v1/gene-sets", file=processes)["id"]
        job = service.run_job(dataset, "differential", test="f")["id"]
        seconds = service.job_seconds(dataset, "enrichment", job=job, gene_sets=sets, top=215)
        harness.compare("enrichment of 215 genes in GO", seconds, "vectorised R with phyper",
                        in_r("methods", "enrichment", *files, processes).work, 2)

        best = service.get(f"/v1/jobs/{job}/genes?max_q=1&limit=215")["items"]
        genes = [row["gene"] for row in best]
        (service.folder / "genes.txt").write_text("\n".join(genes) + "\n")
        glmnet = in_r("methods", "survival", *files, service.folder / "genes.txt").work
        # Each shuffle repeats all that R does once. These genes are strong enough to use them all.
        for what, shuffles in ("the default 1,000 shuffles", 1000), ("one shuffle", 1):
            seconds = service.job_seconds(dataset, "survival", genes=genes, permutations=shuffles,
                                          time_column="os_months", event_column="os_event")
            harness.compare(f"survival with 215 genes and {what}", seconds,
                            "cv.glmnet in 10 folds, with no shuffle", glmnet, 2)

        dataset = service.upload_shared("singh2002_prostate")
        pairs = service.run_job(dataset, "daga", top_variable=3000, controls=1)["id"]
        for top in (1000, 100000):
            seconds = service.job_seconds(dataset, "pathways", job=pairs, gene_sets=sets, top=top)
            harness.figure(f"pathways of {top:,} pairs in GO", seconds, "s")
