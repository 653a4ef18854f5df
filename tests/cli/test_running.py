"""What holds for every batch job: equal bytes, the memory ceiling, and clean failure."""

import hashlib
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from corpora import numbered, zipf_texts
from harness import (
    BINARY,
    await_output,
    error,
    measures_memory,
    output,
    peak_memory,
    run,
    stats,
    write_jsonl,
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    texts = zipf_texts(6000, vocabulary=30_000)
    return write_jsonl(tmp_path_factory.mktemp("corpus") / "in.jsonl", numbered(texts))


def write_one_off_words(path, lines, words_a_line, *, around=""):
    with Path(path).open("w") as file:
        file.write(around)
        for start in range(0, lines * words_a_line, words_a_line):
            file.write(" ".join(map(hex, range(start, start + words_a_line))) + "\n")
        file.write(around)
    return [path, "--input-format", "lines"]


def digests():
    """Takes the files that a command left in the folder."""
    found = {}
    for path in Path().glob("out*"):
        with path.open("rb") as file:
            found[path.name] = hashlib.file_digest(file, "md5").hexdigest()
        path.unlink()
    assert found
    return found


@pytest.mark.parametrize(
    "command",
    [
        "tfidf -o out.npz --save-model out.model",
        "tfidf -o out.avro --ngrams 1-2 --max-features 20000 --stem auto",
        "tfidf -o out --format table",
        "tfidf -o out.seq --preset hadoop",
        "postings -o out --positions",
        "tokens -o out.json",
    ],
)
def test_resources_change_no_byte(corpus, command):
    results = []
    for resources in ["--threads 1", "--threads 2", "--threads 8", "--memory 128M"]:
        run(*command.split(), corpus, *resources.split())
        results.append(digests())
    assert results == [results[0]] * 4


@pytest.mark.slow
@measures_memory
def test_a_vocabulary_larger_than_memory():
    words = write_one_off_words("in", 100_000, 100, around="needle\n")
    assert peak_memory("tfidf", *words, "--min-df", 2, "--memory", "128M", "-o", "out") < 128
    assert Path("out").read_text() == "id\tterm\tweight\nin:1\tneedle\t1\nin:100002\tneedle\t1\n"


@pytest.mark.slow
@measures_memory
@pytest.mark.parametrize(
    "command", ["tfidf -o out.npz", "tfidf --preset hadoop -o out", "postings --positions -o out"]
)
def test_spilling_changes_no_byte(corpus, command):
    arguments = [*command.split(), *[corpus] * 40, "--stats", "stats"]
    assert peak_memory(*arguments, "--memory", "128M", "--threads", 8) < 128
    assert '"spilled_bytes": 0,' not in Path("stats").read_text()
    spilled = digests()
    run(*arguments)
    assert digests() == spilled


@measures_memory
def test_a_document_that_does_not_fit_names_enough_memory():
    words = write_one_off_words("in", 1, 2_000_000, around="small\n")
    command = ["tfidf", *words, "--on-error", "skip", "-o", "out.npz", "--memory"]
    assert peak_memory(*command, "128M", status=2) < 128
    enough = re.search(r"in:2: .* up to --memory (\S+)", error(*command, "128M"))[1]
    assert stats(*command, enough)["terms"] == 2_000_001


def test_a_document_larger_than_memory_names_the_least_that_holds_it():
    Path("in").write_bytes(b"word " * 26_000_000)
    least = re.search(r"in: .* --memory (\d+)M or more", error("tfidf", "in", "--memory", "128M"))
    assert 128 < int(least[1]) < 256


def test_a_full_disk_leaves_the_old_output_and_nothing_else(corpus):
    Path("out.npz").write_text("old")
    limit = (resource.RLIMIT_FSIZE, (500_000, 500_000))
    message = error("tfidf", corpus, "-o", "out.npz", preexec_fn=lambda: resource.setrlimit(*limit))
    assert "out.npz: cannot write" in message
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.npz", "old")]
    assert "No space left" in error("tfidf", corpus, "-o", "/dev/full")


def test_damaged_input_leaves_nothing(corpus):
    Path("cut.jsonl").write_bytes(corpus.read_bytes()[:-5])
    assert "cut.jsonl:6000" in error("tokens", "cut.jsonl", "-o", "out", "--stats", "stats")
    assert [path.name for path in Path().iterdir()] == ["cut.jsonl"]


@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing(kind):
    command = [BINARY, "tokens", "-", "-o", "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        await_output(job)
        job.send_signal(kind)
        assert job.wait() == 2
        assert b"interrupted" in job.stderr.read()
    assert not any(Path().iterdir())


def test_a_kill_leaves_nothing():
    with subprocess.Popen([BINARY, "tfidf", "-", "-o", "out.npz"], stdin=subprocess.PIPE) as job:
        await_output(job)
        job.kill()
    assert not any(Path().iterdir())


def test_an_output_that_is_a_descriptor_keeps_what_its_file_holds():
    Path("log").write_text("old\n")
    with Path("log").open("a") as log:
        run("tokens", "-", "-o", f"/dev/fd/{log.fileno()}", stdin="new", pass_fds=[log.fileno()])
    assert Path("log").read_text() == "old\nnew\n"


def test_a_closed_pipe_ends_quietly(corpus):
    command = [BINARY, "tfidf", corpus]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdout.readline()
        job.stdout.close()
        assert (job.stderr.read(), job.wait()) == (b"", 0)


def test_counters_and_summary():
    lines = "a b a\n\n" + "x" * 256 + " c\n"
    counters = stats("tfidf", "-", stdin=lines)
    assert counters.pop("seconds") > 0
    assert counters == {
        "documents": 3,
        "bytes": len(lines),
        "tokens": 4,
        "terms": 3,
        "postings": 3,
        "dropped_terms": 0,
        "long_words": 1,
        "skipped": 0,
        "spilled_bytes": 0,
    }
    assert b"3 documents" in run("tfidf", "-", stdin=lines).stderr
    assert run("tfidf", "-", "--quiet", stdin=lines).stderr == b""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--memory 64M", "128M"),
        ("--memory lots", "not a size"),
        ("--threads 0", "--threads"),
        ("--min-df 1.5", "--min-df"),
        ("--ngrams 2-1", "--ngrams"),
        ("--stem klingon", "russian"),
        ("--preset spark", "sklearn|hadoop"),
        ("--colour", "--colour"),
        ("-o nowhere/out", "nowhere"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    assert cause in error("tfidf", "-", *options.split())


def test_every_command_has_help_with_examples():
    names = re.findall(r"^  (\w+) ", output("--help"), re.MULTILINE)
    assert "tfidf" in names
    for name in names:
        assert f"thresher {name} " in output(name, "--help").partition("Examples:")[2]
    assert "--tf relative" in output("tfidf", "--help")


def test_operands_are_taken_as_typed():
    for name in ["[a,b]", "-x"]:
        Path(name).write_text(name)
    assert output("tokens", "[a,b]", "--quiet", "--", "-x") == "a b\nx\n"
    assert "INPUT is required" in error("tokens")
