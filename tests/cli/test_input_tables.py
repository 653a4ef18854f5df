"""CSV and TSV, as programs and people write them."""

import csv

import pytest
from harness import error, run, stats
from reading import read, records, refusal, texts, write

CLEAN = [("1", 'tea, "hot"'), ("007", "jam and bread")]
ROWS = '1,"tea, ""hot"""\n007,"jam\nand bread"\n'
FORMS = {
    "plain": "id,text\n" + ROWS,
    "crlf": ("id,text\n" + ROWS).replace("\n", "\r\n"),
    "cr": 'id,text\r1,"tea, ""hot"""\r007,"jam\nand bread"\r',
    "no last line end": "id,text\n" + ROWS[:-1],
    "semicolons": 'id;text\n1;"tea, ""hot"""\n007;jam and bread\n',
    "tabs": 'id\ttext\n1\ttea, "hot"\n007\tjam and bread\n',
    "separator line": 'sep=;\nid;text\n1;tea, "hot"\n007;jam and bread\n',
    "case and spaces": ' ID , "TEXT"\n 1 , "tea, ""hot""" \n007, jam and bread\n',
    "title": "Pantry, March\n\nid,text\n" + ROWS,
    "padded title": "Message,\nid,text\n" + ROWS,
    "empty rows": "\n,\nid,text\n,\n" + ROWS + '\n  \n"",""\n',
    "empty columns": ',id,,text,\n,1,,"tea, ""hot""",\n,007,,jam and bread,,,\n',
    "better names": 'body,_id,text,id\nx,y,"tea, ""hot""",1\nx,y,jam and bread,007\n',
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_read_as_the_clean_one(form):
    assert read("a.csv", FORMS[form]) == CLEAN


def test_the_summary_says_how_a_table_was_read():
    said = run("tokens", write("a.csv", FORMS["separator line"])).stderr.decode()
    assert "as csv (header on line 2, semicolons)" in said
    assert "text from text; id from id" in said


def test_ids_default_to_the_url_and_then_the_line():
    table = 'Report\nurl,text\n,"a\nb"\nhttps://example.org/,c\n\n,\n,d\n'
    assert read("a.csv", table) == [
        ("a.csv:3", "a b"),
        ("https://example.org/", "c"),
        ("a.csv:8", "d"),
    ]


def test_an_empty_text_keeps_its_row():
    assert texts("a.csv", 'text\na\n""\nb\n') == ["a", "", "b"]
    assert texts("a.csv", "id,text\n1,\n2,b\n") == ["", "b"]
    assert texts("a.csv", "id,text\n") == texts("a.csv", "") == []


def test_fields_are_chosen_by_name_or_number():
    table = "Номер,Title,Отзыв,Text\n1,t,r,x\n"
    assert read("a.csv", table) == [("a.csv:2", "t x")]
    assert texts("a.csv", table, "--titles", "no") == ["x"]
    chosen = ("--text-field", "ОТЗЫВ", "--text-field", "2", "--id-field", "1")
    assert read("a.csv", table, *chosen) == [("1", "r t")]
    assert texts("a.csv", "a,b\nc,d\n", "--text-field", "2") == ["b", "d"]
    assert texts("a.csv", "a,b\nc,d\n", "--text-field", "2", "--header", "yes") == ["d"]
    assert texts("a.csv", "id,text\nc,d\n", "--header", "no") == ["text", "d"]


@pytest.mark.parametrize(
    ("table", "options", "parts"),
    [
        ("id,title,review\n1,a,b\n", [], ["the fields are: id, title, review", "--text-field"]),
        ("id,text\n1,a\n", ["--id-field", "key"], ['no field "key" for --id-field']),
        ("id,text\n1,a\n", ["--text-field", "3"], ['no field "3"']),
        ("a,b\nc,d\n", [], ["No header was found", "--header"]),
        ("a,b\nid,text\n1,c\n", [], ["Line 2 may be the header"]),
        ("text,text\na,b\n", [], ["columns 1 and 2 are both named", "--text-field"]),
        ("id,text\n1,a\n2,b, c\n", [], ["a.csv:3: the row has 3 cells", "--on-error skip"]),
        ("id,text\n1,a\nb\n", [], ["a.csv:3: the row ends before column 2"]),
        ('id,text\n1,"a\n2,b\n', [], ["a.csv:2: a quoted cell is not closed"]),
        ('id,text\n1,"a \\"b\\" c"\n', [], ["a.csv:2:", "doubled"]),
    ],
)
def test_what_is_ambiguous_is_named(table, options, parts):
    message = refusal("a.csv", table, *options)
    assert [part for part in parts if part not in message] == []


def test_a_stray_quote_costs_one_row():
    table = 'id,text\n1,"a\n2,b\n3,"c"\n'
    assert read("a.csv", table, "--on-error", "skip") == [("a.csv:2", ""), ("2", "b"), ("3", "c")]


def test_tsv_without_a_header_is_label_and_text():
    assert texts("a.tsv", 'ham\t"a\nspam\ttext\nham\tb"\tc\n') == ['"a', "text", 'b" c']
    assert texts("a.tsv", "tea\njam\n") == ["tea", "jam"]
    assert read("a.tsv", "q1\ta\tb\n", "--id-field", "1") == [("q1", "a b")]
    assert texts("a.tsv", "x\ta\t5\ny\tb\t6\n", "--text-field", "2") == ["a", "b"]
    assert "a.tsv:2: the row ends" in refusal("a.tsv", "ham\ta\nspam b\n")


def test_tsv_with_a_header_is_quoted_only_if_its_quotes_pair_up():
    assert texts("a.tsv", 'id\ttext\n1\t"a\n""b"""\n') == ['a "b"']
    unquoted = 'id\ttext\n1\t"a\n2\tb"\n3\t"c" d\n'
    assert texts("a.tsv", unquoted) == ['"a', 'b"', '"c" d']
    assert read("a.tsv", FORMS["plain"]) == CLEAN


def test_late_quotes_in_tsv_do_not_swallow_rows():
    opening = "id\ttext\n" + "1\ttea and jam\n" * 10_000
    message = refusal("a.tsv", opening + '2\t"a\n3\tb\n4\ta 5"\n')
    assert "a.tsv:10002: quotes join 3 lines" in message
    assert texts("a.tsv", opening + '2\t"a\nb"\n')[-1] == "a b"


def test_a_very_wide_table():
    def wide(width):
        return "".join(f"c{number}," for number in range(width)) + "text\n" + "," * width + "tea\n"

    assert texts("a.csv", wide(50_000)) == ["tea"]
    assert "limit of 1 MiB" in refusal("a.csv", "text," + wide(200_000))


def test_the_published_sms_collection(data):
    path = data / "as-published/SMSSpamCollection.txt"
    assert stats("tokens", path, "--input-format", "tsv")["documents"] == 5574
    with_header = write("a.tsv", b"label\ttext\n" + path.read_bytes())
    assert [text for _, text in records(with_header)] == [
        text for _, text in records(path, "--input-format", "tsv")
    ]


def test_the_published_spam_csv(data):
    path = data / "as-published/spam.csv"
    assert "--encoding" in error("tokens", path)
    with path.open(encoding="latin1", newline="") as file:
        cells = [b" ".join(row["v2"].encode().split()).decode() for row in csv.DictReader(file)]
    assert len(cells) == 5572
    assert [
        text for _, text in records(path, "--encoding", "latin1", "--text-field", "v2")
    ] == cells
