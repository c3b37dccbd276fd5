"""`oncostage run` beside the same work through the API: from the files to every table as TSV."""

import subprocess

from harness import PROGRAM, Service, best_of, compare, shared

JOBS = [
    ("tomlins2007_prostate_7340x86", "bsm", {}),
    ("kim2014_colorectal_rnaseq_gse50760", "differential", {"test": "f"}),
    ("best2005_prostate_anova_subset", "sig", {}),
]


def through_api(service, study, method, parameters, tables):
    job = service.run_job(service.upload_shared(study), method, **parameters)
    for table in tables:
        service.get(f"/v1/jobs/{job['id']}/{table['name']}?format=tsv&max_q=1")


def on_command_line(out, study, method, parameters):
    folder = shared(study)
    flags = {"matrix": folder / "expression.tsv.gz", "samples": folder / "samples.tsv",
             "stages": ",".join((folder / "stage_order.txt").read_text().splitlines()),
             "out": out, **parameters}
    if (folder / "genes.tsv").exists():
        flags["genes"] = folder / "genes.tsv"
    subprocess.run([PROGRAM, "run", method, "--quiet", "--overwrite",
                    *(f"--{name}={value}" for name, value in flags.items())], check=True)


def main():
    with Service() as service:
        tables = {item["name"]: item["tables"] for item in service.get("/v1/methods")["items"]}
        for study, method, parameters in JOBS:
            job = study, method, parameters
            compare(f"oncostage run {method}, {study}",
                    best_of(3, lambda: on_command_line(service.folder / "out", *job)),
                    "upload, job and downloads",
                    best_of(3, lambda: through_api(service, *job, tables[method])))
