"""Runs main() of each bench_NAME.py that is named on the command line, or of all."""

import importlib
import os
import pathlib
import sys

import harness


def processor():
    lines = pathlib.Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(": ")[1] for line in lines if line.startswith("model name")), "unknown")


def main():
    known = sorted(path.stem[len("bench_"):]
                   for path in pathlib.Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(known)}.")
    print(f"{processor()}, {len(os.sched_getaffinity(0))} cores")
    for name in sys.argv[1:] or known:
        print(f"\n== {name}", flush=True)
        try:
            importlib.import_module("bench_" + name).main()
        except harness.Skipped as reason:
            print(f"skipped: {reason}")


if __name__ == "__main__":
    main()
