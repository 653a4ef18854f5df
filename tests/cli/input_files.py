"""Writes records, which are dictionaries, in each input format. Independent of thresher's code."""

import bz2
import csv
import gzip
import io
import json
import lzma
import struct
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import cramjam
import fastavro
import zstandard

Records = Sequence[Mapping[str, Any]]

COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gz": lambda data: gzip.compress(data, 6),
    "zst": zstandard.compress,
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=1),
}
AVRO_CODECS = ["null", "deflate", "snappy", "zstandard", "bzip2", "xz"]


def jsonl(records: Records) -> bytes:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def json_array(records: Records) -> bytes:
    return json.dumps(records, ensure_ascii=False, indent=1).encode()


def table(records: Records, delimiter: str = ",") -> bytes:
    out = io.StringIO()
    writer = csv.DictWriter(out, list(records[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(records)
    return out.getvalue().encode()


def avro(records: Records, codec: str = "null", types: Mapping[str, Any] | None = None) -> bytes:
    """Fields are strings, unless `types` says otherwise."""
    fields = [{"name": name, "type": (types or {}).get(name, "string")} for name in records[0]]
    schema = {"type": "record", "name": "Row", "namespace": "test", "fields": fields}
    out = io.BytesIO()
    if codec != "zstandard":
        fastavro.writer(out, schema, records, codec)
        return out.getvalue()
    # fastavro needs a further package for this codec, so its plain blocks are compressed here.
    blocks: Iterable[Any] = fastavro.block_reader(io.BytesIO(avro(records, "null", types)))
    metadata = {"avro.schema": json.dumps(schema).encode(), "avro.codec": b"zstandard"}
    out.write(b"Obj\x01")
    fastavro.schemaless_writer(out, {"type": "map", "values": "bytes"}, metadata)
    out.write(SYNC)
    for block in blocks:
        fastavro.schemaless_writer(out, "long", block.num_records)
        fastavro.schemaless_writer(out, "bytes", zstandard.compress(block.bytes_.getvalue()))
        out.write(SYNC)
    return out.getvalue()


def _hadoop_snappy(data: bytes) -> bytes:
    parts = [data[start : start + 1000] for start in range(0, len(data), 1000)]
    blocks = [bytes(cramjam.snappy.compress_raw(part)) for part in parts]
    return _int(len(data)) + b"".join(_int(len(block)) + block for block in blocks)


HADOOP_CODECS: dict[str, Callable[[bytes], bytes]] = {
    "DefaultCodec": zlib.compress,
    "GzipCodec": gzip.compress,
    "BZip2Codec": bz2.compress,
    "SnappyCodec": _hadoop_snappy,
    "ZStandardCodec": zstandard.compress,
}
SYNC = bytes(range(200, 216))


def _int(number: int) -> bytes:
    return struct.pack(">i", number)


def _length(number: int) -> bytes:
    size = (number.bit_length() + 7) // 8
    return bytes([number]) if number < 128 else bytes([144 - size]) + number.to_bytes(size, "big")


def _text(data: bytes) -> bytes:
    return _length(len(data)) + data


def _columns(items: Iterable[bytes]) -> list[bytes]:
    listed = list(items)
    return [b"".join(_length(len(item)) for item in listed), b"".join(listed)]


def sequence_file(
    records: Records, codec: str | None = None, block: int = 0, value_class: str = "Text"
) -> bytes:
    """Ids and texts. A codec is applied to blocks of `block` records, or else to each value."""
    wrap = _text if value_class == "Text" else lambda data: _int(len(data)) + data
    pairs = [(_text(record["id"].encode()), wrap(record["text"].encode())) for record in records]
    compress = HADOOP_CODECS[codec] if codec else bytes
    parts = [b"SEQ\x06"]
    parts += [_text(f"org.apache.hadoop.io.{name}".encode()) for name in ("Text", value_class)]
    parts.append(bytes([codec is not None, block > 0]))
    if codec:
        parts.append(_text(f"org.apache.hadoop.io.compress.{codec}".encode()))
    parts += [_int(1), _text(b"made by"), _text(b"a test"), SYNC]
    for start in range(0, len(pairs), block or 50):
        run = pairs[start : start + (block or 50)]
        parts += [_int(-1), SYNC]
        if block:
            columns = _columns(key for key, _ in run) + _columns(value for _, value in run)
            parts += [_length(len(run)), *(_text(compress(column)) for column in columns)]
            continue
        for key, value in run:
            stored = compress(value)
            parts += [_int(len(key) + len(stored)), _int(len(key)), key, stored]
    return b"".join(parts)


# By extension.
WRITERS: dict[str, Callable[[Records], bytes]] = {
    "jsonl": jsonl,
    "json": json_array,
    "csv": table,
    "tsv": lambda records: table(records, "\t"),
    "avro": avro,
    "seq": sequence_file,
}
