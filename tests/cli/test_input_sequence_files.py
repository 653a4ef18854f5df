"""SequenceFiles: quickly against a writer in Python, and slowly against Hadoop's own library."""

import subprocess
from pathlib import Path

import pytest
from harness import ROOT, SANITIZED, output, run
from input_files import HADOOP_CODECS, jsonl, sequence_file
from reading import corpus, expected, read, records, refusal, write


@pytest.mark.parametrize("codec", HADOOP_CODECS)
@pytest.mark.parametrize("block", [0, 150])
def test_compressed_records_and_blocks(codec, block):
    documents = corpus(400)
    data = sequence_file(documents, codec, block, "BytesWritable" if block else "Text")
    assert read("a.seq", data) == expected(documents)
    assert "cut short" in refusal("a.seq", data[:-1], "--on-error", "skip")


def test_faults_are_named():
    data = sequence_file(corpus(2), "GzipCodec")
    assert "codec class" in refusal("a.seq", data.replace(b"GzipCodec", b"LzopCodec"))
    assert "key class" in refusal("a.seq", data.replace(b"io.Text", b"io.Pair", 1))
    assert "version 6" in refusal("a.seq", b"SEQ\x05" + data[4:])
    assert "sync marker" in refusal("a.seq", data.replace(b"\xc8\xc9", b"??", 1))
    assert "record 2: the gzip data is damaged" in refusal("a.seq", data[:-8] + bytes(8))


@pytest.fixture(scope="module")
def hadoop(tmp_path_factory):
    if SANITIZED:
        pytest.skip("the release build is checked against Hadoop")
    project = ROOT / "tests/cli/hadoop_library"
    jars = tmp_path_factory.mktemp("jars")
    fetch = ["mvn", "--batch-mode", "--quiet", "--file", project / "pom.xml"]
    subprocess.run(
        [*fetch, "dependency:copy-dependencies", f"-DoutputDirectory={jars}"], check=True
    )
    java = ["java", "-cp", f"{jars}/*", project / "SequenceFiles.java"]
    return lambda *arguments: subprocess.check_output([*java, *arguments]).decode()


@pytest.mark.slow
def test_we_read_what_hadoop_writes(hadoop):
    lines = [text for _, text in expected(corpus(300))] + ["", " ".join(["чай"] * 200_000)]
    hadoop("write", write("lines", "\n".join(lines) + "\n"), "out")
    files = list(Path("out").glob("*.seq"))
    assert len(files) == 22
    for path in files:
        assert records(path) == [(str(n), line) for n, line in enumerate(lines, -200)], path


@pytest.mark.slow
def test_hadoop_reads_what_we_write(hadoop):
    documents = [*corpus(10_000), {"id": "я" * 200, "text": "x" * 70_000}]
    command = ("tfidf", write("a.jsonl", jsonl(documents)), "--preset", "hadoop")
    run(*command, "-o", "a.seq")
    assert Path("a.seq").stat().st_size > 500_000
    assert hadoop("read", "a.seq") == output(*command)
