"""`search`: the query syntax, scores, snippets and forms of output."""

import json
import math
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from harness import BINARY, error, output, rows, run, stats, write_jsonl


def make(*texts, options=()):
    """An index of texts or records, whose ids count from 1."""
    records = [text if isinstance(text, dict) else {"text": text} for text in texts]
    write_jsonl("in.jsonl", ({"id": str(n), **record} for n, record in enumerate(records, 1)))
    run("index", "in.jsonl", "-o", "ix", "--replace", *options)


def found(query, *options):
    """The numbers of the documents that match, in their own order."""
    command = [BINARY, "search", "ix", "--format", "jsonl", *options, "--", query]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == (0 if done.stdout else 1), done.stderr.decode()
    return sorted(int(json.loads(line)["id"]) for line in done.stdout.splitlines())


def marked(text, ranges):
    return [text.encode()[begin:end].decode() for begin, end in ranges]


def test_a_phrase_includes_its_stop_words():
    make("king of the hill", "king on a hill", "king hill")
    assert found('"king of the hill"') == [1]
    for quoted in ("“king hill”", "«king hill»", "x「king hill」", '"«king» hill"'):
        assert found(quoted) == [3]
    assert found("»king «hill") == found("king hill")


@pytest.mark.parametrize(
    "query", ["北京", '"大学"', '"图书"', '"大学图书"', '"京大"', "圖書館", "北京*", "+北京大学"]
)
def test_chinese_is_found_however_it_segments(query):
    make("北京大学图书馆", "上海的天气")
    assert found(query) == [1]


def test_a_chinese_word_needs_its_characters_in_a_row():
    make("北京大学图书馆", "京城以北", "他在东北。京剧很好", "北\n京", "东北的京剧")
    assert found("北京") == [1, 4]
    assert found("北京 -图书") == [4]
    assert found('"东北，京剧"') == [3]
    assert found("北京的图书馆") == [1, 4]


def test_russian_is_stemmed_and_folded():
    make("Зелёные ёлки в лесу", "зеленая трава")
    assert found("елка") == [1]
    assert found("зелёный") == [1, 2]
    assert found("зелены*") == [1, 2]


def test_scores_are_bm25():
    make("red kite", "blue whale")
    (hit,) = rows("search", "ix", "kite", "--explain")
    assert (hit["id"], hit["score"]) == ("1", pytest.approx(math.log(2), abs=1e-10))
    assert hit["explanation"]["terms"][0]["idf"] == pytest.approx(math.log(2))

    make("the kite and the kite string", "blue whale", "kite")
    scores = [hit["score"] for hit in rows("search", "ix", "kite", "--k1", 2, "--b", 0.5)]
    expected = [
        math.log(1.6) * tf * 3 / (tf + 2 * (0.5 + length / 4)) for tf, length in [(2, 3), (1, 1)]
    ]
    assert scores == pytest.approx(expected, abs=1e-10)
    assert rows("search", "ix", "kite blue kites") == rows("search", "ix", "kite blue")


def test_ties_go_to_the_earlier_document_on_every_page():
    make(*["same words"] * 300)
    assert [hit["id"] for hit in rows("search", "ix", "words", "-k", 3)] == ["1", "2", "3"]
    assert [hit["id"] for hit in rows("search", "ix", "words", "-k", 2, "--offset", 3)] == [
        "4",
        "5",
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cat dog", [1, 2, 3, 4]),
        ("+cat dog", [1, 3]),
        ("cat -dog", [1]),
        ("cat AND dog", [3]),
        ("cat and dog", [1, 2, 3, 4]),
        ("cat NOT dog", [1]),
        ("NOT dog AND cat", [1]),
        ("cat AND (NOT dog)", [1]),
        ("fox OR cat AND dog", [3, 4, 5]),
        ("(fox OR cat) AND dog", [3, 4]),
        ("cat OR fox NOT dog", [1, 3, 5]),
        ("cat OR fox -dog", [1, 5]),
        ("cat fox NOT dog", [1, 5]),
        ("dog -(cat fox)", [2]),
        ("dog AND NOT NOT fox", [4]),
        ("+cat-dog", [3]),
        ("dog -cat-dog", [2, 4]),
        ("cat - fox +", [1, 3, 4, 5]),
        ("the cat", [1, 3]),
        ("the", [5]),
        ("+the cat", [5]),
        ("the -cat", [5]),
        ("ca* -d*", [1]),
        ("", []),
        ("?!", []),
        ('cat ""', [1, 3]),
    ],
)
def test_operators(query, expected):
    make("cat", "dog", "cat dog", "dog fox", "the fox")
    assert found(query) == expected


def test_syntax_off_takes_only_words():
    make("cat", "dog")
    assert found('-cat AND ("', "--syntax", "off") == [1]


def test_proximity():
    make(
        "near by", "near x by", "by near", "near x y z by", "near", {"title": "near", "text": "by"}
    )
    assert [found(f'"near by"~{slack}') for slack in (0, 1, 2, 3, 500)] == [
        [1],
        [1, 2],
        [1, 2, 3],
        [1, 2, 3, 4],
        [1, 2, 3, 4],
    ]
    assert found('"near near"~9') == []


def test_a_prefix_may_reach_past_the_stem():
    make("a university", "running late", "the runway", "unit")
    assert found("universit*") == [1]
    assert found("RUNN*") == [2]
    assert found("run*") == [2, 3]


@pytest.mark.parametrize(
    ("query", "column", "cause"),
    [
        ('cat "dog', 4, "quote is not closed"),
        ("cat (dog", 4, "( is not closed"),
        ("cat (", 4, "( is not closed"),
        ("cat) dog", 3, "closes nothing"),
        ("cat ()", 5, "empty"),
        ("cat AND", 4, "AND needs a word after"),
        ("cat AND OR dog", 4, "AND needs a word after"),
        ("OR cat", 0, "OR needs a word before"),
        ('"a b"~x', 5, "needs a number"),
        ("cat *og", 4, "can only end a word"),
        ("NOT cat", 0, "only leaves documents out"),
        ("cat OR NOT dog", 7, "each side of OR"),
        ('北京 "大学', 5, "at character 4"),
    ],
)
def test_a_malformed_query_is_pointed_at(query, column, cause):
    make("cat")
    done = run("search", "ix", query, status=2)
    message, shown, pointer = done.stderr.decode().splitlines()
    assert cause in message
    assert (shown, pointer, done.stdout) == (f"  {query}", "  " + " " * column + "^", b"")


def test_limits():
    make("cat")
    assert found("cat " * 10_000) == [1]
    assert found("(" * 1000 + "cat" + " x)" * 1000) == [1]
    assert "10,000 terms" in error("search", "ix", "cat " * 10_001)
    assert "1,000 levels" in error("search", "ix", "(" * 1001 + "cat" + ")" * 1001)
    assert "100 prefixes" in error("search", "ix", "c* " * 101)
    assert "not UTF-8" in error("search", "ix", "caf\udce9")


def test_highlights_are_bytes_of_the_original_text():
    make("ﬁne İzmir tea", "圖書館開門", "A king. The King of the hill, kings!")
    assert rows("search", "ix", "tea")[0]["highlights"] == [[13, 16]]
    assert rows("search", "ix", "图书")[0]["highlights"] == [[0, 6]]
    assert rows("search", "ix", "图书")[0]["snippet"] == "圖書館開門"
    assert rows("search", "ix", '"king of" -tea')[0]["highlights"] == [[12, 16], [17, 19]]
    assert rows("search", "ix", "kin*")[0]["highlights"] == [[2, 6], [12, 16], [30, 35]]


def test_a_title_has_its_own_highlights():
    make({"title": "On tea", "url": "https://example.org/1", "text": "Green tea"})
    (hit,) = rows("search", "ix", "tea")
    assert (hit["title"], hit["url"]) == ("On tea", "https://example.org/1")
    assert (hit["highlights"], hit["title_highlights"]) == ([[6, 9]], [[3, 6]])
    assert found('"tea green"') == []


@pytest.mark.parametrize("filler", ["some filler\n", "слова ", "填充"])
def test_the_snippet_is_where_most_of_the_query_is(filler):
    text = f"kite {filler * 200} red\tkite {filler * 200}"
    make(text)
    (hit,) = rows("search", "ix", "red kite")
    assert " red kite " in hit["snippet"]
    assert hit["snippet"][0] == hit["snippet"][-1] == "…"
    assert len(hit["snippet"].encode()) < 220
    assert marked(text, hit["highlights"]) == ["kite", "red", "kite"]


def test_without_stored_text_there_are_no_snippets():
    make({"title": "Tea", "text": "green"}, options=["--no-store"])
    (hit,) = rows("search", "ix", "green")
    assert (hit["title"], hit["snippet"], hit["highlights"]) == ("Tea", "", [])


def test_counts_and_exit_status():
    make("cat", "cat dog", "dog")
    assert output("search", "ix", "cat", "--count") == "2\n"
    assert output("search", "ix", "+cat", "+dog", "--count") == "1\n"
    assert output("search", "ix", "fox", "--count", status=1) == "0\n"
    assert output("search", "ix", "fox", status=1) == "id\tscore\tsnippet\n"
    assert "count 1, df 2" in output("search", "ix", "cat", "--explain")


def test_batches_of_queries():
    make("cat", "cat dog", "dog")
    Path("queries.tsv").write_bytes(b"\xef\xbb\xbfq1\tcat -dog\r\n\r\nq2\tfox\r\nq3\tdog (\r\n")
    batch = ("search", "ix", "--queries", "queries.tsv")
    lines = [line.split() for line in output(*batch, "-k", 2, "--format", "trec").splitlines()]
    assert [(*line[:4], line[5]) for line in lines] == [
        ("q1", "Q0", "2", "1", "thresher"),
        ("q1", "Q0", "1", "2", "thresher"),
        ("q3", "Q0", "3", "1", "thresher"),
        ("q3", "Q0", "2", "2", "thresher"),
    ]
    assert output(*batch, "--count") == "qid\tcount\nq1\t3\nq2\t0\nq3\t2\n"
    assert stats(*batch)["queries"] == 3
    assert "queries.tsv:4: query, at character 5" in error(*batch, "--syntax", "on")
    assert "-:1: there is no tab" in error("search", "ix", "--queries", "-", stdin="cat\n")
    assert "white space" in error(
        "search", "ix", "--queries", "-", "-o", "x.trec", stdin="a b\tcat"
    )


def test_cranfield(data):
    folder = data / "search/cranfield"
    run("index", folder / "docs.jsonl", "-o", "ix")
    grades = defaultdict(dict)
    for query, _, document, grade in map(
        str.split, (folder / "qrels.txt").read_text().splitlines()
    ):
        grades[query][document] = int(grade)
    gains = defaultdict(list)
    for hit in rows("search", "ix", "--queries", folder / "queries.tsv"):
        gains[hit["qid"]].append(grades[hit["qid"]].get(hit["id"], 0))

    def dcg(values):
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(values[:10]))

    scores = [dcg(gains[q]) / dcg(sorted(g.values(), reverse=True)) for q, g in grades.items() if g]
    assert sum(scores) / len(scores) >= 0.39
