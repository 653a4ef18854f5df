"""Documents from iterables, Arrow columns, tables and files."""

import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from harness import write_jsonl
from samples import as_rows, assert_same_matrix, texts
from thresher import CountVectorizer, Error, Files, Index, keywords, tokens

TEXTS = ["", "tiny", "twelve bytes", "thirteen byte", "北京图书馆 Ёлка", *texts(2000)]


def chunked(values, kind):
    """With chunks that are empty, and that start inside their buffers."""
    padded = pa.array([None] * 3 + values).cast(kind)
    return pa.chunked_array([padded[3:5], padded[5:5], padded[5:1500], padded[1500:]])


def parquet_stream(values):
    pyarrow.parquet.write_table(pa.table({"n": range(len(values)), "Body": values}), "t.parquet")
    file = pyarrow.parquet.ParquetFile("t.parquet")
    return pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches(300))


FORMS = {
    "tuple": tuple,
    "generator": lambda values: (value for value in values),
    "bytes": lambda values: [value.encode() for value in values],
    "numpy": np.array,
    "dicts": lambda values: ({"n": 1, "text": value} for value in values),
    "pandas": pd.Series,
    "pandas objects": lambda values: pd.Series(values, dtype=object),
    "pandas frame": lambda values: pd.DataFrame({"n": 1, "text": values}),
    "polars": pl.Series,
    "polars slice": lambda values: pl.Series([None, *values])[1:],
    "polars categories": lambda values: pl.Series(values, dtype=pl.Categorical),
    "polars frame": lambda values: pl.DataFrame({"only": values}),
    "arrow array": pa.array,
    "arrow table": lambda values: pa.table({"content": values}),
    "string": lambda values: chunked(values, pa.string()),
    "large_string": lambda values: chunked(values, pa.large_string()),
    "string_view": lambda values: chunked(values, pa.string_view()),
    "binary": lambda values: chunked(values, pa.binary()),
    "dictionary": lambda values: chunked(values, pa.dictionary(pa.uint16(), pa.string())),
    "parquet": parquet_stream,
    "path": lambda values: Path(write_jsonl("t.jsonl", ({"text": value} for value in values))),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same(form):
    assert tokens(form(TEXTS)) == tokens(TEXTS)
    for options in ({}, {"token_pattern": r"\S+"}):
        counts = CountVectorizer(**options).fit_transform(form(TEXTS))
        assert_same_matrix(counts, CountVectorizer(**options).fit_transform(TEXTS))


@pytest.mark.parametrize("form", [list, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("before", [1, len(TEXTS)])
def test_a_missing_document_is_named(form, before):
    with pytest.raises(Error, match=f"document {before} is missing"):
        keywords(form([*TEXTS[:before], None, "more"]))


def test_other_faults_are_named():
    for documents, kind, message in [
        ("a text", TypeError, "single string"),
        (["a", 5], TypeError, "document 1 is of type int"),
        ([b"\xff"], Error, "document 0 is not UTF-8"),
        (pa.array([1.5]), TypeError, "Arrow type 'g'"),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}), Error, "text_field"),
        (Path("absent.txt"), FileNotFoundError, "absent.txt"),
    ]:
        with pytest.raises(kind, match=message):
            keywords(documents)
    with pytest.raises(Error, match="fewer ids"):
        keywords(TEXTS, ids=range(len(TEXTS) - 1))
    with pytest.raises(Error, match="more ids"):
        keywords(["a"], ids=["x", "y"])


def test_a_lone_surrogate_separates_words():
    assert tokens("red\ud83dkite") == ["red", "kite"]


def test_the_error_of_a_generator_or_a_stream_comes_through():
    def failing(values):
        yield from values
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        keywords(failing(TEXTS))
    batch = pa.record_batch({"text": TEXTS})
    with pytest.raises(KeyError, match="mine"):
        keywords(pa.RecordBatchReader.from_batches(batch.schema, failing([batch])))


def test_a_generator_stays_on_the_calling_thread():
    """SQLite refuses any other."""
    database = sqlite3.connect(":memory:")
    database.execute("create table notes (text)")
    database.executemany("insert into notes values (?)", [[text] for text in TEXTS])
    assert tokens(text for (text,) in database.execute("select * from notes")) == tokens(TEXTS)
    database.close()


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, dict])
def test_the_columns_of_a_table(make):
    table = make({"No": [7, 9], "title": ["Birds", None], "story": ["red kite", "blue whale"]})
    index = Index.build(table, text_field="story", id_field="no")
    assert [index[id][:3] for id in index] == [("7", "red kite", "Birds"), ("9", "blue whale", "")]
    assert index.search("bird")[0].id == "7"


def test_paths_of_several_kinds():
    Path("notes").mkdir()
    Path("notes/-a.txt").write_text("red kite")
    Path("notes/b.txt").write_text("blue whale")
    expected = as_rows(keywords(Path("notes")))
    assert {row["id"] for row in expected} == {"notes/-a.txt", "notes/b.txt"}
    for files in (iter(sorted(Path("notes").glob("*"))), Files("notes/-a.txt", "notes/b.txt")):
        assert as_rows(keywords(files)) == expected


def test_skipped_records_give_a_warning():
    Path("t.jsonl").write_text('{"text": "red kite"}\n{broken\n')
    with pytest.warns(UserWarning, match="t.jsonl:2"):
        assert keywords(Path("t.jsonl"), on_error="skip")["keyword"] == ["red kite"]
