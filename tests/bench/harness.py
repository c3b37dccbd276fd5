"""Starts the real program and times it through its API, for the benchmarks."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.request

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("ONCOSTAGE_PROGRAM", str(ROOT / "build/oncostage"))
SHARED = ROOT.parent / "shared/data"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Skipped(Exception):
    """A benchmark that cannot run here."""


def shared(name):
    if not SHARED.is_dir():
        raise Skipped("../shared/data is absent")
    return SHARED / name


def timed(action):
    """(seconds, result) of one call."""
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def best_of(runs, action):
    """The shortest of several calls, in seconds."""
    return min(timed(action)[0] for _ in range(runs))


def quickest(action):
    """(seconds, result): the best of three calls, or one call if that takes over a second."""
    runs = [timed(action)]
    while len(runs) < 3 and runs[0][0] < 1:
        runs.append(timed(action))
    return min(runs, key=lambda run: run[0])


def run_command(method, **flags):
    """Runs `oncostage run`, and returns its peak memory in MB."""
    options = [f"--{name.replace('_', '-')}={item}" for name, value in flags.items()
               for item in (value if isinstance(value, list) else [value])]
    # A child of this process would inherit its peak.
    done = subprocess.run(["/usr/bin/time", "-f", "%M", PROGRAM, "run", method, "--quiet",
                           "--overwrite", *options], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return int(done.stderr) * 1024 / 1e6


def verdict(met):
    return "met" if met else "MISSED"


def compare(what, seconds, peer, peer_seconds, target=None):
    """Prints our time beside a peer's; `target` is the ratio to reach."""
    ratio = peer_seconds / seconds
    goal = f" (target {target}x: {verdict(ratio >= target)})" if target else ""
    print(f"{what}: {seconds:.3g} s; {peer}: {peer_seconds:.3g} s; {ratio:.1f}x{goal}", flush=True)


def figure(what, value, unit, at_most=None, at_least=None):
    """Prints one measurement, and whether it meets its target."""
    goal = ""
    if at_most is not None:
        goal = f" (at most {at_most:g}: {verdict(value <= at_most)})"
    if at_least is not None:
        goal = f" (at least {at_least:g}: {verdict(value >= at_least)})"
    print(f"{what}: {value:.4g} {unit}{goal}", flush=True)


class Service:
    """`with Service("--threads", "1", ONCOSTAGE_KERNEL="plain") as service:` on an empty folder.

    `service.folder` is scratch space on the same disk as the build."""

    def __init__(self, *options, **environment):
        self.options = options
        self.environment = {**os.environ, **environment}
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="bench-", dir=ROOT / "build"))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        command = [PROGRAM, "serve", "--listen", "127.0.0.1:0", "--data-dir", self.folder / "data"]
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [*command, *self.options], env=self.environment, stdout=subprocess.PIPE,
                stderr=log, text=True)
        line = self.process.stdout.readline()
        if not line:
            raise RuntimeError((self.folder / "log").read_text())
        self.url = line.split()[-1]

    def stop(self):
        self.process.terminate()
        self.process.communicate()

    def memory_mb(self, field="VmHWM"):
        """The peak resident memory since the start; VmRSS gives the present."""
        status = pathlib.Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(field + ":")[1].split()[0]) * 1024 / 1e6

    def request(self, method, path, body=None):
        """The reply's JSON, or its bytes when it is not JSON."""
        request = urllib.request.Request(
            self.url + path, None if body is None else json.dumps(body).encode(),
            {"Content-Type": "application/json"}, method=method)
        try:
            with DIRECT.open(request) as reply:
                is_json = reply.headers.get_content_type() == "application/json"
                return json.load(reply) if is_json else reply.read()
        except urllib.error.HTTPError as error:
            raise RuntimeError(f"{method} {path}: {error.read().decode()}") from None

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, body=None):
        return self.request("POST", path, body)

    def upload(self, path="/v1/datasets", verb="POST", **fields):
        """Sends a form, in which a pathlib.Path is a file, and returns what was made."""
        command = ["curl", "-sS", "--noproxy", "*", "--fail-with-body", "-X", verb, self.url + path]
        for name, value in fields.items():
            is_file = isinstance(value, pathlib.Path)
            command += ["-F", f"{name}=@{value}"] if is_file else [
                "--form-string", f"{name}={value}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return json.loads(done.stdout)

    def upload_shared(self, study):
        """Uploads a study of ../shared/data, and returns its id."""
        folder = shared(study)
        genes = {"genes": folder / "genes.tsv"} if (folder / "genes.tsv").exists() else {}
        return self.upload(
            name=study, matrix=folder / "expression.tsv.gz", samples=folder / "samples.tsv",
            stages=",".join((folder / "stage_order.txt").read_text().splitlines()), **genes)["id"]

    def simulate(self, model, **sizes):
        return self.post("/v1/datasets/simulated", {"model": model, **sizes})["id"]

    def submit(self, dataset, method, **parameters):
        job = {"dataset": dataset, "method": method, "parameters": parameters}
        return self.post("/v1/jobs", job)

    def run_job(self, dataset, method, **parameters):
        """From POST to succeeded; returns the job."""
        job = self.submit(dataset, method, **parameters)
        while not job["finished_at"]:
            job = self.get(f"/v1/jobs/{job['id']}?wait=60")
        if job["status"] != "succeeded":
            raise RuntimeError(f"{method} {job['status']}: {job['error']}")
        return job

    def job_seconds(self, dataset, method, **parameters):
        return quickest(lambda: self.run_job(dataset, method, **parameters))[0]
