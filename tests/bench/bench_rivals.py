"""The other pair methods on Singh's study, beside a default SIG job and the BLAS baseline."""

import blas
from bench_sig import SINGH
from harness import Service, compare, figure, timed


def main():
    print(blas.METHOD)
    with Service() as service:
        dataset = service.upload_shared(SINGH)
        sig_seconds, sig = timed(lambda: service.run_job(dataset, "sig"))
        figure("sig", sig_seconds, "s")
        for method, parameters in (("fisher", {}), ("ecf", {}), ("daga", {}),
                                   ("progression", {"job": sig["id"]}),
                                   ("sig", {"preset": "paper"})):
            # A new process for each, so that the peak is this job's.
            service.stop()
            service.start()
            seconds, job = timed(lambda: service.run_job(dataset, method, **parameters))
            name = f"{method}, preset paper" if "preset" in parameters else method
            figure(name, seconds / sig_seconds, "x SIG's time", at_most=3)
            figure("  peak memory", service.memory_mb(), "MB")
            if method == "fisher":
                compare("  whole job", seconds, *blas.baseline(service, job), 1.5)
