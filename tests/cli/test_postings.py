from collections import defaultdict
from pathlib import Path

from corpora import numbered, zipf_texts
from harness import error, output, rows, write_jsonl


def test_plays_give_the_published_lines(data):
    stop_words = data / "as-published/stop_words_eng.txt"
    lines = output("postings", data / "plays", "--preset", "hadoop", "--stop-words", stop_words)
    assert "\ntonight\t<MACBETH.txt,10>;<OTHELLO.txt,24>;<total,34>.\n" in lines
    assert "\ntook\t<MACBETH.txt,2>;<OTHELLO.txt,4>;<total,6>.\n" in lines
    assert "\ntooth\t<MACBETH.txt,2>;<OTHELLO.txt,1>;<total,3>.\n" in lines
    assert "\nthe\t" not in lines


def test_hadoop_layout_sorts_names():
    Path("b").write_bytes(b"Fish\xffFISH_2")
    Path("a").write_bytes(b"fish")
    expected = "2\t<b,1>;<total,1>.\nfish\t<a,1>;<b,2>;<total,3>.\n"
    assert output("postings", "b", "a", "--preset", "hadoop") == expected


def test_offsets_are_those_of_the_lines():
    Path("doc1").write_bytes(b"a  fish\nfish Fish,\r\n\r\na a")
    Path("doc2").write_bytes(b"fish")
    assert output("postings", ".", "--preset", "hadoop-offsets").splitlines() == [
        "Fish,\tdoc1#8",
        "a\tdoc1#0;doc1#22;doc1#22",
        "fish\tdoc1#0;doc1#8;doc2#0",
    ]


def test_rows_equal_a_plain_inversion():
    documents = numbered(zipf_texts(2000) + zipf_texts(2, longest=9000))
    places = defaultdict(lambda: defaultdict(list))
    for document in documents:
        for position, word in enumerate(document["text"].split()):
            places[word][document["id"]].append(position)
    expected = [
        {"term": term, "id": name, "count": len(positions), "positions": positions}
        for term in sorted(places)
        for name, positions in places[term].items()
    ]
    command = ["postings", write_jsonl("in.jsonl", documents), "--tokenizer", "whitespace"]
    assert rows(*command, "--positions") == expected
    assert rows(*command) == [
        {key: row[key] for key in ("term", "id", "count")} for row in expected
    ]


def test_term_is_analysed_like_the_text_and_stop_words_hold_their_positions():
    Path("a").write_text("The cats and a cat sat")
    options = ["--stem", "auto", "--stop-words", "en", "--positions", "--term", "CATS"]
    assert output("postings", "a", *options) == "term\tid\tcount\tpositions\ncat\ta\t2\t1,4\n"


def test_hadoop_layouts_have_no_room_for_positions():
    assert "--layout rows" in error("postings", "-", "--preset", "hadoop", "--positions")
