"""`--hadoop` on scripts/cluster: against three Java jobs there, and against one machine.

A row's name ends in the megabytes of its input and the containers that may run at once.
"""

import atexit
import hashlib
import json
import os
import subprocess
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product
from pathlib import Path

import fastavro

from bench import corpora, java
from bench.comparison import Comparison, Side, Timing, execute, require, self_timed, thresher
from bench.jobs.three_jobs import same_lines
from bench.workspace import BINARY, CACHE, ROOT, cached

MEGABYTES = (50, 250, 1000)
CONTAINERS = (1, 2)
CLUSTER = CACHE / "cluster"
HADOOP = CLUSTER / "bin/hadoop"


def sources(megabytes: int) -> Path:
    """So much of the large corpus, in no order, labelled with whether a file is a driver's."""
    fields = {"filename": "string", "contents": "bytes", "label": "string"}
    schema = {
        "type": "record",
        "name": "File",
        "fields": [{"name": name, "type": kind} for name, kind in fields.items()],
    }

    def records() -> Iterable[dict[str, object]]:
        root = corpora.large()
        names = (str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())
        left = megabytes * 10**6
        for name in sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest()):
            contents = (root / name).read_bytes()
            if len(contents) <= left:
                left -= len(contents)
                label = "driver" if name.startswith("drivers/") else "other"
                yield {"filename": name, "contents": contents, "label": label}

    def make(path: Path) -> None:
        with path.open("wb") as out:
            fastavro.writer(out, schema, records(), sync_interval=64_000)

    return cached(f"sources-{megabytes}.avro", make)


@cache
def start_cluster() -> None:
    os.environ |= {"THRESHER_CLUSTER": str(CLUSTER), "HADOOP_HOME": str(CLUSTER)}
    if "already" not in execute(ROOT, "scripts/cluster", "start"):
        atexit.register(execute, ROOT, "scripts/cluster", "stop")


@cache
def on_cluster(path: Path) -> str:
    start_cluster()
    if subprocess.run([HADOOP, "fs", "-test", "-e", path.name], check=False).returncode != 0:
        execute(ROOT, HADOOP, "fs", "-put", path, path.name)
    return path.name


def settings(megabytes: int, containers: int, split_mib: int) -> list[str]:
    """Splits are smaller than `split_mib` only if a container would otherwise idle."""
    split = min(split_mib * 2**20, megabytes * 1_020_000 // containers)
    values = {
        "job.running.map.limit": containers,
        "job.running.reduce.limit": containers,
        "job.reduces": containers,
        "input.fileinputformat.split.minsize": split,
        "input.fileinputformat.split.maxsize": split,
    }
    return [f"-Dmapreduce.{name}={value}" for name, value in values.items()]


def copied_down(side: Side, name: str) -> Side:
    """Times a side that writes `name` on the cluster, and then moves that to the side's folder."""

    def run(folder: Path) -> Timing:
        execute(folder, HADOOP, "fs", "-rm", "-r", "-f", name, f"{name}.*")
        timing = side.run(folder)
        execute(folder, HADOOP, "fs", "-get", name, name)
        return timing

    return Side(side.name, run)


def ours(command: list[object], megabytes: int, containers: int) -> Side:
    corpus = on_cluster(sources(megabytes))
    options = ["--hadoop", *settings(megabytes, containers, 512), "--stats", "stats.json"]
    return copied_down(thresher(*command, corpus, *options, "-o", "result"), "result")


def digest(path: Path, header: bool) -> bytes:
    """Of a file, or of a folder's parts end to end with the header of the first alone."""
    total = hashlib.sha256()
    for index, part in enumerate(sorted(path.glob("part-*")) if path.is_dir() else [path]):
        with part.open("rb") as file:
            if header and index > 0:
                file.readline()
            while block := file.read(2**20):
                total.update(block)
    return total.digest()


def traffic(folder: Path) -> str:
    counters = json.loads((folder / "stats.json").read_text())
    shuffled = counters["shuffled_bytes"] / counters["bytes"]
    stored = counters["stored_bytes"] / counters["bytes"]
    return f"jobs: {counters['hadoop_jobs']}; shuffled {shuffled:.3f}, stored {stored:.3f} a byte"


def against_one_machine(job: str, megabytes: int, containers: int) -> Comparison:
    command = COMMANDS[job]()
    header = job != "tfidf"

    def check(cluster: Path, machine: Path) -> str:
        same = digest(cluster / "result", header) == digest(machine / "result", header)
        require(same, "the results differ")
        return f"same bytes; {traffic(cluster)}"

    return Comparison(
        f"`{job} --hadoop`, {megabytes} MB, containers: {containers}",
        ours(command, megabytes, containers),
        thresher(*command, sources(megabytes), "-o", "result", name="One machine"),
        check,
    )


def against_three_jobs(megabytes: int, containers: int) -> Comparison:
    jars = java.build("three_jobs")
    (program,) = jars.glob("three-jobs-*.jar")
    (avro,) = jars.glob("avro-mapred-*.jar")
    memory = ["-Dmapreduce.task.io.sort.mb=512"]
    for side in ("map", "reduce"):
        memory += [f"-Dmapreduce.{side}.memory.mb=1792", f"-Dmapreduce.{side}.java.opts=-Xmx1400m"]
    peer = self_timed(
        "Three jobs on the same cluster",
        *("env", f"HADOOP_CLASSPATH={avro}", HADOOP, "jar", program, "ThreeJobs", "-libjars", avro),
        *(*memory, *settings(megabytes, containers, 256)),  # A larger split would spill more often.
        *(on_cluster(sources(megabytes)), "weights"),
    )

    def check(cluster: Path, theirs: Path) -> str:
        return f"{same_lines(cluster / 'result', theirs / 'weights')}; {traffic(cluster)}"

    return Comparison(
        f"`tfidf --preset hadoop --hadoop`, {megabytes} MB, containers: {containers}",
        ours(COMMANDS["tfidf"](), megabytes, containers),
        copied_down(peer, "weights"),
        check,
    )


def model() -> Path:
    corpus = sources(MEGABYTES[0])
    return cached("sources.model", lambda path: execute(ROOT, BINARY, "train", corpus, "-o", path))


COMMANDS: dict[str, Callable[[], list[object]]] = {
    "tfidf": lambda: ["tfidf", "--preset", "hadoop"],
    "keywords": lambda: ["keywords"],
    "train": lambda: ["train"],
    "predict": lambda: ["predict", model()],
}

COMPARISONS: dict[str, Callable[[int, int], Comparison]] = {
    **{job: partial(against_one_machine, job) for job in COMMANDS},
    "three-jobs": against_three_jobs,
}

ROWS = {
    f"{job}-{megabytes}-{containers}": partial(COMPARISONS[job], megabytes, containers)
    for job, megabytes, containers in product(COMPARISONS, MEGABYTES, CONTAINERS)
}
