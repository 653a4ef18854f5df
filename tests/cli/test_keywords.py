"""`thresher keywords`, on the real binary."""

import json
import math
import random
import re
from collections import Counter
from pathlib import Path

import pytest
import Stemmer
from harness import ROOT, error, measures_memory, output, peak_memory, rows, run, stats, write_jsonl

EXAMPLES = ROOT / "examples/texts"
ENGLISH, RUSSIAN = Stemmer.Stemmer("porter"), Stemmer.Stemmer("russian")


def keywords(*texts, options=()):
    """The keywords of the first text, among them all."""
    write_jsonl("in.jsonl", ({"text": text} for text in texts))
    return [keyword["text"] for keyword in rows("keywords", "in.jsonl", *options)[0]["keywords"]]


def invented_corpus(documents, words=60, seed=1):
    rng = random.Random(seed)
    pool = "the of a we to in batteries Battery leaks out-of-print NASA it's 42 x".split()
    pool += "новая книга книги и 电池 续航 的 ﬁne".split() + [f"w{n}s" for n in range(300)]
    gaps = [" "] * 12 + [", ", ". ", "-", "\n", "\n\n", "'", ""]

    def text():
        return "".join(rng.choice(pool) + rng.choice(gaps) for _ in range(rng.randrange(words)))

    return [{"id": str(n), "title": text()[:20], "text": text()} for n in range(documents)]


def test_inflections_are_one_keyword_in_its_commonest_spelling():
    found = keywords("Batteries fail. Batteries age. A battery leaks.")
    assert [text for text in found if "batter" in text.lower()] == ["Batteries"]
    assert keywords("Книга, книги, книги, книгой.") == ["книги"]
    assert keywords("solar panel; solar\n  panels; solar panels")[0] == "solar panels"


def test_chinese_words():
    texts = ["电池续航很好，电池充电很快", "今天天气晴朗", "图书馆九点开门"]
    assert keywords(*texts, options=["--max-words", 1])[0] == "电池"
    assert keywords("圖書館，圖書館，图书馆")[0] == "圖書館"


def test_one_document_alone():
    text = "We train support vector machines. Support vector machines are used in spam filtering."
    assert [found.lower() for found in keywords(text)[:2]] == [
        "support vector machines",
        "spam filtering",
    ]


def test_a_part_of_a_keyword_needs_occurrences_of_its_own():
    twice = "Neural networks, neural networks. "
    assert keywords(twice) == ["Neural networks"]
    assert keywords(twice + "Networks, networks, networks.")[:2] in (
        ["Neural networks", "networks"],
        ["networks", "Neural networks"],
    )


@pytest.mark.parametrize("gap", [", ", ". ", " of ", "\n\n", "\t", " (", " - ", "\nThe "])
def test_no_phrase_crosses(gap):
    assert sorted(keywords(f"granite{gap}basalt")) == ["basalt", "granite"]


def test_no_phrase_crosses_fields():
    write_jsonl("in.jsonl", [{"title": "granite", "text": "basalt quarry"}])
    found = rows("keywords", "in.jsonl")[0]["keywords"]
    assert {keyword["text"] for keyword in found} == {"granite", "basalt quarry"}


@pytest.mark.parametrize("phrase", ["out-of-print books", "Moore's law", "Node.js runtime"])
def test_compounds_stay_whole(phrase):
    assert keywords(f"It is about {phrase}.") == [phrase]


def test_a_verb_is_no_part_of_a_keyword():
    assert keywords("The guard checks the tickets.")[:2] in (
        ["guard", "tickets"],
        ["tickets", "guard"],
    )


def test_the_corpus_decides_what_is_rare():
    assert keywords("granite, basalt", *["granite"] * 9) == ["basalt", "granite"]
    assert keywords("granite, basalt", *["basalt"] * 9) == ["granite", "basalt"]


def test_limits_on_document_frequency():
    texts = ["granite quarry, basalt", "granite, basalt", "granite"]
    assert sorted(keywords(*texts, options=["--min-df", 2])) == ["basalt", "granite"]
    assert sorted(keywords(*texts, options=["--max-df", 0.7])) == ["basalt", "quarry"]


def test_rows_and_counters():
    assert (
        output("keywords", "-", stdin="granite\n\nthe\n")
        == "id\tkeyword\tweight\n-:1\tgranite\t1\n"
    )
    assert [row["keywords"] for row in rows("keywords", "-", stdin="granite\n\nthe\n")] == [
        [{"text": "granite", "weight": 1}],
        [],
        [],
    ]
    assert stats("keywords", EXAMPLES, "-k", 3)["keywords"] == 3 * len(list(EXAMPLES.iterdir()))
    assert rows("keywords", "-") == []
    assert "--max-words" in error("keywords", "-", "--max-words", 9)


@pytest.mark.parametrize("most_words", [1, 2, 8])
def test_keywords_are_distinct_ranked_and_as_written(most_words):
    corpus = invented_corpus(300)
    write_jsonl("in.jsonl", corpus)
    many = rows("keywords", "in.jsonl", "--max-words", most_words, "-k", 1000)
    few = rows("keywords", "in.jsonl", "--max-words", most_words, "-k", 3)
    for document, row, short in zip(corpus, many, few, strict=True):
        written = [" ".join(document[field].split()) for field in ("title", "text")]
        texts = [keyword["text"] for keyword in row["keywords"]]
        weights = [keyword["weight"] for keyword in row["keywords"]]
        assert all(text in written[0] or text in written[1] for text in texts)
        assert all(text.count(" ") < most_words for text in texts)
        assert len(set(texts)) == len(texts)
        assert weights == sorted(weights, reverse=True)
        assert short["keywords"] == row["keywords"][:3]
    assert sum(len(row["keywords"]) for row in many) > 2000


def test_a_long_document_is_counted_to_its_end():
    filler = ", ".join(f"w{n}" for n in range(25_000))
    found = keywords(f"granite, solar wind, {filler}" + ", solar wind, comet" * 50)
    assert found[:2] == ["solar wind", "comet"]


@pytest.mark.parametrize("preset", [[], ["--preset", "catalog"]])
def test_a_model_of_the_corpus_threads_and_batches_change_nothing(preset):
    corpus = invented_corpus(6000)
    write_jsonl("in.jsonl", corpus)
    Path("parts").mkdir()
    for part in range(6):
        write_jsonl(f"parts/{part}.jsonl", corpus[part * 1000 : (part + 1) * 1000])
    analysis = ["--stem", "auto", "--stop-words", "auto", "--titles", "no" if preset else "yes"]
    run("tfidf", "in.jsonl", *analysis, "--save-model", "m")
    expected = output("keywords", "in.jsonl", *preset, "--threads", 1)
    assert output("keywords", "parts", *preset, "--threads", 3, "--memory", "128M") == expected
    assert output("keywords", "in.jsonl", *preset, "--model", "m") == expected


def test_a_model_without_stems_or_stop_words_still_serves():
    run("tfidf", "-", "--save-model", "m", stdin="the quarries\n" * 9 + "basalt\n")
    text = "quarries of basalt and the zeolite; a zeolite, zeolites"
    assert keywords(text, options=["--model", "m"]) == ["zeolite", "basalt", "quarries"]
    assert "--min-df" in error("keywords", "-", "--model", "m", "--min-df", 2)
    assert "other analysis" in error("keywords", "-", "--model", "m", "--stem", "german")


def catalog_images(texts, stop_words, least, most):
    stemmers = [Stemmer.Stemmer("english"), RUSSIAN]
    words = [re.findall(r"\w+", text.lower().replace("ё", "е")) for text in texts]
    counts = [
        Counter(stemmers[word >= "а"].stemWord(word) for word in found if word not in stop_words)
        for found in words
    ]
    df = Counter(stem for count in counts for stem in count)
    for count in counts:
        kept = [stem for stem in sorted(count) if least <= df[stem] <= most]
        weights = {stem: count[stem] * math.log2(1 + len(texts) / df[stem]) for stem in kept}
        length = math.hypot(*weights.values())
        yield [(stem, weights[stem] / length) for stem in sorted(kept, key=lambda s: -weights[s])]


def test_the_catalog_preset_equals_its_definition():
    words = """the cat cats running runs connected connection libraries library quickly very ёлка
    елки книга книгами читал читали красивая красивые поезд поездов и на Москва москве""".split()
    rng = random.Random(2)
    zipf = [1 / (rank + 1) for rank in range(len(words))]
    texts = [" ".join(rng.choices(words, zipf, k=rng.randrange(25))) for _ in range(200)]
    Path("stop.txt").write_text("the very и на")
    options = ["--stop-words", "stop.txt", "--min-df", 30, "--max-df", 0.7, "-k", 5]
    found = rows("keywords", "-", "--preset", "catalog", *options, stdin="\n".join(texts) + "\n")
    expected = catalog_images(texts, {"the", "very", "и", "на"}, 30, 140)
    for row, image in zip(found, expected, strict=True):
        assert [(k["text"], pytest.approx(k["weight"])) for k in row["keywords"]] == image[:5]


@pytest.mark.parametrize(
    ("name", "least"), [("inspec-en", 0.37), ("news-ru", 0.25), ("csl-zh", 0.21)]
)
def test_agreement_with_people(data, name, least):
    """Mean F1 of the top ten, on the half of each set that played no part in the fitting."""

    def key(text):
        words = re.findall(r"\w+", text.casefold().replace("ё", "е"))
        return "".join(RUSSIAN.stemWords(ENGLISH.stemWords(words)))

    path = data / f"keywords/{name}.jsonl"
    with path.open(encoding="utf-8") as lines:
        wanted = [{key(text) for text in json.loads(line)["keywords"]} for line in lines]
    found = [{key(k["text"]) for k in row["keywords"]} for row in rows("keywords", path)]
    scores = [2 * len(a & b) / (10 + len(a)) for a, b in zip(wanted, found, strict=True)][1::2]
    assert sum(scores) / len(scores) >= least


@pytest.mark.slow
@measures_memory
def test_a_vocabulary_larger_than_memory():
    with Path("in.txt").open("w") as text:
        for line in range(20_000):
            print(*(f"w{n}" for n in range(line * 150, (line + 1) * 150)), ", needle", file=text)
    options = ["--input-format", "lines", "--min-df", 2, "--memory", "128M", "-o", "out.tsv"]
    assert peak_memory("keywords", "in.txt", *options) <= 128
    lines = Path("out.tsv").read_text().splitlines()[1:]
    assert [line.split("\t")[1] for line in lines] == ["needle"] * 20_000
