"""Every reader on a small, a usual and a ten times larger file, beside R's quickest.

The API's time runs from upload to stored, with curl and HTTP. The command's is that of a dry run,
which reads and stores the study and plans a job."""

import json
import os
import pathlib
import subprocess
from typing import Callable

import formats
from formats import Matrix, write_lines
from harness import Service, figure, quickest, run_command
from peers import Row, in_r, print_rows
from studies import GENE_SIZES, write_sets

Measure = Callable[[Service, int, int], Row]
STAGES = "early,late"
SHEET_SIZES = (10, 24), (10, 1000), (10, 10000)
WORKBOOK_SIZES = (2000, 24), (20000, 24), (200000, 24)
# A JSON body is limited to 32 MiB.
JSON_SIZES = (200, 24), (2000, 104), (20000, 104)


def beside_r(service: Service, size: str, action: Callable[[], object], flags: dict | None,
             task: str, *files: pathlib.Path) -> Row:
    os.sync()
    api, _ = quickest(action)
    command = quickest(lambda: run_command("bsm", dry_run="true", **flags)) if flags else [None] * 2
    os.sync()
    peer = in_r("files", task, *files)
    if peer.process < 2:
        peer = min(peer, in_r("files", task, *files), in_r("files", task, *files))
    return Row(size, api, *command, peer)


def matrix_file(name: str, lines: Callable | None, task: str,
                cells: formats.Cells = formats.decimals, **options: str) -> Measure:
    def measure(service: Service, genes: int, samples: int) -> Row:
        matrix, path = Matrix(genes, samples, cells), service.folder / name
        fields = {
            "matrix": write_lines(path, lines(matrix)) if lines else
            formats.write_workbook(path, matrix), "stages": STAGES, **options,
            "samples": write_lines(service.folder / "sheet.tsv", formats.sheet(matrix))}
        return beside_r(service, f"{genes:,} x {samples:,}",
                        lambda: upload(service, matrix, fields), fields, task, path)
    return measure


def upload(service: Service, matrix: Matrix, fields: dict) -> None:
    dataset = service.upload(**fields)
    if (dataset["gene_count"], dataset["sample_count"]) != (len(matrix.genes), len(matrix.samples)):
        raise RuntimeError(f"misread: {dataset}")


def labels_file(task: str) -> Measure:
    def measure(service: Service, genes: int, samples: int) -> Row:
        matrix = Matrix(genes, samples)
        lines = formats.sheet(matrix) if task == "sheet" else [
            f"{samples} 2 1", "# early late", " ".join(matrix.stages)]
        fields = {"samples": write_lines(service.folder / "labels", lines), "stages": STAGES,
                  "matrix": write_lines(service.folder / "matrix.tsv", formats.tsv(matrix))}
        path = f"/v1/datasets/{service.upload(**fields)['id']}/samples"
        return beside_r(service, f"{samples:,} samples",
                        lambda: service.upload(path, "PUT", samples=fields["samples"]), fields,
                        task, fields["samples"], fields["matrix"])
    return measure


def genes_file(service: Service, genes: int, _: int) -> Row:
    matrix = Matrix(genes, 6)
    lines = ["id\tsymbol", *(f"{gene}\tG{gene[-6:]}" for gene in reversed(matrix.genes))]
    fields = {name: write_lines(service.folder / name, text) for name, text in (
        ("matrix", formats.tsv(matrix)), ("samples", formats.sheet(matrix)), ("genes", lines))}
    fields["stages"] = STAGES
    return beside_r(service, f"{genes:,} x 6", lambda: upload(service, matrix, fields), fields,
                    "genes", fields["genes"], fields["matrix"])


def gene_sets(service: Service, genes: int, _: int) -> Row:
    path = write_sets(service.folder / "sets.gmt", genes)
    return beside_r(service, f"{genes // 20:,} sets of 50",
                    lambda: service.upload("/v1/gene-sets", file=path), None, "gmt", path)


def json_body(service: Service, genes: int, samples: int) -> Row:
    matrix, path = Matrix(genes, samples), service.folder / "study.json"
    path.write_text(json.dumps({"genes": matrix.genes, "samples": matrix.samples, "values": [
        json.loads(f"[{cells}]") for _, cells in matrix.body(",".join)]}))
    command = ["curl", "-sSf", "--noproxy", "*", "--json", f"@{path}", service.url + "/v1/datasets"]
    return beside_r(service, f"{genes:,} x {samples}", lambda: subprocess.check_output(command),
                    None, "json", path)


READERS: dict[str, tuple[Measure, str, tuple]] = {
    "TSV": (matrix_file("a.tsv", formats.tsv, "plain"), "data.table", GENE_SIZES),
    "TSV with 17 digits": (matrix_file("a.tsv", formats.tsv, "plain", formats.full_precision),
                           "data.table", GENE_SIZES),
    "TSV in gzip": (matrix_file("a.gz", formats.tsv, "gzip"), "data.table", GENE_SIZES),
    "CSV with decimal commas": (matrix_file("a.csv", formats.csv2, "csv2"), "data.table",
                                GENE_SIZES),
    "samples in rows": (matrix_file("a.tsv", formats.turned, "turned", samples_in_rows="true"),
                        "data.table", GENE_SIZES),
    "GCT": (matrix_file("a.gct", formats.gct, "gct"), "data.table", GENE_SIZES),
    "RES": (matrix_file("a.res", formats.res, "res"), "data.table", GENE_SIZES),
    "GEO series": (matrix_file("a.txt", formats.series, "geo"), "data.table", GENE_SIZES),
    "GEO SOFT": (matrix_file("a.soft", formats.soft, "geo"), "data.table", GENE_SIZES),
    "xlsx": (matrix_file("a.xlsx", None, "xlsx"), "readxl", WORKBOOK_SIZES),
    "JSON": (json_body, "jsonlite", JSON_SIZES),
    "sample sheet": (labels_file("sheet"), "data.table", SHEET_SIZES),
    "CLS": (labels_file("cls"), "scan", SHEET_SIZES),
    "matrix with a genes file": (genes_file, "data.table", GENE_SIZES),
    "GMT": (gene_sets, "strsplit", GENE_SIZES),
    "counts": (matrix_file("a.tsv", formats.tsv, "plain", formats.counts), "data.table",
               ((2000, 24), (6000, 1000), (60000, 1000))),
}


def main() -> None:
    for name, (measure, peer, sizes) in READERS.items():
        rows = []
        for genes, samples in sizes:
            with Service() as service:
                rows.append(measure(service, genes, samples))
                peak = service.memory_mb() / (genes * samples * 8 / 1e6)
        print_rows(name, peer, rows)
    figure("  the last one's peak memory", peak, "times its size as doubles", at_most=1.3)
