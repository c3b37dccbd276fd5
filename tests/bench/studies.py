"""Made-up studies for the benchmarks, as files."""

import pathlib

import numpy as np
import pandas as pd

# Genes and samples: small, usual, and ten times the genes or the pairs.
GENE_SIZES = (2000, 24), (20000, 104), (200000, 104)
PAIR_SIZES = (500, 24), (2000, 104), (6325, 104)


def draw_study(genes: int, samples: int, stage_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Values and stages: heavy tails, shared factors, and genes that change level or partners."""
    random = np.random.default_rng(genes)
    stages = np.repeat(np.arange(stage_count), samples // stage_count)
    values = random.standard_t(5, (genes, samples))
    values += 0.4 * random.normal(size=(genes, 3)) @ random.normal(size=(3, samples))
    values[::10] += 2 * random.normal(size=(len(values[::10]), stage_count))[:, stages]
    values[:40] += 4 * random.normal(size=samples) * (stages == 1)
    return values.round(3), stages


def gene_names(count: int) -> list[str]:
    return [f"G{g}" for g in range(count)]


def write_study(folder: pathlib.Path, values: np.ndarray, stages: np.ndarray) -> dict:
    """The fields of its upload. The sheet also has survival times, which are noise."""
    random = np.random.default_rng(1)
    samples = [f"s{s}" for s in range(len(stages))]
    matrix, sheet = folder / "matrix.tsv", folder / "samples.tsv"
    pd.DataFrame(values, gene_names(len(values)), samples).to_csv(
        matrix, sep="\t", index_label="gene", na_rep="NA")
    pd.DataFrame({"sample": samples, "stage": stages,
                  "os_months": random.exponential(30, len(stages)),
                  "os_event": random.binomial(1, 0.7, len(stages))}).to_csv(
        sheet, sep="\t", index=False)
    return {"matrix": matrix, "samples": sheet, "stages": ",".join(map(str, np.unique(stages)))}


def write_sets(path: pathlib.Path, genes: int) -> pathlib.Path:
    """A GMT file of overlapping runs of 50 genes."""
    names = gene_names(genes)
    path.write_text("".join("\t".join([f"SET{start}", "", *names[start:start + 50]]) + "\n"
                            for start in range(0, genes, 20)))
    return path
