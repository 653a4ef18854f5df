"""Avro container files, against fastavro."""

import io
import json
import uuid
from decimal import Decimal

import fastavro
import pytest
from harness import error, stats
from input_files import AVRO_CODECS, SYNC, avro
from reading import corpus, expected, read, records, refusal, texts


def encoded(schema, value):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, schema, value)
    return out.getvalue()


def container(schema, *blocks, codec="null"):
    """A file of blocks, each a count and its bytes."""
    metadata = {"avro.schema": json.dumps(schema).encode(), "avro.codec": codec.encode()}
    header = b"Obj\x01" + encoded({"type": "map", "values": "bytes"}, metadata) + SYNC
    return header + b"".join(
        encoded("long", n) + encoded("bytes", data) + SYNC for n, data in blocks
    )


def record(**types):
    fields = [{"name": name, "type": kind} for name, kind in types.items()]
    return {"type": "record", "name": "R", "fields": fields}


@pytest.mark.parametrize("codec", AVRO_CODECS)
def test_every_codec(codec):
    documents = [*corpus(3000), {"id": "long", "text": "tea " * 200_000}]
    assert read("a.avro", avro(documents, codec)) == expected(documents)


@pytest.mark.parametrize("codec", AVRO_CODECS)
def test_truncation_and_damage_are_errors(codec):
    data = avro(corpus(1000), codec)
    for size in (0, 3, 40, len(data) // 2, len(data) - 1):
        assert "a.avro: " in refusal("a.avro", data[:size], "--on-error", "skip")
    assert "sync marker" in refusal("a.avro", data[:-16] + bytes(16))
    if codec != "null":
        assert "damaged" in refusal("a.avro", container("string", (1, b"\xff" * 40), codec=codec))


def test_every_type_is_read_or_passed():
    inner = {"type": "record", "name": "other.In", "fields": [{"name": "say", "type": "string"}]}
    decimal = {"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 3}
    cases = {
        "nothing": ("null", None, ""),
        "flag": ("boolean", True, "true"),
        "small": ("int", -7, "-7"),
        "big": ("long", -(2**63), str(-(2**63))),
        "single": ("float", 0.1, "0.1"),
        "double": ("double", 1e100, "1e+100"),
        "raw": ("bytes", "чай".encode(), "чай"),
        "fixed": ({"type": "fixed", "name": "Two", "size": 2}, b"ab", "ab"),
        "again": ("test.Two", b"cd", "cd"),
        "kind": ({"type": "enum", "name": "Kind", "symbols": ["A", "B"]}, "B", "B"),
        "maybe": (["null", "Kind"], "A", "A"),
        "price": (decimal, Decimal("-0.050"), "-0.050"),
        "list": ({"type": "array", "items": inner}, [{"say": "a"}, {"say": "b"}], "a b"),
        "map": (
            {"type": "map", "values": "other.In"},
            {"x": {"say": "no"}, "y": {"say": "c"}},
            "c",
        ),
    }
    row = {name: value for name, (_, value, _) in cases.items()}
    data = avro([row, row], types={name: kind for name, (kind, _, _) in cases.items()})
    for name, (_, _, text) in cases.items():
        path = {"list": "list.say", "map": "map.y.say"}.get(name, name)
        assert texts("a.avro", data, "--text-field", path) == [text, text]


def test_a_fixed_uuid_is_an_id():
    key = uuid.UUID(int=2**127 + 12345)
    schema = record(
        id={"type": "fixed", "name": "U", "size": 16, "logicalType": "uuid"}, text="null"
    )
    assert read("a.avro", container(schema, (1, key.bytes))) == [(str(key), "")]


def test_empty_blocks_and_sized_arrays():
    schema = record(text={"type": "array", "items": "string"})
    sized = b"\x03\x08\x02a\x02b" + b"\x02\x02c" + b"\x00"
    data = container(schema, (0, b""), (1, sized), (0, b""), (1, b"\x00"))
    assert read("a.avro", data) == [("a.avro:1", "a b c"), ("a.avro:2", "")]
    assert texts("a.avro", container("string", (1, b"\x02a"))) == ["a"]


def test_bytes_follow_the_encoding():
    data = avro(
        [{"filename": "я", "contents": "чай".encode("cp1251")}], types={"contents": "bytes"}
    )
    assert "a.avro: record 1: the text is not UTF-8" in refusal("a.avro", data)
    assert read("a.avro", data, "--encoding", "windows-1251") == [("я", "чай")]


@pytest.mark.parametrize(
    ("data", "part"),
    [
        (container("string", (2, b"\x02a")), "record 2: the data is cut short"),
        (container("string", (1, b"\x02a\x02b")), "more than its records"),
        (container(["null", "string"], (1, b"\x04")), "does not match its schema"),
        (container(record(text="Other")), 'unknown type "Other"'),
        (container({"type": "record"}), "schema is not valid"),
        (container("string", codec="lzo"), 'codec "lzo"'),
        (container(record(text="R"), (1, b"")), "limit of 1,000"),
        (container(record(text="null"), (2**60, b"")), "impossible count"),
        (container("string") + encoded("long", 1) + encoded("long", 2**40), "limit of 1 GiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(data, part):
    assert part in refusal("a.avro", data)


def test_countless_empty_items_cost_nothing():
    schema = record(many={"type": "array", "items": "null"}, text="string")
    assert texts("a.avro", container(schema, (1, encoded("long", 2**60) + b"\x00\x02a"))) == ["a"]


def test_files_of_other_implementations(data):
    paths = {path.stem: path for path in (data / "avro").glob("*.avro")}
    assert stats("tokens", paths.pop("syncInMeta"), "--text-field", "First")["documents"] == 6001
    assert "there are no fields" in error("tokens", paths.pop("no-fields"))
    assert len(paths) >= 10
    for name, path in paths.items():
        # fastavro needs a further package for zstandard.
        with paths["weather" if name == "weather-zstd" else name].open("rb") as file:
            rows = list(fastavro.reader(file))
        if name == "recursive":
            rows = [{"next.value": row["next"]["value"] if row["next"] else ""} for row in rows]
        for field in rows[0]:
            ours = [text for _, text in records(path, "--text-field", field)]
            assert ours == [str(row[field]) for row in rows], name
