"""Writes one made-up matrix in each format that is read.

Rows come again after 2,000, too far apart for gzip or any reader to gain from it."""

import gzip
import itertools
import pathlib
import zipfile
from typing import Callable, Iterable, Iterator

import numpy as np

Cells = Callable[[np.random.Generator, int], list[str]]
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPREADSHEET = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def counts(random: np.random.Generator, samples: int) -> list[str]:
    mean = np.exp(random.normal(3, 3))
    return list(map(str, random.negative_binomial(2, 2 / (2 + mean), samples).tolist()))


def decimals(random: np.random.Generator, samples: int) -> list[str]:
    return list(map("{:.4f}".format, random.normal(random.normal(4, 4), 2, samples).tolist()))


def full_precision(random: np.random.Generator, samples: int) -> list[str]:
    return list(map(repr, random.normal(random.normal(4, 4), 2, samples).tolist()))


class Matrix:
    def __init__(self, genes: int, samples: int, cells: Cells = decimals):
        random = np.random.default_rng(1)
        self.genes = [f"ENSG{g:011}" for g in range(genes)]
        self.samples = [f"GSM{1000 + s}" for s in range(samples)]
        self.stages = [("early", "late")[s % 2] for s in range(samples)]
        self.rows = [cells(random, samples) for _ in range(min(genes, 2000))]

    def body(self, join: Callable[[list[str]], str] = "\t".join) -> Iterator[tuple[str, str]]:
        """Each gene, with its cells as `join` writes them."""
        return zip(self.genes, itertools.cycle(map(join, self.rows)))

    def header(self, *first: str) -> str:
        return "\t".join([*first, *self.samples])


def tsv(matrix: Matrix) -> Iterator[str]:
    yield matrix.header("gene")
    yield from (f"{gene}\t{cells}" for gene, cells in matrix.body())


def csv2(matrix: Matrix) -> Iterator[str]:
    """As R's write.csv2 has it: quotes, semicolons and decimal commas."""
    yield ";".join(f'"{name}"' for name in ("", *matrix.samples))
    for gene, cells in matrix.body(lambda row: ";".join(row).replace(".", ",")):
        yield f'"{gene}";{cells}'


def turned(matrix: Matrix) -> Iterator[str]:
    yield "\t".join(["sample", *matrix.genes])
    for sample, column in zip(matrix.samples, zip(*matrix.rows)):
        yield "\t".join([sample, *itertools.islice(itertools.cycle(column), len(matrix.genes))])


def gct(matrix: Matrix) -> Iterator[str]:
    yield f"#1.2\n{len(matrix.genes)}\t{len(matrix.samples)}"
    yield matrix.header("Name", "Description")
    yield from (f"{gene}\tna\t{cells}" for gene, cells in matrix.body())


def res(matrix: Matrix) -> Iterator[str]:
    yield "Description\tAccession\t" + "\t\t".join(matrix.samples) + f"\n\n{len(matrix.genes)}"
    for gene, cells in matrix.body(lambda row: "\t".join(f"{cell}\tP" for cell in row)):
        yield f"a gene\t{gene}\t{cells}"


def series(matrix: Matrix) -> Iterator[str]:
    yield '!Series_title\t"A study"'
    yield matrix.header("!Sample_geo_accession")
    yield "\t".join(["!Sample_characteristics_ch1", *(f'"stage: {s}"' for s in matrix.stages)])
    yield "!series_matrix_table_begin"
    yield matrix.header('"ID_REF"')
    yield from (f'"{gene}"\t{cells}' for gene, cells in matrix.body())
    yield "!series_matrix_table_end"


def soft(matrix: Matrix) -> Iterator[str]:
    yield "^DATASET = GDS1"
    for first, stage in enumerate(matrix.stages[:2]):
        yield f"^SUBSET = GDS1_{first + 1}\n!subset_description = {stage}"
        yield f"!subset_sample_id = {','.join(matrix.samples[first::2])}\n!subset_type = stage"
    yield "!dataset_table_begin"
    yield matrix.header("ID_REF", "IDENTIFIER")
    yield from (f"{gene}\tG{gene[-6:]}\t{cells}" for gene, cells in matrix.body())
    yield "!dataset_table_end"


def sheet(matrix: Matrix) -> Iterator[str]:
    yield "sample\tstage"
    yield from map("\t".join, zip(matrix.samples, matrix.stages))


def write_lines(path: pathlib.Path, lines: Iterable[str]) -> pathlib.Path:
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else open(path, "w") as out:
        out.writelines(line + "\n" for line in lines)
    return path


def worksheet(matrix: Matrix) -> Iterator[str]:
    """As Excel has it, with a place on each cell. The names are the shared texts, in order."""
    letters = ["".join(word) for length in (1, 2, 3)
               for word in itertools.product("ABCDEFGHIJKLMNOPQRSTUVWXYZ", repeat=length)]

    def cells(values: Iterable[object], first: int = 1, kind: str = "") -> str:
        return "".join(f'<c r="{letter}#"{kind}><v>{value}</v></c>'
                       for letter, value in zip(letters[first:], values))

    width = 1 + len(matrix.samples)
    rows = itertools.chain([cells(range(width), 0, ' t="s"')], (
        f'<c r="A#" t="s"><v>{width + g}</v></c>{row}'
        for g, (_, row) in enumerate(matrix.body(cells))))
    yield f"<worksheet {SPREADSHEET}><sheetData>"
    for number, row in enumerate(rows, 1):
        yield f'<row r="#">{row}</row>'.replace("#", str(number))
    yield "</sheetData></worksheet>"


def write_workbook(path: pathlib.Path, matrix: Matrix) -> pathlib.Path:
    def relations(**targets: str) -> list[str]:
        return ["<Relationships>", *(
            f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()), "</Relationships>"]

    members = {
        "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels":
            relations(worksheet="worksheets/sheet1.xml", sharedStrings="sharedStrings.xml"),
        "xl/workbook.xml": [f'<workbook {SPREADSHEET} xmlns:r="{RELATIONS}"><sheets>'
                            '<sheet name="a" sheetId="1" r:id="worksheet"/></sheets></workbook>'],
        "xl/sharedStrings.xml": [f"<sst {SPREADSHEET}>", *(
            f"<si><t>{name}</t></si>" for name in ("gene", *matrix.samples, *matrix.genes)),
            "</sst>"],
        "xl/worksheets/sheet1.xml": worksheet(matrix),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as out:
                out.writelines(piece.encode() for piece in pieces)
    return path
