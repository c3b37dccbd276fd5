"""64 clients read, upload and submit for a minute, while a SIG job keeps every core busy."""

import asyncio
import collections
import itertools
import json
import os
import random
import time

from harness import Service, figure

SECONDS = float(os.environ.get("LOAD_SECONDS", 60))
READERS, UPLOADERS, SUBMITTERS = 48, 8, 8
READER_PAUSE, WRITER_PAUSE = 0.02, 1.0
GENES, SAMPLES = 2000, 60


def upload_form():
    numbers = random.Random(1)
    lines = ["gene" + "\tearly" * (SAMPLES // 2) + "\tlate" * (SAMPLES // 2)]
    lines += [f"G{gene}" + "".join(f"\t{numbers.uniform(1, 999):.2f}" for _ in range(SAMPLES))
              for gene in range(GENES)]
    fields = {"header_is_stage": "true", "stages": "early,late", "matrix": "\n".join(lines)}
    parts = "".join(f'--cut\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
                    for name, value in fields.items())
    return f"{parts}--cut--\r\n".encode(), [float(cell) for cell in lines[-1].split("\t")[1:]]


class Load:
    def __init__(self, service):
        self.service = service
        self.form, self.last_row = upload_form()
        self.small = service.simulate("bsm", gene_count=2000)
        genes = service.run_job(service.simulate("bsm", gene_count=20000), "bsm")["id"]
        pairs = service.run_job(service.simulate("sig", gene_count=2000), "sig")["id"]
        large = service.simulate("sig", gene_count=20000)
        self.long_job = service.submit(large, "sig", controls=100000)["id"]
        self.reads = [("status", f"/v1/jobs/{self.long_job}"),
                      ("first page", f"/v1/jobs/{genes}/genes"),
                      ("status", f"/v1/jobs/{genes}"),
                      ("first page", f"/v1/jobs/{pairs}/pairs")]
        self.seconds = collections.defaultdict(list)
        self.statuses = collections.Counter()
        self.datasets, self.jobs, self.memory = [], [], []
        self.end = time.monotonic() + SECONDS

    async def call(self, connection, kind, line, body=b"", content_type="application/json"):
        """One request on a connection that stays open. Returns the body of a success."""
        reader, writer = connection
        start = time.perf_counter()
        writer.write(f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n"
                     f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(head.split(b"Content-Length: ")[1].split()[0]))
        self.seconds[kind].append(time.perf_counter() - start)
        status = int(head.split()[1])
        self.statuses[status] += 1
        return reply if status < 300 else None

    async def read(self, connection, turn):
        kind, path = self.reads[turn % len(self.reads)]
        await self.call(connection, kind, f"GET {path}")

    async def upload(self, connection, _):
        if reply := await self.call(connection, "upload", "POST /v1/datasets", self.form,
                                    "multipart/form-data; boundary=cut"):
            self.datasets.append(json.loads(reply)["id"])

    async def submit(self, connection, turn):
        job = {"dataset": self.small, "method": "bsm", "parameters": {"seed": turn}}
        if reply := await self.call(connection, "submission", "POST /v1/jobs",
                                    json.dumps(job).encode()):
            self.jobs.append(job := json.loads(reply)["id"])
            await self.call(connection, "wait for a BSM job", f"GET /v1/jobs/{job}?wait=60")

    async def client(self, action, pause):
        connection = await asyncio.open_connection("127.0.0.1", self.service.url.split(":")[-1])
        for turn in itertools.count(random.randrange(100)):
            await asyncio.sleep(random.uniform(0, 2 * pause))
            if time.monotonic() > self.end:
                return connection[1].close()
            await action(connection, turn)

    async def watch_memory(self):
        while time.monotonic() < self.end:
            self.memory.append(self.service.memory_mb("VmRSS"))
            await asyncio.sleep(0.5)

    async def run(self):
        roles = ([(self.read, READER_PAUSE)] * READERS + [(self.upload, WRITER_PAUSE)] * UPLOADERS
                 + [(self.submit, WRITER_PAUSE)] * SUBMITTERS)
        await asyncio.gather(self.watch_memory(), *(self.client(*role) for role in roles))

    def count_lost(self):
        get = self.service.get
        return (sum(get(f"/v1/datasets/{dataset}/genes/G{GENES - 1}")["values"] != self.last_row
                    for dataset in self.datasets)
                + sum(get(f"/v1/jobs/{job}")["status"] != "succeeded" for job in self.jobs))


def main():
    with Service() as service:
        load = Load(service)
        asyncio.run(load.run())
        if service.get(f"/v1/jobs/{load.long_job}")["status"] != "running":
            raise RuntimeError("The SIG job did not last as long as the load.")
        failed = sum(count for status, count in load.statuses.items() if status >= 400)
        figure(f"failed requests, of {load.statuses.total()}", failed, "", at_most=0)
        figure(f"lost, of {len(load.datasets)} data sets and {len(load.jobs)} jobs",
               load.count_lost(), "", at_most=0)
    for kind, seconds in sorted(load.seconds.items()):
        seconds.sort()
        figure(f"{kind}, median", 1000 * seconds[len(seconds) // 2], "ms")
        figure(f"{kind}, 99th percentile", 1000 * seconds[int(0.99 * len(seconds))], "ms",
               at_most=50 if kind in ("status", "first page") else None)
    third = len(load.memory) // 3
    middle = max(load.memory[third:2 * third])
    figure("peak memory in the middle third", middle, "MB")
    figure("peak memory in the last third", max(load.memory[2 * third:]), "MB",
           at_most=round(1.1 * middle))
