"""write_seeds.py FOLDER: writes small valid files, a subfolder for each fuzzer to start from."""

import sys
from pathlib import Path

import input_files as files

FLAT = [
    {"id": "1", "label": "ham", "text": 'tea, "jam"\nand\tbread'},
    {"id": "2", "label": "spam", "text": "чай 茶 \\ 🍵"},
]
NESTED = [
    {"id": 1.5, "text": None, "items": [{"name": "tea", "next": None}], "more": {"a": b"\x01"}},
    {"id": 2, "text": "jam", "items": [{"name": "x", "next": {"name": "y"}}], "more": {}},
]
ITEM = [{"name": "name", "type": "string"}, {"name": "next", "type": ["null", "Item"]}]
TYPES = {
    "id": ["long", "double", {"type": "enum", "name": "E", "symbols": ["A"]}],
    "text": ["null", "string", {"type": "bytes", "logicalType": "decimal", "precision": 4}],
    "items": {"type": "array", "items": {"type": "record", "name": "Item", "fields": ITEM}},
    "more": {"type": "map", "values": {"type": "fixed", "name": "F", "size": 1}},
}
JSON = [*FLAT, *({**record, "more": [True, {}]} for record in NESTED), "text", ["a", 1]]
TEXT = "tea\r\n\nчай 茶 🍵\n"
PAGE = b"""<!DOCTYPE html><meta charset="gbk"><title>\xb2\xe8 &amp;</title><style>p{}</style>
<p hidden>a<b>c</p><table><tr><td>d<select><option>e</table><svg><title>f</title></svg><!-- g -->"""

SEEDS = {
    "text": [
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "gb18030")),
        *(compress(TEXT.encode()) * 2 for compress in files.COMPRESSORS.values()),
    ],
    "lines": [TEXT.encode() * 9, b"a\rb\r", b"ham\ttea\n" * 7],
    "jsonl": [files.jsonl(JSON), files.jsonl(FLAT)],
    "json": [files.json_array(JSON), files.jsonl(FLAT)],
    "csv": [files.table(FLAT), b"Title;;\n\n" + files.table(FLAT, ";"), b'a,"b"\nc\n'],
    "tsv": [files.table(FLAT, "\t"), b'ham\t"tea\nspam\ta\tb\n'],
    "avro": [files.avro(NESTED, types=TYPES), *(files.avro(FLAT, c) for c in files.AVRO_CODECS)],
    "seqfile": [
        files.sequence_file(FLAT, value_class="BytesWritable"),
        *(files.sequence_file(FLAT, codec, n) for codec in files.HADOOP_CODECS for n in (0, 2)),
    ],
    "html": [PAGE, PAGE.replace(b"\xb2\xe8", b"tea")],
}

for name, seeds in SEEDS.items():
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed-{number}").write_bytes(seed)
