"""A running `thresher serve` on a free port of loopback, and small things for it to serve."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from harness import BINARY, ROOT, run

from live import PATIENCE, wait_for

EXAMPLES = ROOT / "examples"
TOKEN = "0123456789abcdef-secret"


class Served:
    def __init__(self, process, log):
        self.process = process
        self._log = log
        wait_for(lambda: "Serving on" in self.log() or process.poll() is not None)
        assert process.poll() is None, self.log()
        self.url, port = re.search(r"Serving on (http://\S+:(\d+)/)", self.log()).groups()
        self.port = int(port)

    def log(self):
        return self._log.read_text()

    def client(self):
        return contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE))

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def request(self, target, method="GET", body=None, **headers):
        """The response, with its bytes as `body`. In a header's name, _ stands for -."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        with self.client() as client:
            client.request(method, target, body, headers)
            response = client.getresponse()
            response.body = response.read()
        return response

    def get(self, name, status=200, **parameters):
        query = urlencode(parameters, doseq=True, errors="surrogateescape")
        return answer(self.request(f"/api/{name}?{query}"), status)

    def post(self, name, status=200, **members):
        return answer(self.request(f"/api/{name}", "POST", json.dumps(members)), status)

    def ids(self, query, **parameters):
        return [hit["id"] for hit in self.get("search", q=query, **parameters)["hits"]]

    def problem(self, part):
        return self.get("status")[part].get("problem", "")


def answer(response, status=200):
    """A response's JSON, or just the message of a refusal."""
    assert response.status == status, response.body
    assert response.headers["Content-Type"] == "application/json"
    value = json.loads(response.body)
    return value if status == 200 else value["error"]


@contextlib.contextmanager
def serve(*args, prefix=(), **options):
    """A Served, which must still be running at the end unless it was stopped, and stop cleanly."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        command = [*prefix, BINARY, "serve", "--port", "0", *map(str, args)]
        with log.open("w") as out:
            process = subprocess.Popen(command, stderr=out, **options)
        try:
            yield Served(process, log)
            process.terminate()
            assert process.wait(PATIENCE) == 0, log.read_text()
        finally:
            process.kill()
            process.wait()


def example_parts(folder):
    """Builds all parts from examples/, and gives the flags that serve them."""
    run("index", EXAMPLES / "articles.jsonl", "-o", folder / "index")
    run("catalog", EXAMPLES / "articles.jsonl", "--topic-size", 8, "-o", folder / "topics.json")
    run("train", EXAMPLES / "messages.tsv", "-o", folder / "spam.model")
    return [
        *("--index", folder / "index", "--catalog", folder / "topics.json"),
        *("--model", folder / "spam.model", "--baskets", EXAMPLES / "baskets/shop.csv"),
    ]


def index_of(*texts, folder="index", flags=()):
    """Indexes records, or texts that are their own ids."""
    records = [{"id": text, "text": text} if isinstance(text, str) else text for text in texts]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    run("index", "-", "--input-format", "jsonl", "-o", folder, *flags, stdin=lines)
    return folder


def model_of(path="model", **examples):
    """Naive Bayes over one text for each label."""
    Path("examples.tsv").write_text("".join(f"{k}\t{text}\n" for k, text in examples.items()))
    run("train", "examples.tsv", "--algorithm", "nb", "-o", path)
    return path
