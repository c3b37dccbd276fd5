"""The BLAS baseline of the pair methods: for each labelling, one bare ssyrk call for each stage.

It computes the correlations in single precision and tests nothing. OpenBLAS picks its code when it
loads, so each core type is timed in a process of its own."""

import concurrent.futures
import ctypes
import functools
import json
import os
import pathlib
import statistics
import subprocess
import sys
import time

import numpy

LABELLINGS = 1100
TIMED = 7
CORES = len(os.sched_getaffinity(0))
CORE_TYPES = {"Haswell": "avx2", "Zen": "avx2", "SkylakeX": "avx512vl", "Cooperlake": "avx512_bf16"}
METHOD = (f"BLAS baseline: {LABELLINGS} x two ssyrk calls on {CORES} cores, scaled up from the "
          f"median of {TIMED} rounds, with OpenBLAS's threads or one labelling on each core, "
          "whichever is faster.")
ROW_MAJOR, UPPER, NO_TRANSPOSE = 101, 121, 111


def labelling_seconds(library, genes, sizes, side_by_side):
    library.openblas_set_num_threads(CORES // side_by_side)
    stages = [numpy.random.rand(genes, size).astype("float32") for size in sizes]
    outputs = [numpy.ones((genes, genes), "float32") for _ in range(side_by_side)]

    def correlate(output):
        for values in stages:
            size = values.shape[1]
            library.cblas_ssyrk(ROW_MAJOR, UPPER, NO_TRANSPOSE, genes, size, ctypes.c_float(1),
                                values.ctypes, size, ctypes.c_float(0), output.ctypes, genes)

    times = []
    with concurrent.futures.ThreadPoolExecutor(side_by_side) as pool:
        for _ in range(TIMED):
            start = time.perf_counter()
            list(pool.map(correlate, outputs))
            times.append((time.perf_counter() - start) / side_by_side)
    return statistics.median(times)


def measure(genes, *sizes):
    library = ctypes.CDLL("libopenblas.so.0")
    library.openblas_get_corename.restype = ctypes.c_char_p
    ways = {1, CORES} if CORES * 4 * genes**2 < 4e9 else {1}
    seconds = min(labelling_seconds(library, genes, sizes, way) for way in ways)
    return library.openblas_get_corename().decode(), LABELLINGS * seconds


@functools.cache
def baselines(genes, sizes):
    """Seconds by core type: OpenBLAS's own choice, and each that this processor can run."""
    flags = pathlib.Path("/proc/cpuinfo").read_text().split()
    unpinned = {name: value for name, value in os.environ.items()
                if not name.startswith("OPENBLAS_")}
    choices = [{}] + [{"OPENBLAS_CORETYPE": name}
                      for name, flag in CORE_TYPES.items() if flag in flags]
    found = {}
    for choice in choices:
        done = subprocess.run([sys.executable, __file__, *map(str, (genes, *sizes))],
                              env=unpinned | choice, capture_output=True, check=True)
        name, seconds = json.loads(done.stdout)
        found[name] = min(seconds, found.get(name, seconds))
    return found


def baseline(service, job, core_type=None):
    """(name, seconds) for the sizes that a job tested: of one core type, or else of the fastest."""
    samples = service.get(f"/v1/jobs/{job['id']}/samples?limit=10000")["items"]
    stages = [sample["stage"] for sample in samples]
    found = baselines(job["summary"]["genes_tested"], tuple(map(stages.count, sorted(set(stages)))))
    name = core_type or min(found, key=found.get)
    return f"BLAS ({name})", found[name]


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:]))))
