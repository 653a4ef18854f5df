"""JSON Lines and JSON."""

import json
import random

import pytest
from harness import run
from input_files import jsonl
from reading import read, refusal, texts, write


def test_usual_names_are_found_in_each_record():
    lines = jsonl(
        [
            {"body": "no", "Text": "c", "abstract": "b", "TITLE": "a", "_id": "no", "ID": 1},
            {"Contents": "d", "_id": {"$oid": "5f"}},
            {"message": ["e", "f"], "url": "https://example.org/"},
            {"text": None, "id": None},
            {"abstract": "g", "id": 2**70},
            "h",
        ]
    )
    assert read("a.ndjson", b"\n" + lines + b" \r\n") == [
        ("1", "a b c"),
        ("5f", "d"),
        ("https://example.org/", "e f"),
        ("a.ndjson:5", ""),
        (str(2**70), "g"),
        ("a.ndjson:7", "h"),
    ]


def test_escapes_and_what_python_writes():
    line = r'{"te\u0078t": "\u0447\ud83c\udf75 \"\\\/", "id": 1.10, "n": [NaN, -Infinity, true]}'
    assert read("a.jsonl", line + '\n{"text": NaN}') == [("1.10", 'ч🍵 "\\/'), ("a.jsonl:2", "")]


def test_escapes_at_every_offset_read_as_python_reads_them():
    choose = random.Random(1).choices
    parts = ["a", "bcd" * 9, "\\", '"', "/", "\b", "\0", "é", "茶", "🍵", "\\u0041"]
    strings = ["".join(choose(parts, k=size)) for size in range(1, 900, 3)]
    lines = "\n".join(json.dumps({"id": text, "text": text}) for text in strings)
    assert read("a.jsonl", lines) == [(text, text) for text in strings]


def test_half_a_surrogate_pair_is_a_replacement_character():
    line = r'{"text": "cut \ud83c", "id": "\udf75\\ud83c\ud83c\udf75"}'
    assert read("a.jsonl", line) == [("\ufffd\\ud83c🍵", "cut \ufffd")]


def test_dots_lead_into_nested_fields():
    lines = jsonl(
        [
            {"post": {"parts": [{"say": "a"}, {"say": "b"}], "key": 7}, "note": "c"},
            {"post.parts.say": "d"},
            {"post": None},
        ]
    )
    fields = ("--text-field", "note", "--text-field", "Post.parts.say", "--id-field", "post.key")
    assert read("a.jsonl", lines, *fields) == [
        ("7", "c a b"),
        ("a.jsonl:2", "d"),
        ("a.jsonl:3", ""),
    ]
    assert "the fields are: post.parts.say, post.key, note" in refusal("a.jsonl", lines)


@pytest.mark.parametrize("option", ["--text-field", "--id-field"])
def test_a_misspelt_field_is_an_error_even_beside_a_right_one(option):
    message = refusal("a.jsonl", '{"a": "tea"}', "--text-field", "a", option, "b")
    assert f'no field "b" for {option}; the fields are: a' in message


def test_skipping_does_not_hide_that_no_record_has_a_text():
    assert "no text field" in refusal("a.jsonl", '{"a": 1}\n{"a": 2}', "--on-error", "skip")


@pytest.mark.parametrize(
    "line",
    [
        b'{"text": "a"',
        b'{"text": "a}',
        b'{"text": "a"} {"text": "b"}',
        b'{"text": "a" "n": 1}',
        b'{"text": "a", "n": [1 2]}',
        b'{"text": "a", "n": tru}',
        b'{"text": "a", "n": }',
        b'{"text": "a\\x"}',
        b'{"text": "a\\u12"}',
        b'{"text": "a"x}',
        b'{"text": "a\tb"}',
        b'{"text": "caf\xe9"}',
        b'{"text": {"a": "b"}}',
        b'{"title": "a"}',
        b'[{"text": "a"}, {"text": "b"}]',
        b"{'text': 'a'}",
        b"12",
    ],
)
def test_a_bad_line_stops_the_job_or_keeps_its_row(line):
    data = b'{"text": "x"}\n' + line + b'\n{"text": "y"}\n'
    assert "a.jsonl:2: " in refusal("a.jsonl", data)
    assert texts("a.jsonl", data, "--on-error", "skip") == ["x", "", "y"]


def test_the_first_few_skips_are_reported():
    name = write("a.jsonl", '{"text": "x"}\n' + "bad\n" * 100)
    said = run("tokens", name, "--on-error", "skip").stderr.decode()
    assert "100 records" in said
    assert "a.jsonl:2: " in said
    assert "a.jsonl:50" not in said


@pytest.mark.parametrize(
    "text",
    [
        '[{"text":"a]"},{"text":"b\\\\"}]',
        ' [\n {"text": "a]"},\n {"text": "b\\\\"},\n]\n',
        '{"text": "a]"}\n{\n "text": "b\\\\"\n}',
        '["a]", "b\\\\"]',
    ],
)
def test_json_is_an_array_or_a_run_of_objects(text):
    assert read("a.json", text) == [("a.json:1", "a]"), ("a.json:2", "b\\")]


@pytest.mark.parametrize(
    ("name", "text", "part"),
    [
        ("a.json", '[{"text":"a"},{"text":"b"}', "record 2: the JSON is cut short"),
        ("a.json", '[{"text":"a"},', "cut short"),
        ("a.json", "[", "cut short"),
        ("a.json", '["a"]\n["b"]\n', "--input-format jsonl"),
        ("a.json", '["a",,"b"]', "record 2: "),
        ("a.json", "id,text\n", "must start with"),
        ("a.jsonl", '[\n{"text":"a"}\n]', "--input-format json"),
    ],
)
def test_wrong_structure_is_named(name, text, part):
    assert part in refusal(name, text)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_nesting_is_limited(name):
    def nested(depth):
        return '{"text":"a","n":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    assert texts(name, nested(1000)) == ["a"]
    for depth in (1001, 1_000_000):
        assert "limit of 1,000" in refusal(name, nested(depth))
