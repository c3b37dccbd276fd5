"""Whole SIG jobs, from POST to succeeded, beside the BLAS baseline."""

import blas
from harness import Service, compare, figure, timed

SINGH = "singh2002_prostate"
OH = "oh2018_gastric_gse26901"
OH_STAGES = [["I", "II"], ["III", "IV"]]


def against_blas(service, what, dataset, targets, **parameters):
    """`targets` has a ratio for each core type, and under None for the fastest."""
    seconds, job = timed(lambda: service.run_job(dataset, "sig", **parameters))
    kernel = service.get("/v1/service-info")["kernel"]
    for core_type, target in targets.items():
        compare(f"{what}, {job['summary']['genes_tested']} genes, kernel {kernel}", seconds,
                *blas.baseline(service, job, core_type), target)
    return seconds


def shapes():
    with Service() as service:
        singh = service.upload_shared(SINGH)
        against_blas(service, "Singh, 102 samples", singh, {None: 4})
        figure("  peak memory", service.memory_mb(), "MB", at_most=300)
        samples = service.get(f"/v1/datasets/{singh}/genes/1081_at")["samples"]
        against_blas(service, "Singh, 48 samples", singh, {None: 3}, top_variable=10000,
                     exclude_samples=[name for name in samples if int(name[-2:]) > 24])
        against_blas(service, "Kim, 36 samples",
                     service.upload_shared("kim2014_colorectal_rnaseq_gse50760"), {None: 3},
                     stages=["normal", "primary"])
        many = service.simulate("sig", gene_count=4000, samples_per_stage=250)
        default = against_blas(service, "Simulated, 500 samples", many, {None: 3})
        ranked, _ = timed(lambda: service.run_job(many, "sig", correlation="spearman"))
        figure("  spearman", ranked / default, "x as long", at_most=1.5)
        against_blas(service, "Simulated, 10,000 samples",
                     service.simulate("sig", gene_count=1000, samples_per_stage=5000), {None: 2})
    with Service() as service:
        against_blas(service, "Oh, 109 samples", service.upload_shared(OH), {None: 2},
                     stages=OH_STAGES)
        figure("  peak memory", service.memory_mb(), "MB", at_most=300)


def other_kernels():
    with Service() as service:
        best = service.get("/v1/service-info")["kernel"]
    if best == "avx512":
        with Service(ONCOSTAGE_KERNEL="avx2") as service:
            against_blas(service, "Singh, 102 samples", service.upload_shared(SINGH),
                         {"Haswell": 2, None: 2})
    with Service(ONCOSTAGE_KERNEL="plain") as service:
        against_blas(service, "Singh, 102 samples", service.upload_shared(SINGH), {None: 0.333},
                     top_variable=6000)


def seconds_on_oh(threads, **parameters):
    with Service("--threads", str(threads)) as service:
        dataset = service.upload_shared(OH)
        return timed(lambda: service.run_job(dataset, "sig", stages=OH_STAGES, top_variable=8000,
                                             **parameters))[0]


def options():
    default = seconds_on_oh(2)
    figure("Oh, 8000 genes, two threads", default, "s")
    figure("  one thread", seconds_on_oh(1) / default, "x as long", at_least=1.85)
    for name, value in ("correlation", "spearman"), ("blocks", "sex"), ("covariates", ["age"]):
        figure(f"  {name}", seconds_on_oh(2, **{name: value}) / default, "x as long", at_most=1.5)


def main():
    print(blas.METHOD)
    shapes()
    other_kernels()
    options()
