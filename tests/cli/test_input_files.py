"""Folders, pipes, compression, encodings and limits: what all formats share."""

import gzip
import os
import random
import subprocess
from pathlib import Path

import pytest
import zstandard
from harness import BINARY, error, measures_memory, peak_memory, run, stats
from input_files import COMPRESSORS, WRITERS, jsonl
from reading import corpus, expected, read, records, refusal, texts, write


def summary(*args):
    return run("tokens", *args).stderr.decode()


@pytest.mark.parametrize("extension", WRITERS)
def test_a_large_file_reads_alike_on_any_threads(extension):
    documents = corpus(15_000)
    name = write(f"a.{extension}", WRITERS[extension](documents))
    for threads in (1, 8):
        assert records(name, "--threads", threads) == expected(documents)
    assert stats("tokens", name)["bytes"] == Path(name).stat().st_size


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_every_format_reads_through_compression(suffix):
    documents = corpus(300)
    for extension, writer in WRITERS.items():
        data = writer(documents)
        joined = COMPRESSORS[suffix](data[:999]) + COMPRESSORS[suffix](data[999:])
        assert read(f"a.{extension.upper()}.{suffix}", joined) == expected(documents)
    assert records("-", stdin=COMPRESSORS[suffix](b"a\nb")) == [("-:1", "a"), ("-:2", "b")]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_damaged_compression_stops_even_a_job_that_skips(suffix):
    data = COMPRESSORS[suffix](jsonl(corpus(2000)))
    name = f"a.jsonl.{suffix}"
    for size in (len(data) // 2, len(data) - 1):
        message = refusal(name, data[:size], "--on-error", "skip")
        assert f"{name}: the compressed data is cut short" in message
    assert "damaged" in refusal(name, data + b"trailing bytes" * 2)
    assert "damaged" in refusal(name, b"")


def test_a_folder_names_what_it_passes_over():
    for name, contents in {
        "d/b.txt": "tea",
        "d/empty": "",
        "d/sub/a.txt.gz": gzip.compress(b"jam"),
        "d/.hidden": "no",
        "d/.git/config": "no",
        "d/desktop.ini": "no",
        "d/Thumbs.db": "no",
        "d/~$letter.docx": "no",
        "d/_SUCCESS": "",
        "d/paper.txt": "%PDF-1.7\nno",
        "d/letter.docx": b"PK\x03\x04no",
        "d/zeros": b"no\0",
        "d/noise": random.Random(1).randbytes(300).replace(b"\0", b""),
    }.items():
        write(name, contents)
    Path("d/loop").symlink_to(".")
    Path("d/link").symlink_to("b.txt")
    os.mkfifo("d/pipe")
    assert records("./d//") == [
        ("d/b.txt", "tea"),
        ("d/empty", ""),
        ("d/link", "tea"),
        ("d/sub/a.txt.gz", "jam"),
    ]
    said = summary("d")
    for part in ["4 binary files", "d/paper.txt (PDF)", "d/letter.docx (Word", "5 hidden files"]:
        assert part in said
    assert "d/_SUCCESS" in said
    assert "d/loop, d/pipe" in said
    assert "d/paper.txt: this is not text but PDF" in error("tokens", "d/paper.txt")


@pytest.mark.parametrize("threads", [1, 3])
def test_many_small_files_read_in_order_whether_cached_or_not(threads):
    forms = [
        str.encode,
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ]
    contents = {
        f"d/{number % 7}{'/' if number % 5 else '-'}{number}": f"n{number}"
        + " tea" * (20_000 if number % 400 == 0 else number % 90)
        for number in range(2000)
    }
    for number, (name, text) in enumerate(contents.items()):
        write(name, forms[number % 3](text))
    for name in list(contents)[::40]:
        with Path(name).open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    assert records("d", "--threads", threads) == sorted(contents.items())
    assert "read 2,000 files as text" in summary("d")
    assert "d/6/1994: this is both" in error("tokens", "d", "-o", "d/6/1994", "--threads", threads)


def test_a_file_may_be_longer_than_its_stated_size():
    assert records("/proc/sys/kernel/ostype") == [("/proc/sys/kernel/ostype", "Linux")]


def test_a_hadoop_file_without_an_extension_names_its_format():
    data = WRITERS["seq"](corpus(1))
    assert "--input-format seqfile" in refusal("part-00000", data)
    assert read("part-00000", data, "--input-format", "seqfile") == expected(corpus(1))


def test_one_text_file_points_to_lines():
    assert "--input-format lines" in summary(write("a.txt", "tea\njam\n"))
    assert "--input-format lines" not in summary("a.txt", write("b.txt", "milk"))


def test_base_names_must_differ():
    write("d/a/x.txt", "tea")
    assert records("d", "--file-ids", "basename") == [("x.txt", "tea")]
    write("d/b/x.txt", "jam")
    assert "d/a/x.txt and d/b/x.txt" in error("tokens", "d", "--file-ids", "basename")


def test_an_output_cannot_be_an_input():
    write("d/a.txt", "tea")
    Path("link.tsv").symlink_to("d/a.txt")
    assert "both an input and an output" in error("tokens", "d", "-o", "link.tsv")
    with Path("d/a.txt").open("ab") as appended:
        assert subprocess.run([BINARY, "tokens", "d"], stdout=appended, check=False).returncode == 2
    assert Path("d/a.txt").read_text() == "tea"
    assert "missing: cannot open" in error("tokens", "d", "missing")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_empty_lines_are_documents(end):
    assert records("-", stdin=f"a{end}{end}b") == [("-:1", "a"), ("-:2", ""), ("-:3", "b")]


def test_a_pipe_is_answered_line_by_line():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(["timeout", "30", BINARY, "tokens", "-", "-q"], **pipes) as process:
        for line in (b"a\n", b"tea jam\n"):
            process.stdin.write(line)
            assert process.stdout.readline() == line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "gb18030"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    documents = corpus(2000)
    for extension in ("csv", "json", "jsonl"):
        data = ("\ufeff" + WRITERS[extension](documents).decode()).encode(encoding)
        assert read(f"a.{extension}", data, "--encoding", "latin1") == expected(documents)


@pytest.mark.parametrize(
    ("encoding", "text"), [("gb18030", "喝 茶"), ("windows-1251", "пей чай"), ("utf-16le", "a é b")]
)
def test_other_encodings_are_named_not_guessed(encoding, text):
    data = f"text\n{text}\n".encode(encoding)
    for name in ("a.txt", "a.csv"):
        assert "--encoding" in refusal(name, data)
    assert texts("a.csv", data, "--encoding", encoding) == [text]


def test_encoding_faults_name_their_line():
    assert "a.txt: line 3: the text is not UTF-8 (byte 0xE9)" in refusal("a.txt", b"a\nb\ncaf\xe9")
    data = b"text\n\xb2\xe8\n\xff\n"
    assert "a.csv:3: the text is not valid gb18030" in refusal(
        "a.csv", data, "--encoding", "gb18030"
    )
    assert "UTF-16LE or UTF-16BE" in refusal("a.txt", b"a\0", "--encoding", "utf-16")
    assert "--encoding klingon is not known" in refusal("a.txt", "a", "--encoding", "klingon")
    assert texts("a.txt", b"caf\xe9s", tokenizer="ascii") == ["caf s"]


def test_skipped_files_keep_their_rows():
    write("d/a", b"caf\xe9")
    write("d/b.gz", gzip.compress(b"jam")[:-3])
    write("d/c", "tea")
    skipping = ("d", "--on-error", "skip")
    assert records(*skipping, tokenizer="unicode") == [("d/a", ""), ("d/b.gz", ""), ("d/c", "tea")]
    assert "d/b.gz: the compressed data is cut short" in summary(*skipping)


@pytest.mark.parametrize("stray", ["d/b.csv", "d/b.json", "d/b.jsonl"])
def test_a_stray_file_among_texts_is_named_or_skipped(stray):
    write("d/a", "tea")
    write(stray, "x,y\n")
    assert "--input-format text" in error("tokens", "d")
    assert records("d", "--on-error", "skip") == [("d/a", "tea"), (f"{stray}:1", "")]
    assert f"  {stray}:" in summary("d", "--on-error", "skip")


def test_a_field_cannot_be_asked_of_plain_text():
    assert "--input-format" in refusal("a.txt", "id,review\n1,tea\n", "--text-field", "review")


def test_a_file_over_the_limit_is_refused_unread():
    with Path(write("a.txt", "tea " * 50_000)).open("r+b") as file:
        file.truncate(2**30 + 1)
    assert "limit of 1 GiB" in error("tokens", "a.txt", "--memory", "128M")


def bomb():
    return zstandard.compress(b"x" * 2**24) * 200


@measures_memory
@pytest.mark.parametrize("name", ["a.txt.zst", "a.jsonl.zst", "a.csv.zst"])
def test_what_a_small_file_expands_to_is_held_to_the_ceiling(name):
    command = ("tokens", write(name, zstandard.compress(b"text\n") + bomb()), "--memory", "128M")
    message = error(*command, "--on-error", "skip")
    assert name in message
    assert "--memory" in message
    assert peak_memory(*command, status=2) < 128


@pytest.mark.slow
@measures_memory
@pytest.mark.parametrize("name", ["a.txt.zst", "a.jsonl.zst"])
def test_what_a_small_file_expands_to_is_held_to_the_limit(name):
    assert "limit of 1 GiB" in refusal(name, bomb(), "--memory", "2G")


@measures_memory
@pytest.mark.parametrize(
    ("name", "start", "record", "end"),
    [
        ("a.json.zst", b"[", b'{"text":"' + b"tea " * 60 + b'"},', b'{"text":""}]'),
        ("a.csv.zst", b"text\n", b'"' + b"tea\n" * 60 + b'"\n', b""),
    ],
    ids=["json", "csv"],
)
def test_files_larger_than_memory_are_streamed(name, start, record, end):
    middle = zstandard.compress(record * 10_000) * 80
    write(name, zstandard.compress(start) + middle + zstandard.compress(end))
    assert peak_memory("tokens", name, "--memory", "128M", "-o", os.devnull) < 128
