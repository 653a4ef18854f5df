"""`serve` under wrk, which shares its cores: 64 connections on loopback, beside 200 idle ones.

Halfway through each run, 1,000 documents are appended to the index, or the model's file is
replaced. Searches go round the queries of the job `search`. The server's cache is off, but for one
row that shows the other extreme. Times are for 100,000 requests, and the last column is of the
last run.
"""

import contextlib
import itertools
import json
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from bench import corpora
from bench.comparison import Comparison, Side, Timing, execute, require
from bench.jobs.search import our_index, query_file
from bench.workspace import BINARY, cached

SECONDS = 4
CONNECTIONS = 64
IDLE_CONNECTIONS = 200
BATCH = 100


@contextlib.contextmanager
def server(folder: Path, part: str, cache: str) -> Iterator[str]:
    """The URL of a server of the folder's index or model, to which idle connections are open."""
    command = [str(BINARY), "serve", "--port", "0", f"--{part}", part, "--cache", cache]
    with contextlib.ExitStack() as stack:
        process = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)
        stack.enter_context(process)
        stack.callback(process.terminate)
        ports = (re.search(r"http://127.0.0.1:(\d+)", line) for line in process.stderr or ())
        found = next(filter(None, ports))
        for _ in range(IDLE_CONNECTIONS):
            stack.enter_context(socket.create_connection(("127.0.0.1", int(found[1]))))
        yield found[0]


def under_load(
    title: str,
    part: str,
    source: Path,
    requests: list[str],
    change: Callable[[Path], object],
    cache: str = "0",
) -> Comparison:
    def run(folder: Path) -> Timing:
        (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / part)
        execute(folder, "sync", "--file-system", part)
        (folder / "requests").write_text("".join(f"{request}\n" for request in requests))
        script = Path(__file__).with_suffix(".lua")
        with server(folder, part, cache) as url:
            load = [
                "wrk",
                "-t1",
                f"-c{CONNECTIONS}",
                f"-d{SECONDS}",
                f"-s{script}",
                url,
                "requests",
            ]
            with subprocess.Popen(load, cwd=folder, stdout=subprocess.PIPE, text=True) as wrk:
                time.sleep(SECONDS / 2)
                change(folder)
                result = json.loads(wrk.communicate()[0].splitlines()[-1])
            with urllib.request.urlopen(f"{url}/api/status") as status:
                require(json.load(status)[part]["edition"] == 2, "the change was not picked up")
        require(result["failed"] == 0, f"{result['failed']} requests failed")
        (folder / "result.json").write_text(json.dumps(result))
        return Timing(result["seconds"] / result["requests"] * 100_000)

    def check(ours: Path, _: Path) -> str:
        result = json.loads((ours / "result.json").read_text())
        rate = result["requests"] / result["seconds"]
        return f"{rate:,.0f} a second, 99% within {result['p99_ms']:.1f} ms, none failed"

    return Comparison(f"`serve`, {title}", Side("thresher", run), None, check)


def search(kind: str, snippets: bool, cache: str = "0") -> Comparison:
    corpus = corpora.english()
    index = our_index(corpus, full=True)
    queries = [line.split("\t")[1] for line in query_file(corpus, kind).read_text().splitlines()]
    added = "".join(
        json.dumps({"id": f"new/{document.id}", "text": document.text}) + "\n"
        for document in itertools.islice(corpora.documents(corpus), 1000)
    )

    def append(folder: Path) -> None:
        (folder / "added.jsonl").write_text(added)
        execute(folder, BINARY, "index", "added.jsonl", "-o", "index", "--append")

    requests = [f"/api/search?{urlencode({'q': query, 'snippets': snippets})}" for query in queries]
    title = f"search, English, {kind}, {'with' if snippets else 'without'} snippets"
    return under_load(f"{title}, `--cache {cache}`", "index", index, requests, append, cache)


def classify(batch: int) -> Comparison:
    """The messages are the openings of documents, labelled with their source."""
    labelled = [
        (re.split("[/:]", document.id)[0], " ".join(document.text.split())[:160])
        for document in itertools.islice(corpora.documents(corpora.english()), 0, None, 5)
    ]

    def train(path: Path) -> None:
        rows = "".join(f"{label}\t{text}\n" for label, text in labelled[::2])
        command = [str(BINARY), "train", "-", "--input-format", "tsv", "-q", "-o", str(path)]
        subprocess.run(command, input=rows, text=True, check=True)

    def replace(folder: Path) -> None:
        Path(shutil.copy(model, folder / "new")).replace(folder / "model")

    model = cached("served.model", train)
    texts = [text for _, text in labelled[1::2]]
    bodies = [
        {"text": texts[first]} if batch == 1 else {"texts": texts[first : first + batch]}
        for first in range(0, len(texts) - batch, batch)
    ]
    requests = [f"/api/classify\t{json.dumps(body)}" for body in bodies]
    title = f"classify, English, {batch} a request, of up to 160 characters"
    return under_load(title, "model", model, requests, replace)


ROWS = {
    "search": partial(search, "all", snippets=True),
    "search-cached": partial(search, "all", snippets=True, cache="64M"),
    "search-ids": partial(search, "all", snippets=False),
    "search-term": partial(search, "term", snippets=True),
    "search-term-ids": partial(search, "term", snippets=False),
    "classify": partial(classify, 1),
    "classify-batch": partial(classify, BATCH),
}
