"""What the parts share: result tables, sample sheets and Markdown."""

import csv
import random

import harness

TESTS = ["sam", "f", "wilcoxon", "t", "copa", "outlier_sum", "barcode"]


def print_heading(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def rows(service, job, table, **query):
    text = "&".join(f"{name}={value}" for name, value in {"limit": 10000, **query}.items())
    return service.get(f"/v1/jobs/{job['id']}/{table}?{text}")["items"]


def upload_gene_sets(service, name):
    file = harness.shared(f"genesets/{name}.symbols.gmt")
    return service.upload("/v1/gene-sets", file=file)["id"]


def read_sheet(study):
    with open(harness.shared(study) / "samples.tsv") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def stage_order(study):
    return (harness.shared(study) / "stage_order.txt").read_text().splitlines()


def shuffle_sheet(service, dataset, study, seed, columns=("stage",)):
    """Gives the data set a sheet in which these columns are shuffled together."""
    sheet = read_sheet(study)
    donors = random.Random(seed).sample(sheet, len(sheet))
    kept = ["sample", *dict.fromkeys(["stage", *columns])]
    lines = [kept] + [[(donor if name in columns else own)[name] for name in kept]
                      for own, donor in zip(sheet, donors)]
    path = service.folder / "shuffled.tsv"
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    service.upload(f"/v1/datasets/{dataset}/samples", "PUT", samples=path,
                   stages=",".join(stage_order(study)))
