"""--hadoop against the same command on one machine: on YARN, and for the rarer options and errors
on Hadoop's local runner, which starts in a fraction of the time."""

import contextlib
import io
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import baskets
import cluster as clusters
import fastavro
import input_files
import pytest
from corpora import numbered, zipf_texts
from harness import BINARY, ROOT, SANITIZED, error, output, run, write_jsonl
from messages import make_messages, write_tsv

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(SANITIZED, reason="the sanitizers reserve more memory than YARN allows"),
]

SPLIT = "-Dmapreduce.input.fileinputformat.split.maxsize="
SEVERAL = ["--hadoop", "--reducers", 2, SPLIT + "400K"]
IN_PROCESS = ["-Dmapreduce.framework.name=local", "-Dfs.defaultFS=file:///"]


def write_inputs(folder):
    documents = numbered([*zipf_texts(1600), "北京大学图书馆开门了", "Ёлки в лесу"])
    with contextlib.chdir(folder):
        for extension, write in input_files.WRITERS.items():
            Path(f"docs.{extension}").write_bytes(write(documents))
        Path("docs.txt").write_text("".join(f"{record['text']}\r\n" for record in documents))
        write_jsonl("long.jsonl", numbered([" ".join(zipf_texts(40, longest=400))] * 1500))
        write_tsv("train.tsv", make_messages(8000))
        write_tsv("test.tsv", make_messages(8000, seed=2))
        orders = [[*basket, "bag"] for basket in baskets.random_baskets(16_000)]
        baskets.write_lines("baskets.dat", orders)
        baskets.write_table("sales.csv", [("order", "item"), *baskets.item_rows(orders[:2000])])

        Path("mixed/small/.hidden").mkdir(parents=True)
        for record in documents[:12]:
            Path(f"mixed/small/{record['id']} é.txt").write_text(record["text"])
        Path("mixed/small/.hidden/a.txt").write_text("unseen")
        Path("mixed/small.html").write_text("<title>A page</title><p>with <b>bold</b> words")
        Path("mixed/picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))
        for index, (extension, write) in enumerate(input_files.WRITERS.items()):
            some = [
                record | {"id": f"{extension}-{record['id']}"} for record in documents[index::40]
            ]
            Path(f"mixed/some.{extension}").write_bytes(write(some))
        packed = input_files.COMPRESSORS["gz"](input_files.jsonl(documents[:30]))
        Path("mixed/packed.jsonl.gz").write_bytes(packed)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_inputs(folder)
    return folder


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, inputs):
    folder = tmp_path_factory.mktemp("cluster")
    with clusters.running(folder) as started:
        started.hadoop("fs", "-put", *inputs.iterdir(), ".")
        yield started
    assert list(started.processes()) == []
    shutil.rmtree(folder)


@pytest.fixture(autouse=True)
def _beside_inputs(_in_empty_folder, inputs):
    """The inputs have the same names here as on the cluster, and so give the same ids."""
    shutil.copytree(inputs, ".", copy_function=os.link, dirs_exist_ok=True)


def joined(folder, header=True):
    """The parts end to end, with the header of the first alone."""
    assert Path(folder, "_SUCCESS").exists()
    parts = [part.read_bytes() for part in sorted(Path(folder).glob("part-*"))]
    rows = [part.split(b"\n", 1)[1] if header else part for part in parts]
    assert sum(map(bool, rows)) > 1
    return parts[0] + b"".join(rows[1:])


def on_yarn(cluster, *command, to, options=SEVERAL):
    """Runs it there, copies the result down, and returns its counters and summary."""
    done = run(*command, *options, "-o", to, "--stats", "stats.json", env=cluster.env)
    cluster.hadoop("fs", "-get", to, to)
    summary = done.stderr.decode()
    assert " on Hadoop: job_" in summary
    return json.loads(Path("stats.json").read_text()), summary


def in_process(cluster, *command, split="150K", **options):
    settings = ["--hadoop", "--reducers", 3, SPLIT + split, *IN_PROCESS]
    return run(*command, *settings, env=cluster.env, **options)


def test_the_hadoop_preset_takes_one_job_and_its_counters_are_hadoops(cluster):
    command = ["tfidf", "--preset", "hadoop", "docs.avro"]
    counters, summary = on_yarn(cluster, *command, to="weights")
    assert joined("weights", header=False) == run(*command, "--stats", "local.json").stdout
    assert counters["hadoop_jobs"] == 1
    for name in ("documents", "bytes", "tokens", "terms"):
        assert counters[name] == json.loads(Path("local.json").read_text())[name]

    status = cluster.hadoop("job", "-status", re.search(r"job_\w+", summary)[0])
    assert "Launched map tasks=2" in status
    assert "Launched reduce tasks=2" in status
    assert re.search(rf"thresher\n(.*\n)*\s+tokens={counters['tokens']}\n", status)

    assert "never overwritten" in error(*command, "--hadoop", "-o", "weights", env=cluster.env)
    assert ".thresher-" not in cluster.hadoop("fs", "-ls", ".")


@pytest.mark.parametrize(
    ("command", "jobs"),
    [
        (["tfidf", "mixed"], 2),
        (["keywords", "docs.seq"], 2),
        (["postings", "docs.txt", "--input-format", "lines", "--positions"], 2),
        (["pairs", "baskets.dat"], 5),
    ],
    ids=["tfidf", "keywords", "postings", "pairs"],
)
def test_rows_are_those_of_one_machine(cluster, command, jobs):
    counters, summary = on_yarn(cluster, *command, to=command[0])
    local = run(*command)
    assert joined(command[0]) == local.stdout
    assert counters["hadoop_jobs"] == jobs
    assert set(local.stderr.decode().splitlines()[:-1]) < set(summary.splitlines())


def test_an_index_is_that_of_one_machine_and_can_be_used(cluster):
    on_yarn(cluster, "index", "docs.jsonl", to="docs.index")
    run("index", "docs.jsonl", "-o", "local.index")
    for file in Path("local.index").iterdir():
        assert Path("docs.index", file.name).read_bytes() == file.read_bytes()
    assert Path("docs.index/_SUCCESS").exists()
    run("index", "mixed/small", "-o", "docs.index", "--append")
    assert "d1600" in output("search", "docs.index", "图书馆")


def test_a_model_its_labels_and_its_scores_are_those_of_one_machine(cluster):
    small = ["--hadoop", "--reducers", 2, SPLIT + "300K", "--memory", "128M"]
    on_yarn(cluster, "train", "train.tsv", to="spam.model", options=small)
    run("train", "train.tsv", "-o", "local.model")
    assert Path("spam.model").read_bytes() == Path("local.model").read_bytes()

    Path("spam.model").unlink()  # So that it comes from the cluster.
    on_yarn(cluster, "predict", "spam.model", "test.tsv", to="labels", options=small)
    assert joined("labels") == run("predict", "local.model", "test.tsv").stdout
    scores = output("eval", "local.model", "test.tsv", *small, env=cluster.env)
    assert scores == output("eval", "local.model", "test.tsv")


def kill_a_worker(cluster, side, client):
    """Once it has sent a part of its results. Returns where the cluster listened meanwhile."""
    while client.poll() is None:
        for process in cluster.processes():
            with contextlib.suppress(OSError):
                if f"--task\0{side}\0".encode() not in (process / "cmdline").read_bytes():
                    continue
                while int(re.search(r"wchar: (\d+)", (process / "io").read_text())[1]) < 100_000:
                    time.sleep(0.001)
                os.kill(int(process.name), signal.SIGKILL)
                return cluster.listening()
        time.sleep(0.01)
    pytest.fail("no worker was seen")


def test_attempts_that_are_killed_halfway_leave_no_trace(cluster):
    command = ["tfidf", "--preset", "hadoop", "long.jsonl"]
    options = ["--hadoop", "--reducers", "2", SPLIT + "60M", "-o", "killed"]
    with subprocess.Popen(
        [BINARY, *command, *options], env=cluster.env, stderr=subprocess.PIPE, text=True
    ) as client:
        addresses = kill_a_worker(cluster, "map", client) | kill_a_worker(cluster, "reduce", client)
        summary = client.stderr.read()
    assert client.returncode == 0, summary
    status = cluster.hadoop("job", "-status", re.search(r"job_\w+", summary)[0])
    assert "Failed map tasks=1" in status
    assert "Failed reduce tasks=1" in status
    cluster.hadoop("fs", "-get", "killed", "killed")
    assert joined("killed", header=False) == run(*command).stdout
    assert {address.split(":")[0] for address in addresses} == {"0100007F"}  # Loopback alone.


def test_the_error_of_a_task_reaches_the_terminal(cluster):
    command = ["index", "docs.jsonl", "docs.avro", "--hadoop", "-o", "twice"]
    assert "records 1 and 1603 both have the id 'd0'" in error(*command, env=cluster.env)
    assert not re.search(r"twice|\.thresher-", cluster.hadoop("fs", "-ls", "."))


def test_an_interrupted_command_kills_its_job_and_leaves_nothing(cluster):
    Path("scratch").mkdir()
    command = [BINARY, "keywords", "long.jsonl", "--hadoop", "--temp-dir", "scratch", "-o", "cut"]
    with subprocess.Popen(command, env=cluster.env, start_new_session=True) as client:
        while not (found := cluster.yarn("apps?states=ACCEPTED")["apps"]):
            assert client.poll() is None
            time.sleep(0.1)
        os.killpg(client.pid, signal.SIGINT)
    assert client.returncode == 2
    deadline = time.monotonic() + 120
    while any(Path("scratch").iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert cluster.yarn(f"apps/{found['app'][0]['id']}")["app"]["finalStatus"] == "KILLED"
    assert not re.search(r"cut|\.thresher-", cluster.hadoop("fs", "-ls", "."))


@pytest.mark.parametrize(
    "command",
    [
        "tfidf docs.jsonl --max-features 700 --ngrams 1-2 --threads 2",
        "tfidf docs.csv docs.json --layout hadoop --stop-words stop.txt --format csv",
        "keywords docs.avro --preset catalog --min-df 2",
        "postings docs.seq --preset hadoop",
        "pairs sales.csv --top 2",
        "eval --folds 2 train.tsv --sample-size 1M",
        "tfidf empty.jsonl",
    ],
)
def test_without_an_output_the_results_come_to_the_terminal(cluster, command):
    Path("stop.txt").write_text("\n".join(zipf_texts(1)[0].split()))
    Path("empty.jsonl").touch()
    done = in_process(cluster, *command.split())
    assert done.stdout == run(*command.split()).stdout
    assert b"on this machine alone" in done.stderr


def test_a_matrix_and_its_model_are_those_of_one_machine(cluster):
    for name, runner in [("here", run), ("there", lambda *words: in_process(cluster, *words))]:
        runner("tfidf", "docs.avro", "-o", f"{name}.npz", "--save-model", f"{name}.tfidf")
        runner("tfidf", "mixed", "-o", f"{name}.new.mtx", "--model", f"{name}.tfidf")
    files = list(Path().glob("here.*"))
    assert len(files) == 7
    for file in files:
        assert Path("t" + file.name).read_bytes() == file.read_bytes()
    Path("there.npz").unlink()
    refusal = in_process(cluster, "tfidf", "docs.avro", "-o", "there.npz", status=2).stderr
    assert b"there.ids.txt: this exists" in refusal


def test_the_multifactor_preset_gives_the_model_of_one_machine(cluster):
    command = ["train", "train.tsv", "--preset", "multifactor", "--max-features", 200, "-o"]
    in_process(cluster, *command, "there.model")
    run(*command, "here.model")
    assert Path("there.model").read_bytes() == Path("here.model").read_bytes()


def test_each_part_is_a_whole_file_of_its_format(cluster):
    in_process(cluster, "keywords", "doc?.jsonl", "-o", "there.avro/")
    run("keywords", "docs.jsonl", "-o", "here.avro")

    def records(files):
        return [
            record for file in files for record in fastavro.reader(io.BytesIO(file.read_bytes()))
        ]

    assert records(sorted(Path("there.avro").glob("part-*.avro"))) == records([Path("here.avro")])


def test_records_deep_in_a_file_are_named_by_their_own_lines(cluster):
    lines = Path("docs.jsonl").read_text().splitlines() * 4
    lines[6000] = '{"text": "without an id"}'
    Path("deep.jsonl").write_text("\n".join(lines))
    labels = in_process(cluster, "postings", "deep.jsonl", "--term", "without", split="2M").stdout
    assert b"deep.jsonl:6001" in labels

    lines[6001] = "{"
    Path("deep.jsonl").write_text("\n".join(lines))
    refusal = in_process(cluster, "tfidf", "deep.jsonl", "-o", "out", split="2M", status=2).stderr
    assert refusal.decode() == error("tfidf", "deep.jsonl")
    skipping = in_process(cluster, "keywords", "deep.jsonl", "--on-error", "skip", split="2M")
    assert b"Skipped 1 record that could not be read:\n  deep.jsonl:6002" in skipping.stderr


def test_a_field_is_missed_only_if_the_whole_input_lacks_it(cluster):
    command = ["postings", "--id-field", "id", "mixed/small"]
    both = in_process(cluster, *command, "docs.jsonl", split="500K")
    assert both.stdout == run(*command, "docs.jsonl").stdout
    assert in_process(cluster, *command, split="500K", status=2).stderr.decode() == error(*command)


def test_the_java_sources_draw_no_warning(cluster):
    sources = [*ROOT.glob("hadoop/src/thresher/*.java"), ROOT / "hadoop/cluster/Cluster.java"]
    strict = ["-Xlint:all,-path,-classfile,-try", "-Werror", "-proc:none"]
    cluster.hadoop("com.sun.tools.javac.Main", *strict, "-d", ".", *sources)
    assert Path("thresher/Driver.class").exists()


def test_misuse_is_named(cluster):
    assert "add --hadoop" in error("tfidf", "docs.txt", "--reducers", 2)
    assert "NAME=VALUE" in error("tfidf", "docs.txt", "--hadoop", "-D", "x")
    assert "copy it down" in error("index", "docs.txt", "--hadoop", "--append", "-o", "x")
    assert "set HADOOP_HOME" in error("tfidf", "docs.txt", "--hadoop", env={"PATH": "."})
    assert "no such file on the cluster" in error("tfidf", "x", "--hadoop", env=cluster.env)
    Path("docs.txt").unlink()
    Path("docs.txt").write_text("not what the cluster has")
    refusal = error("predict", "docs.txt", "test.tsv", "--hadoop", env=cluster.env)
    assert "another file of this name" in refusal
