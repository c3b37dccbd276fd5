"""Pages and exports of tables of up to a million pairs. Pages stand beside SQLite's own queries of
the same rows, and exports beside R writing rows that it already holds in memory."""

import contextlib
import sqlite3
import subprocess

from harness import Service, compare, figure, quickest, timed
from peers import Row, in_r, print_rows

SIZES = 1000, 100000, 1000000
# The page's query, its condition and order in SQL, and how far down the table it starts.
PAGES = [
    ("max_q=0.1", "q <= 0.1", "position", 0),
    ("max_q=1", "1", "position", 0.9),
    ("max_q=1&sort=r_early", "1", "r_early", 0),
    ("max_q=1&sort=-r_late", "1", "r_late DESC", 0.5),
    ("max_q=1&sort=q", "1", "q", 0.9999),
    ("max_q=1&sort=gene_b", "1", "gene_b", 0.3),
    ("max_q=1&direction=loss&min_r_early=0.1&sort=-ratio",
     "direction = 'loss' AND r_early >= 0.1", "ratio DESC", 0.05),
    ("max_q=1&gene=SIM0100", "'SIM0100' IN (gene_a, gene_b)", "position", 0),
    ("max_q=1&search=m0&sort=p_a", "gene_a LIKE '%m0%' OR gene_b LIKE '%m0%'", "p_a", 0.1),
]
EXPORTS = {"tsv": "data.table", "csv&sort=r_late": "data.table", "xlsx": "openxlsx"}


def time_pages(service: Service, job: str, rows: int) -> None:
    ours, theirs = [], []
    with contextlib.closing(sqlite3.connect(service.folder / "data/oncostage.db")) as database:
        for page, condition, order, depth in PAGES:
            offset = int(depth * rows)
            source = f"FROM sig_pairs WHERE job = {job} AND ({condition})"
            queries = (f"SELECT count(*) {source}",
                       f"SELECT * {source} ORDER BY {order} LIMIT 100 OFFSET {offset}")
            address = f"/v1/jobs/{job}/pairs?{page}&offset={offset}"
            ours.append(timed(lambda: service.get(address))[0])
            theirs.append(timed(lambda: [database.execute(sql).fetchall() for sql in queries])[0])
    compare(f"{len(PAGES)} pages of {rows:,} rows", sum(ours), "SQLite", sum(theirs), 2)
    figure("  the slowest", max(ours) * 1000, "ms", at_most=100)


def time_export(service: Service, job: str, rows: int, export: str) -> Row:
    kind = export.split("&")[0]
    path = service.folder / f"pairs.{kind}"
    command = ["curl", "-sSf", "--noproxy", "*", "-o", path,
               f"{service.url}/v1/jobs/{job}/pairs?max_q=1&format={export}"]

    def download() -> None:
        # Writing over a file would make ext4 flush it, which the peer's new file is spared.
        path.unlink(missing_ok=True)
        subprocess.check_call(command)

    seconds, _ = quickest(download)
    megabytes = path.stat().st_size / 1e6
    figure(f"  {export}, {megabytes:.3g} MB", megabytes / seconds, "MB/s",
           at_least=50 if rows == SIZES[-1] else None)
    peer = in_r("files", f"write_{kind}", service.folder / "pairs.tsv")
    return Row(f"{rows:,} rows", seconds, None, None, peer)


def main() -> None:
    exports: dict[str, list[Row]] = {export: [] for export in EXPORTS}
    with Service() as service:
        dataset = service.simulate("sig", gene_count=6000)
        for rows in SIZES:
            job = service.run_job(dataset, "sig", preset="paper", controls=1, alpha=0.3,
                                  max_pairs=rows)["id"]
            assert service.get(f"/v1/jobs/{job}/pairs?max_q=1")["total"] == rows
            time_pages(service, job, rows)
            for export, done in exports.items():
                done.append(time_export(service, job, rows, export))
    for export, peer in EXPORTS.items():
        print_rows(f"export as {export}", peer, exports[export])
