import csv
import json
import os
import pty
import subprocess
from pathlib import Path

import fastavro
import pytest
from harness import BINARY, error, output, rows, run, write_jsonl

ODD_IDS = ['tab\t "quote" \\ ,\r\n', "=A1", "@x", "中文\x1b[0m"]


@pytest.fixture
def odd():
    return write_jsonl("in.jsonl", [{"id": name, "text": "b a b"} for name in ODD_IDS])


def test_json_and_avro_are_exact(odd):
    expected = rows("tfidf", odd)
    assert [row["id"] for row in expected[::2]] == ODD_IDS
    run("tfidf", odd, "-o", "out.json")
    assert json.loads(Path("out.json").read_text()) == expected
    run("tfidf", odd, "-o", "out.avro")
    with Path("out.avro").open("rb") as file:
        assert list(fastavro.reader(file)) == expected


def test_avro_holds_lists(odd):
    run("postings", odd, "--positions", "-o", "out.avro")
    with Path("out.avro").open("rb") as file:
        assert list(fastavro.reader(file)) == rows("postings", odd, "--positions")


def test_tsv_escapes_and_keeps_every_digit(odd):
    weight = rows("tfidf", odd)[0]["weight"]
    lines = output("tfidf", odd).split("\n")
    assert lines[:2] == ["id\tterm\tweight", f'tab\\t "quote" \\\\ ,\\r\\n\ta\t{weight!r}']


def test_csv_runs_no_formula(odd):
    run("postings", odd, "--term", "a", "-o", "OUT.CSV")
    with Path("OUT.CSV").open(newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == [
            ODD_IDS[0],
            "'=A1",
            "'@x",
            ODD_IDS[3],
        ]


def test_a_sequence_file_has_the_rows_of_the_text(odd):
    run("tfidf", odd, "--preset", "hadoop", "-o", "out.seq")
    expected = [{"id": f"b|{name}", "terms": "0"} for name in ODD_IDS]
    assert rows("tokens", "out.seq") == expected


def test_json_keeps_bytes_that_are_not_utf8():
    found = rows("tokens", "-", "--tokenizer", "whitespace", stdin=b"caf\xe9 \xef\xbf\xbd")
    assert found[0]["terms"].encode(errors="surrogateescape") == b"caf\xe9 \xef\xbf\xbd"


def test_a_terminal_gets_an_aligned_table_without_control_characters():
    write_jsonl("in.jsonl", [{"id": "中文\x1b", "text": "a"}, {"id": "b", "text": "a " * 10}])
    screen, terminal = pty.openpty()
    subprocess.run([BINARY, "postings", "in.jsonl", "--quiet"], stdout=terminal, check=True)
    assert os.read(screen, 1000).decode().splitlines() == [
        "term  id     count",
        "a     中文\ufffd      1",
        "a     b         10",
    ]


def test_an_extension_that_promises_another_format_is_refused():
    assert "does not write .gz" in error("tfidf", "-", "-o", "out.tsv.gz")
    assert "does not write .npz" in error("postings", "-", "-o", "out.npz")


def test_an_output_that_is_also_an_input_is_refused():
    Path("docs").mkdir()
    Path("docs/a.terms.txt").write_text("kept")
    Path("stop").write_text("kept")
    error("tfidf", "docs", "-o", "docs/a.terms.txt")
    error("tfidf", "docs", "-o", "docs/a.npz")
    error("tfidf", "docs", "--stats", "docs/a.terms.txt")
    error("tfidf", "docs", "--stop-words", "stop", "-o", "./stop")
    assert Path("docs/a.terms.txt").read_text() == Path("stop").read_text() == "kept"
    assert "two outputs" in error("tfidf", "docs", "-o", "x", "--save-model", "./x")


def test_a_replaced_output_keeps_its_link_and_permissions():
    Path("real").write_text("old")
    Path("real").chmod(0o600)
    Path("link").symlink_to("real")
    run("tokens", "-", "-o", "link", stdin="New")
    assert Path("real").read_text() == "new\n"
    assert Path("real").stat().st_mode & 0o777 == 0o600
