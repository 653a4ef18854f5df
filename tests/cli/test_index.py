"""`index`, `delete`, `check`, and `postings` from an index."""

import contextlib
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import (
    BINARY,
    ROOT,
    await_output,
    error,
    measures_memory,
    output,
    peak_memory,
    rows,
    run,
    stats,
    write_jsonl,
)


def write(name, texts):
    return write_jsonl(name, ({"id": key, "text": text} for key, text in texts.items()))


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def facts(path):
    return {row["property"]: row["value"] for row in rows("check", path)}


def ids(query, folder="ix"):
    return [hit["id"] for hit in rows("search", folder, query)]


def random_texts(count, first=0, words=30):
    draw = random.Random(first)
    vocabulary = [f"w{int(draw.paretovariate(0.3)) % 100_000}" for _ in range(200_000)]
    starts = (draw.randrange(len(vocabulary)) for _ in range(count))
    return {
        f"d{number}": " ".join(vocabulary[start : start + draw.randrange(2 * words)])
        for number, start in enumerate(starts, first)
    }


@pytest.fixture
def small():
    run("index", write("old.jsonl", {"a": "red kite", "b": "blue whale"}), "-o", "ix")
    return write("new.jsonl", {"a": "red fox", "c": "grey whale"})


def test_an_existing_index_needs_append_or_replace(small):
    before = files("ix")
    assert "--append or --replace" in error("index", small, "-o", "ix")
    assert "choose one" in error("index", small, "-o", "ix", "--append", "--replace")
    assert files("ix") == before
    assert b"Replaced 1 document;" in run("index", small, "-o", "ix", "--append").stderr
    assert ids("red whale") == ["a", "b", "c"]
    run("index", small, "-o", "ix", "--replace")
    assert ids("whale") == ["c"]
    assert len(files("ix")) == 2


@pytest.mark.parametrize("options", [[], ["--replace"], ["--append"]])
def test_a_folder_of_other_files_is_refused(small, options):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    assert "other files, such as notes.txt" in error("index", small, "-o", "mine", *options)
    assert "cannot hold an index" in error("index", small, "-o", "mine/notes.txt", *options)
    assert files("mine") == {"notes.txt": b"keep"}


def test_only_its_own_files_are_removed_and_none_is_overwritten(small):
    Path("ix/thresher-1.segment.bak").write_text("keep")
    run("index", small, "-o", "ix", "--replace")
    assert files("ix")["thresher-1.segment.bak"] == b"keep"
    assert "file of the index" in error("search", "ix", "red", "-o", "ix/thresher.manifest")
    assert "both an input and an output" in error("index", ".", "-o", "ix", "--append")


def test_two_documents_with_one_id_are_both_named():
    write("one.jsonl", {"a": "x", "b": "y"})
    write("two.jsonl", {"c": "x", "d": "y", "b": "z"})
    message = error("index", "one.jsonl", "two.jsonl", "-o", "ix")
    assert "one.jsonl:2 and two.jsonl:3 both have the id 'b'" in message
    piped = Path("one.jsonl").read_text() * 2
    assert "records 1 and 3" in error(
        "index", "-", "--input-format", "jsonl", "-o", "ix", stdin=piped
    )
    assert not Path("ix").exists()


def test_a_place_is_not_an_id_to_replace_by():
    run("index", "-", "-o", "ix", stdin="first\n")
    before = files("ix")
    assert "--id-field" in error("index", "-", "-o", "ix", "--append", stdin="second\n")
    assert files("ix") == before


def test_an_append_uses_the_settings_of_the_index():
    run("index", write("a.jsonl", {"a": "cats"}), "-o", "ix", "--stem", "none")
    append = ("index", write("b.jsonl", {"b": "cat", "c": "cats"}), "-o", "ix", "--append")
    assert "other analysis options" in error(*append, "--stem", "auto")
    assert "stores text" in error(*append, "--no-store")
    run(*append)
    assert ids("cats") == ["a", "c"]


def test_empty_and_skipped_records():
    Path("in.jsonl").write_text('{"id":"a","text":""}\n{oops\n{"id":"b","text":"the"}\n')
    assert stats("index", "in.jsonl", "-o", "ix", "--on-error", "skip")["skipped"] == 1
    assert (facts("ix")["documents"], ids("the")) == ("2", ["b"])
    run("delete", "ix", "a", "b")
    assert facts("ix")["segments"] == "0"
    run("search", "ix", "the", status=1)
    assert rows("postings", "ix") == []


def test_deleting_an_unknown_id_deletes_nothing(small):
    assert "no document has the id 'z'" in error("delete", "ix", "a", "z")
    assert ids("kite") == ["a"]
    assert b"Deleted 1 document;" in run("delete", "ix", "a", "a", "z", "--if-present").stderr
    assert ids("kite whale") == ["b"]
    assert "not a thresher index" in error("delete", ".", "a")


def test_changes_in_any_order_give_a_fresh_index_of_what_is_left():
    draw = random.Random(1)
    left = {}
    for step in range(10):
        added = random_texts(draw.choice([3, 400]), first=draw.randrange(900))
        run("index", write("add.jsonl", added), "-o", "ix", "--append")
        left = {key: text for key, text in left.items() if key not in added} | added
        gone = draw.sample(sorted(left), step % 3 + 1)
        run("delete", "ix", *gone)
        left = {key: text for key, text in left.items() if key not in gone}
    run("index", write("left.jsonl", left), "-o", "fresh")
    assert int(facts("ix")["deleted"]) > 0
    for command, *rest in [("search", 'w1 w7 "w2 w1" w3*', "-k", 900), ("postings", "--positions")]:
        assert output(command, "ix", *rest) == output(command, "fresh", *rest)


@contextlib.contextmanager
def writer_at_work():
    """An append that has begun its segment, and waits for input."""
    command = [BINARY, "index", "-", "-o", "ix", "--append"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as writer:
        await_output(writer, "ix")
        yield writer


def test_searches_go_on_during_a_write_and_a_second_writer_is_refused(small):
    with writer_at_work() as writer:
        assert ids("whale") == ["b"]
        assert "another writer" in error("index", small, "-o", "ix", "--append")
        assert "another writer" in error("delete", "ix", "a")
        writer.communicate(b"whale\n")
    assert ids("whale") == ["-:1", "b"]


def test_a_killed_writer_leaves_no_lock_and_the_next_tidies(small):
    with writer_at_work() as writer:
        writer.kill()
    Path("ix/.thresher-0.tmp").touch()  # What it leaves where every file needs a name.
    assert ids("whale") == ["b"]
    run("index", small, "-o", "ix", "--append")
    assert len(files("ix")) == 1 + int(facts("ix")["segments"])


def test_a_write_that_runs_out_of_room_leaves_the_old_index(small):
    before = files("ix")
    limit = ["sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh"]
    big = write("big.jsonl", random_texts(2000))
    assert "cannot write" in error("index", big, "-o", "ix", "--append", prefix=limit)
    assert files("ix") == before


def test_postings_of_an_index_are_those_of_its_texts():
    records = [{"id": k, "title": t[:9], "text": t} for k, t in random_texts(6000).items()]
    source = write_jsonl("in.jsonl", records)
    run("index", source, "-o", "ix", "--stem", "none")
    for options in (["--positions"], ["--term", "W1", "--term", "w5"], ["--layout", "hadoop"]):
        assert output("postings", "ix", *options) == output("postings", source, *options)


def test_postings_lists_terms_as_stored():
    run("index", write("in.jsonl", {"a": "The cats 图书"}), "-o", "ix")
    assert [row["term"] for row in rows("postings", "ix")] == ["cat", "the", "书", "图"]
    assert rows("postings", "ix", "--term", "Cats") == [{"term": "cat", "id": "a", "count": 1}]


def test_check_tells_damaged_from_foreign(small):
    run("tfidf", small, "--save-model", "model", "-o", "weights.tsv")
    assert facts("model").items() >= {"kind": "TF-IDF model", "terms": "4"}.items()
    assert facts("ix").items() >= {"documents": "2", "terms": "4", "status": "ok"}.items()
    assert "not a thresher index or model" in error("check", small)
    assert "not a thresher index" in error("check", ".")
    for checked, path in [("model", Path("model")), ("ix", Path("ix/thresher-1.segment"))]:
        sound = path.read_bytes()
        for damaged in (sound[:-1], sound[:20] + b"\xff" + sound[21:]):
            path.write_bytes(damaged)
            assert f"{path}: the " in error("check", checked)
    run("index", small, "-o", "ix", "--replace")
    assert facts("ix")["status"] == "ok"


def test_a_merge_does_not_pass_damage_on(small):
    segment = Path("ix/thresher-1.segment")
    segment.write_bytes(segment.read_bytes().replace(b"blue whale", b"blue whole"))
    assert "wrong checksum" in error("delete", "ix", "a")


def test_an_index_of_format_1_opens():
    shutil.copytree(ROOT / "tests/index/format-1", "ix")
    assert facts("ix").items() >= {"documents": "300", "deleted": "2", "segments": "2"}.items()
    assert output("search", "ix", "sheep", "--count") == "298\n"
    (hit,) = rows("search", "ix", '"red kites"')
    assert (hit["id"], hit["title"], hit["snippet"]) == ("7", "Birds", "A red kite over the hill")
    assert ids("图书馆 OR ёлка") == ["8"]
    run("index", write("more.jsonl", {str(n): "goat" for n in range(100)}), "-o", "ix", "--append")
    assert output("search", "ix", "sheep", "--count") == "200\n"


@pytest.mark.slow
@measures_memory
def test_the_ceiling_holds_and_changes_no_byte():
    texts = random_texts(20_000, words=300)
    for part in range(8):
        write(f"{part}.jsonl", {f"{part}/{key}": text for key, text in texts.items()})
    parts = sorted(Path().glob("*.jsonl"))
    run("index", *parts, "-o", "roomy", "--threads", 1)
    assert peak_memory("index", *parts, "-o", "ix", "--memory", "128M", "--threads", 3) <= 128
    assert files("ix") == files("roomy")
    rewrite = ("index", parts[0], "-o", "ix", "--append", "--memory", "128M")
    assert peak_memory(*rewrite) <= 128
    assert facts("ix")["deleted"] == "0"


def test_a_merge_in_many_tasks_gives_the_bytes_of_a_fresh_segment():
    texts = random_texts(6000, words=600)
    run("index", write("all.jsonl", texts), "-o", "ix")
    gone = list(texts)[::9]
    run("delete", "ix", *gone, "--threads", 3)
    for key in gone:
        del texts[key]
    run("index", write("left.jsonl", texts), "-o", "fresh")
    merged = files("ix")["thresher-2.segment"]
    assert len(merged) > 6 << 20
    assert merged == files("fresh")["thresher-1.segment"]


@pytest.mark.slow
@measures_memory
def test_a_document_of_a_sixth_of_the_ceiling_fits():
    with open("large.txt", "w") as large:
        for number in range(380_000):
            large.write(f"#define REGISTER_{number % 5000}__FIELD_{number % 7}_MASK {0:>#24x}\n")
    Path("small.txt").write_text("field")
    assert Path("large.txt").stat().st_size > (128 << 20) / 6
    assert peak_memory("index", "large.txt", "small.txt", "-o", "ix", "--memory", "128M") <= 128
    assert peak_memory("delete", "ix", "small.txt", "--memory", "128M") <= 128
    assert rows("postings", "ix", "--term", "field")[0]["count"] == 380_000
