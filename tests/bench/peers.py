"""Times the peers that are written in R, and prints our times beside a peer's."""

import pathlib
import subprocess
from typing import NamedTuple

from harness import timed, verdict

# Sorting, and a matrix that has outgrown the cache, are allowed for.
MOST_GROWTH = 15


class Peer(NamedTuple):
    """Seconds: of the work alone, and of a whole process that starts and reads its files."""
    work: float
    process: float


class Row(NamedTuple):
    """One input. `command` and `megabytes` are None for what only the API does."""
    size: str
    api: float
    command: float | None
    megabytes: float | None
    peer: Peer


def in_r(script: str, task: str, *arguments: object) -> Peer:
    """peers_SCRIPT.R prints the seconds that it worked, and those that it was spared by running a
    long loop in part."""
    command = ["Rscript", pathlib.Path(__file__).with_name(f"peers_{script}.R"), task,
               *map(str, arguments)]
    process, printed = timed(lambda: subprocess.check_output(command))
    work, spared = map(float, printed.split())
    return Peer(work + spared, process + spared)


def beside(seconds: float, peer_seconds: float, target: float) -> str:
    ratio = peer_seconds / seconds
    return f"{seconds:.3g} s to {peer_seconds:.3g} s, {ratio:.1f}x ({verdict(ratio >= target)})"


def print_rows(what: str, peer: str, rows: list[Row], target: float = 2) -> None:
    """The last of `rows` is ten times the one before it."""
    print(f"{what}, beside {peer} (target {target}x)")
    for row in rows:
        line = f"  {row.size}: API {beside(row.api, row.peer.work, target)}"
        if row.command:
            line += (f"; command {beside(row.command, row.peer.process, target)}, "
                     f"{row.megabytes:.0f} MB")
        print(line)
    usual, large = ((row.api, row.command, row.megabytes) for row in rows[-2:])
    growth = max(after / before for before, after in zip(usual, large) if before)
    print(f"  grows {growth:.1f}x (at most {MOST_GROWTH}: {verdict(growth <= MOST_GROWTH)})",
          flush=True)
