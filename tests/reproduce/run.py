"""Prints the tables of docs/validation.md, from jobs on the real service.

Usage: run.py [PART]..., where a part is bsm (the default), calibration, sig, or sig:best or
sig:singh for one of its studies."""

import importlib
import pathlib
import sys

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "bench"))
harness = importlib.import_module("harness")

PARTS = ["bsm", "calibration", "sig", "sig:best", "sig:singh"]


def main():
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No part {', '.join(unknown)}. There are: {', '.join(PARTS)}.")
    missed = []
    for part in sys.argv[1:] or ["bsm"]:
        name, *studies = part.split(":")
        try:
            with harness.Service() as service:
                importlib.import_module("part_" + name).main(service, missed, *studies)
        except harness.Skipped as reason:
            print(f"\nThe rest of {part} is skipped: {reason}")
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
