"""Prints the tables of docs/validation.md, from jobs on the real service.

Usage: run.py [PART[:SECTION]]..., such as "pairs" or "sig:best". The default is "bsm sig"."""

import importlib
import pathlib
import sys

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "bench"))
harness = importlib.import_module("harness")

PARTS = ["bsm", "sig", "pairs", "calibration"]


def sections_of(argument):
    part, _, name = argument.partition(":")
    if part not in PARTS:
        sys.exit(f"No part {part}. There are: {', '.join(PARTS)}.")
    sections = importlib.import_module("part_" + part).SECTIONS
    if name and name not in sections:
        sys.exit(f"No section {name}. The part {part} has: {', '.join(sections)}.")
    return [(f"{part}:{own}", run) for own, run in sections.items() if name in ("", own)]


def main():
    missed = []
    for name, run in sum(map(sections_of, sys.argv[1:] or ["bsm", "sig"]), []):
        try:
            with harness.Service() as service:
                run(service, missed)
        except harness.Skipped as reason:
            print(f"\n{name} is skipped: {reason}")
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
