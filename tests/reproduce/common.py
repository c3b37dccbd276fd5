"""What the parts share: result tables, sample sheets and Markdown."""

import csv
import math
import random

import harness

TESTS = ["sam", "f", "wilcoxon", "t", "copa", "outlier_sum", "barcode"]
PAIR_METHODS = ["sig", "fisher", "ecf", "daga"]
TOMLINS, OH = "tomlins2007_prostate_7340x86", "oh2018_gastric_gse26901"
SINGH, KIM = "singh2002_prostate", "kim2014_colorectal_rnaseq_gse50760"


def print_heading(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def check_rate(missed, what, count, runs, rate):
    """Allows three standard errors above the rate."""
    if count > runs * rate + 3 * math.sqrt(runs * rate * (1 - rate)):
        missed.append(f"{what}: {count} of {runs} runs")


def write_table(service, name, lines):
    path = service.folder / name
    path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
    return path


def upload_values(service, values, stage, order="early,late", **columns):
    """A study with the genes g0, g1 and so on. Each column has one value for each sample."""
    names = [f"s{i}" for i in range(len(stage))]
    genes = ([f"g{i}", *(f"{value:.4f}" for value in row)] for i, row in enumerate(values))
    matrix = write_table(service, "matrix.tsv", [["gene", *names], *genes])
    sheet = write_table(service, "samples.tsv",
                        [("sample", "stage", *columns), *zip(names, stage, *columns.values())])
    return service.upload(matrix=matrix, samples=sheet, stages=order)["id"]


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
    service.upload(f"/v1/datasets/{dataset}/samples", "PUT",
                   samples=write_table(service, "shuffled.tsv", lines),
                   stages=",".join(stage_order(study)))
