"""`tfidf --preset hadoop` from Avro to text, against three jobs on Hadoop's local runner."""

import os
from pathlib import Path

from bench import corpora, java
from bench.comparison import BenchmarkError, Comparison, require, self_timed, thresher


def sorted_lines(path: Path) -> list[bytes]:
    """Of a file, or of a folder's parts."""
    parts = path.glob("part-*") if path.is_dir() else [path]
    return sorted(line for part in parts for line in part.read_bytes().splitlines())


def same_lines(ours: Path, theirs: Path) -> str:
    """Hadoop's shuffle does not keep the input's order, so the lines are compared sorted."""
    our_lines, their_lines = sorted_lines(ours), sorted_lines(theirs)
    require(our_lines, "there is no output")
    require(len(our_lines) == len(their_lines), f"{len(our_lines)} lines, not {len(their_lines)}")
    for our_line, their_line in zip(our_lines, their_lines, strict=True):
        if our_line != their_line:
            raise BenchmarkError(f"{our_line!r} is not {their_line!r}")
    return f"{len(our_lines):,} equal lines"


def local() -> Comparison:
    jars = java.build("three_jobs")
    (hadoop,) = jars.glob("hadoop-common-*.jar")
    cores = len(os.sched_getaffinity(0))
    settings = {
        "hadoop.tmp.dir": "${user.dir}/scratch",
        "mapreduce.job.reduces": cores,
        "mapreduce.local.map.tasks.maximum": cores,
        "mapreduce.local.reduce.tasks.maximum": cores,
        "mapreduce.task.io.sort.mb": 256,
        "tfidf.warm-up.input": corpora.english_avro(tenth=True),
    }
    return Comparison(
        "`tfidf --preset hadoop`, Avro to text, English",
        thresher("tfidf", "--preset", "hadoop", corpora.english_avro(), "-o", "weights.txt"),
        self_timed(
            f"Three jobs on Hadoop {hadoop.stem.removeprefix('hadoop-common-')}, local runner",
            *("java", "-Xmx4g", "-XX:+UseParallelGC", "-cp", jars / "*", "ThreeJobs"),
            *(f"-D{name}={value}" for name, value in settings.items()),
            *(corpora.english_avro(), "weights"),
        ),
        lambda ours, theirs: same_lines(ours / "weights.txt", theirs / "weights"),
    )


ROWS = {"local": local}
