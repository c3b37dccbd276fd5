"""Uploads a study, runs BSM, prints the genes that switch, and saves the whole table.

    python3 switches.py matrix.tsv samples.tsv normal,primary,metastatic genes.tsv
"""

import os
import sys

import requests

URL = os.environ.get("ONCOSTAGE_URL", "http://127.0.0.1:8080")
HEADERS = {"Authorization": "Bearer " + os.environ.get("ONCOSTAGE_TOKEN", "none")}


def call(method, path, **options):
    reply = requests.request(method, URL + path, headers=HEADERS, **options)
    if not reply.ok:
        sys.exit(reply.json()["detail"])
    return reply


matrix_path, samples_path, stages, out_path = sys.argv[1:]
with open(matrix_path, "rb") as matrix, open(samples_path, "rb") as samples:
    files = {"matrix": matrix, "samples": samples}
    dataset = call("POST", "/v1/datasets", files=files, data={"stages": stages}).json()

job = call("POST", "/v1/jobs", json={"dataset": dataset["id"], "method": "bsm"}).json()
path = f"/v1/jobs/{job['id']}"
while not job["finished_at"]:
    job = call("GET", path, params={"wait": 60}).json()
if job["status"] != "succeeded":
    sys.exit(job["error"] or job["status"])

print(*dataset["notes"], *job["notes"], sep="\n")
for row in call("GET", path + "/genes", params={"limit": 10}).json()["items"]:
    print(row["gene"], row["profile"], row["class"], row["q"], sep="\t")
with open(out_path, "wb") as out:
    out.write(call("GET", path + "/genes", params={"max_q": 1, "format": "tsv"}).content)
