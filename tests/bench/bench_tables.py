"""Pages and exports of a table of a million pairs, beside SQLite's own queries of the same rows."""

import contextlib
import sqlite3
import subprocess

from harness import Service, compare, figure, timed

PAGES = {
    "": ("q <= 0.1", "position", 0),
    "max_q=1&offset=900000": ("1", "position", 900000),
    "max_q=1&sort=r_early": ("1", "r_early", 0),
    "max_q=1&sort=-r_late&offset=500000": ("1", "r_late DESC", 500000),
    "max_q=1&sort=q&offset=999900": ("1", "q", 999900),
    "max_q=1&sort=gene_b&offset=300000": ("1", "gene_b", 300000),
    "max_q=1&direction=loss&min_r_early=0.1&sort=-ratio&offset=50000":
        ("direction = 'loss' AND r_early >= 0.1", "ratio DESC", 50000),
    "max_q=1&gene=SIM0100": ("'SIM0100' IN (gene_a, gene_b)", "position", 0),
    "max_q=1&search=m0&sort=p_a&offset=100000":
        ("gene_a LIKE '%m0%' OR gene_b LIKE '%m0%'", "p_a", 100000),
}


def query(database, job, condition, order, offset):
    source = f"FROM sig_pairs WHERE job = {job} AND ({condition})"
    database.execute(f"SELECT count(*) {source}").fetchall()
    database.execute(f"SELECT * {source} ORDER BY {order} LIMIT 100 OFFSET {offset}").fetchall()


def main():
    with Service() as service:
        dataset = service.simulate("sig", gene_count=6000)
        job = service.run_job(dataset, "sig", preset="paper", controls=1, alpha=0.3)["id"]
        table = f"/v1/jobs/{job}/pairs"
        figure("rows", service.get(table + "?max_q=1")["total"], "")
        slowest = 0
        path = service.folder / "data/oncostage.db"
        with contextlib.closing(sqlite3.connect(path)) as database:
            for page, sql in PAGES.items():
                seconds, _ = timed(lambda: service.get(f"{table}?{page}"))
                peer_seconds, _ = timed(lambda: query(database, job, *sql))
                compare("?" + page, seconds, "SQLite", peer_seconds)
                slowest = max(slowest, seconds)
        figure("slowest page", slowest * 1000, "ms", at_most=100)
        for export in "format=tsv", "format=csv&sort=r_late", "format=xlsx":
            command = ["curl", "-sSf", "--noproxy", "*", "-o", "/dev/null", "-w",
                       "%{size_download} %{time_total}", f"{service.url}{table}?max_q=1&{export}"]
            size, seconds = map(float, subprocess.check_output(command).split())
            figure(f"{export}, {size / 1e6:.0f} MB in {seconds:.1f} s", size / 1e6 / seconds,
                   "MB/s", at_least=50)
