"""Labelled messages, baskets, word lists and queries, as other programs save them."""

import json
import unicodedata
from pathlib import Path

import pytest
from harness import error, output, rows, run
from reading import read, refusal, texts, write

MESSAGES = [
    ("spam", 'Win a "free" prize, now'),
    ("café", "See you at the station"),
    ("spam", "Cash is waiting for you"),
    ("café", "Lunch today or tomorrow"),
    ("spam", "Call to claim your prize"),
]
PLAIN = "".join(f"{label}\t{text}\n" for label, text in MESSAGES)


def quoted(cell):
    return '"' + cell.replace('"', '""') + '"'


def model(name, contents, *options):
    run("train", write(name, contents), "--algorithm", "nb", "-o", "m", *options)
    return Path("m").read_bytes()


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.tsv", "".join(f"{quoted(label)}\t{quoted(text)}\r\n" for label, text in MESSAGES)),
        ("a.tsv", PLAIN.replace("See you at the station", '"See you\nat the station"')),
        ("a.tsv", PLAIN.replace("café", unicodedata.normalize("NFD", "café"), 1)),
        ("a.tsv", PLAIN.replace("spam", "spam\u00a0", 1).replace("café", "\ufeffcafé", 1)),
        ("a.tsv", "label\ttext\n" + PLAIN.replace("café", "\ufefflabel\ttext\ncafé") + "\x1a"),
        ("a.json", json.dumps([{"label": f"{label} ", "text": text} for label, text in MESSAGES])),
    ],
    ids=["quoted", "line in a cell", "decomposed", "unseen ends", "joined", "padded"],
)
def test_labelled_messages_give_the_model_of_the_clean_file(name, contents):
    assert model(name, contents) == model("clean.tsv", PLAIN)


@pytest.mark.parametrize("first", ["v1\tv2", "Метка\tТекст", "标签\t内容", "March export\t"])
def test_a_header_in_other_words_is_not_learnt_as_a_message(first):
    train = ("train", write("a.tsv", f"{first}\n{PLAIN}"), "-o", "m")
    assert "line 1" in error(*train)
    assert "--header yes" in error(*train, "--label-field", 1, "--text-field", 2)
    assert b"3 labels" in run(*train, "--header", "no").stderr
    named = ("--header", "yes", "--label-field", 1, "--text-field", 2)
    assert model("a.tsv", f"{first}\n{PLAIN}", *named) == model("clean.tsv", PLAIN)


@pytest.mark.parametrize("first", ["spam\tWin", "rare\tOne message with a label of its own"])
def test_a_first_message_is_not_taken_for_a_header(first):
    assert b"6 messages" in run("train", write("a.tsv", f"{first}\n{PLAIN}"), "-o", "m").stderr


@pytest.mark.parametrize("typed", ["Spam", "spam.", "ｓｐａｍ"])
def test_labels_that_look_like_one_are_refused(typed):
    message = error("train", write("a.tsv", PLAIN.replace("spam", typed, 1)), "-o", "m")
    assert f"'{typed}'" in message
    assert "look like one" in message
    before = model("clean.tsv", PLAIN)
    assert "look like one" in error("train", "-", "--append", "-o", "m", stdin=f"{typed}\tWin\n")
    assert Path("m").read_bytes() == before


def test_single_letters_may_differ_in_case():
    assert b"2 labels" in run("train", "-", "-o", "m", stdin="a\tsmall\nA\tlarge\n").stderr


@pytest.mark.parametrize("positive", ["Spam", "SPAM", "1.0"])
def test_the_positive_label_is_found_as_other_programs_spell_it(positive):
    model("a.tsv", PLAIN.replace("spam", positive))
    (row,) = rows("predict", "m", "-", "--threshold", 0.001, stdin="see you\n")
    assert row["label"] == positive


def test_joined_tables_lose_their_repeated_headers():
    joined = '"id","text"\r\n1,a\r\n\ufeff"id","text"\r\n2,b\r\n\x1a'
    assert read("a.csv", joined) == [("1", "a"), ("2", "b")]
    assert texts("a.csv", "text\na\ntext\n") == ["a", "text"]


def test_json_that_holds_many_records_in_one_is_refused():
    assert "more than one id" in refusal("a.json", '{"id": [1, 2], "text": ["a", "b"]}')
    wrapped = '{"data": [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]}'
    assert "jq '.data'" in refusal("a.json", wrapped)
    named = ("--text-field", "data.text", "--id-field", "data.id")
    assert "more than one id" in refusal("a.json", wrapped, *named)


def counts(name, contents, *options):
    found = rows("pairs", write(name, contents), "--min-count", 1, *options)
    return [(row["a"], row["b"], row["count"], row["support"]) for row in found]


@pytest.mark.parametrize(
    ("name", "contents", "pair"),
    [
        ("a.csv", "rye bread,thé\nrye\u00a0bread,the\u0301\u200b\n", ("rye bread", "thé")),
        ("a.csv", "茶\u3000,jam\r\n\ufeff茶,jam\r\n\x1a", ("jam", "茶")),
        ("a.dat", "jam thé\nthe\u0301 jam\n", ("jam", "thé")),
        ("a.dat", "jam, tea\ntea, jam\n", ("jam", "tea")),
        ("a.csv", "сок 0,5 л;мёд\nмёд;сок 0,5 л\n", ("мёд", "сок 0,5 л")),
        ("a.csv", "tea, green;jam\njam;tea, green\n", ("jam", "tea, green")),
        ("a.csv", "order,item\n1,a\n1,b\norder,item\n2,a\n2,b\n", ("a", "b")),
    ],
)
def test_baskets_count_as_the_clean_ones(name, contents, pair):
    assert counts(name, contents) == [(*pair, 2, 1)]


@pytest.mark.parametrize(
    "table",
    ["order,sku\n1,a\n1,4.60123E+12\n", "order;sku\n1;a\n1,2E+15;b\n", "a,b\na,b,c\n5E+11,a\n"],
)
def test_a_code_that_a_spreadsheet_rounded_is_refused(table):
    assert "a.csv:3: a spreadsheet has rounded" in error("pairs", write("a.csv", table))


def test_a_url_is_not_an_orders_id():
    table = "order_id,product,url\n1,tea,/tea\n,jam,/shop\n"
    assert "is in no order" in error("pairs", write("a.csv", table))
    order = '{"url": "https://example.org/shop", "items": ["tea", "jam"]}\n'
    assert rows("watch", "--dedupe", "1h", stdin=3 * order)[0]["count"] == 3


def test_orders_without_ids_are_duplicates_only_if_their_input_is():
    monday, tuesday = (output("orders", "-", stdin=f"{day} x\ntea jam\n") for day in "ab")
    assert monday == output("orders", "-", stdin="a x\ntea jam\n")
    counted = rows("watch", "--dedupe", "1h", stdin=monday + tuesday + monday)
    assert [(row["a"], row["b"], row["count"]) for row in counted] == [("jam", "tea", 2)]


@pytest.mark.parametrize(
    "words",
    [
        "the, of, 的",
        "the;of;的\r\n",
        "the，of、的",
        '"the"\r\n"of"\r\n"的"\r\n',
        json.dumps(["the", "of", "的"], ensure_ascii=False, indent=1),
        "['the', 'of', '的']",
        "# A list for tea\rthe\rof\r的\r",
        " | A list for tea\nthe | an article\nof    |tea\n的\n",
        "#\n|\n,\n，\nthe of\n的\ntea,jam\n",
    ],
)
def test_stop_word_files_in_other_forms(words):
    stop = ("--stop-words", write("stop.txt", words))
    assert output("tokens", "-", *stop, stdin="the list of tea 的 article") == "list tea article\n"


@pytest.mark.parametrize(
    ("name", "contents", "options"),
    [
        ("q.tsv", "Query ID\tQuery\r\nq1 \tthé, cat\r\n\t\r\nq2\tdog\r\n", []),
        ("q.tsv", '"q1"\t"thé, cat"\n"q2"\t"dog"\n', []),
        ("q.tsv", "thé cat\tq1\ndog\tq2\n", ["--id-field", 2, "--text-field", 1]),
        ("q.txt", "q1\tthé cat\nq2\tdog\n".encode("latin1"), ["--encoding", "latin1"]),
        ("q.csv", 'query,qid\n"thé, cat",q1\ndog,q2\n', []),
        ("q.csv", "q1;thé, cat\nq2;dog\n", ["--header", "no"]),
        ("q.jsonl", '{"_id": "q1", "text": "thé cat"}\n{"_id": "q2", "text": "dog"}\n', []),
    ],
)
def test_query_files_in_other_forms(name, contents, options):
    run("index", "-", "-o", "ix", stdin="cat\nthé\ndog\nquery\n")
    found = output("search", "ix", "--queries", write(name, contents), "--count", *options)
    assert found == "qid\tcount\nq1\t2\nq2\t1\n"
