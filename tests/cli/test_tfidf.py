import math
import random
import re
from collections import Counter
from decimal import ROUND_HALF_EVEN, Decimal
from pathlib import Path

import fastavro
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from corpora import numbered, real_texts, zipf_texts
from harness import error, output, rows, run, stats, write_jsonl
from sklearn.feature_extraction.text import TfidfVectorizer

HADOOP_STOP_WORDS = (
    "a about an and are as at be by com de en for from how in is it la of on or that the this to "
    "was what when where who will with www"
)


def matrix(texts, *options):
    run("tfidf", write_jsonl("in.jsonl", numbered(texts)), "-o", "out.npz", *options)
    terms = Path("out.terms.txt").read_bytes().decode().split("\n")[:-1]
    return scipy.sparse.load_npz("out.npz"), terms


def assert_like_sklearn(texts, options=(), **parameters):
    weights, terms = matrix(texts, "--preset", "sklearn", *options)
    vectorizer = TfidfVectorizer(**parameters)
    expected = vectorizer.fit_transform(texts)
    assert terms == list(vectorizer.get_feature_names_out())
    assert weights.shape == expected.shape
    assert weights.has_canonical_format
    assert abs(weights - expected).max() < 1e-10


def weights_of(lines, *options):
    found = rows("tfidf", "-", *options, stdin=lines)
    return {(int(row["id"].rpartition(":")[2]), row["term"]): row["weight"] for row in found}


def test_real_text_equals_sklearn(data):
    assert_like_sklearn(real_texts(data))


@pytest.mark.parametrize(
    ("options", "parameters"),
    [
        ("", {}),
        ("--ngrams 1-3", {"ngram_range": (1, 3)}),
        ("--ngrams 2", {"ngram_range": (2, 2)}),
        ("--min-df 3 --max-df 0.2", {"min_df": 3, "max_df": 0.2}),
        ("--min-df 0.01 --max-df 50", {"min_df": 0.01, "max_df": 50}),
        ("--tf log --idf plain", {"sublinear_tf": True, "smooth_idf": False}),
        ("--tf binary --norm l1", {"binary": True, "norm": "l1"}),
        ("--idf none --norm none", {"use_idf": False, "norm": None}),
    ],
)
def test_options_equal_sklearn(options, parameters):
    texts = zipf_texts(600) + zipf_texts(3, longest=5000)
    assert_like_sklearn(texts, options.split(), **parameters)


def test_ngrams_skip_stop_words_as_sklearn_does():
    Path("stop.txt").write_text("of\r\nThe")
    texts = ["King of the Hill", "the hill king"]
    options = ["--stop-words", "stop.txt", "--ngrams", "1-2"]
    assert_like_sklearn(texts, options, stop_words=["of", "the"], ngram_range=(1, 2))


def test_odd_characters_split_and_lower_as_in_python():
    rng = random.Random(1)
    alphabet = "aZ_9 .'İıΣσςΟΑЁёЖßẞǅⅣ²½ⓐ中\u0301\u00ad\u200b\u02b0\U00010400\U0001f600\0\n"
    texts = ["".join(rng.choices(alphabet, k=rng.randrange(40))) for _ in range(3000)]
    assert_like_sklearn([*texts, "x" * 70_000, "ΟΣ." * 4000])


def test_a_count_too_large_to_pack_beside_its_document():
    assert_like_sklearn([""] * 9000 + ["ab " * 300_000 + "cd"], ["--threads", "1"])


def test_bm25_follows_its_formula():
    found = weights_of("a a b\nb\n", "--tf", "bm25", "--idf", "bm25", "--norm", "none", "--k1", "2")
    assert found[1, "a"] == pytest.approx(math.log(2) * 2 * 3 / (2 + 2 * (0.25 + 0.75 * 3 / 2)))


def test_single_characters_are_terms_except_for_sklearn():
    assert len(weights_of("猫 狗\n7 8\n")) == 4
    assert "two-character rule" in error("tfidf", "-", "--preset", "sklearn", stdin="猫 狗\n7 8\n")


@pytest.mark.parametrize("lines", ["pear fig\nkiwi date\n", "date kiwi\nfig pear\n"])
def test_max_features_breaks_ties_in_byte_order(lines):
    assert {term for _, term in weights_of(lines, "--max-features", "2")} == {"date", "fig"}


@pytest.mark.parametrize("limit", [1, 9000, 1_000_000])
def test_max_features_keeps_the_commonest_across_slices(limit):
    texts = zipf_texts(3000, vocabulary=40_000)
    _, terms = matrix(texts, "--tokenizer", "whitespace", "--max-features", limit)
    counts = Counter(word for text in texts for word in text.split())
    assert terms == sorted(sorted(counts, key=lambda word: (-counts[word], word))[:limit])


def test_contradictory_limits_are_refused():
    assert "--min-df" in error("tfidf", "-", "--min-df", "2", "--max-df", "1", stdin="a\na\n")


def test_no_documents_give_an_empty_result():
    assert output("tfidf", "-") == "id\tterm\tweight\n"
    assert matrix([])[0].shape == (0, 0)
    assert matrix(["", "!"])[0].shape == (2, 0)


def test_matrix_market_equals_npz():
    weights, terms = matrix(zipf_texts(3000))
    run("tfidf", "in.jsonl", "-o", "other.mtx", "--threads", 3)
    assert np.array_equal(scipy.io.mmread("other.mtx").tocsr().data, weights.data)
    assert (scipy.io.mmread("other.mtx") != weights).nnz == 0
    assert Path("other.terms.txt").read_text().splitlines() == terms
    assert Path("other.ids.txt").read_text().splitlines() == [f"d{n}" for n in range(3000)]


def test_a_saved_model_transforms_as_sklearn_does():
    old, new = zipf_texts(400), zipf_texts(700)[400:]
    matrix(old, "--preset", "sklearn", "--ngrams", "1-2", "--tf", "log", "--save-model", "m")
    weights, terms = matrix(new, "--model", "m")
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit(old)
    assert terms == list(vectorizer.get_feature_names_out())
    assert abs(weights - vectorizer.transform(new)).max() < 1e-12


def test_a_model_refuses_options_that_contradict_it():
    run("tfidf", "-", "--save-model", "m", stdin="red kite")
    assert "analysis" in error("tfidf", "-", "--model", "m", "--stem", "auto")
    assert "--min-df" in error("tfidf", "-", "--model", "m", "--min-df", "2")
    assert "overwrite" in error("tfidf", "-", "--model", "m", "-o", "m")


def test_a_damaged_model_is_refused():
    run("tfidf", "-", "--save-model", "m", stdin="red kite")
    Path("m").write_bytes(Path("m").read_bytes().replace(b"kite", b"bite"))
    assert "damaged" in error("tfidf", "-", "--model", "m")


def test_a_stored_model_of_format_1_opens():
    # Saved from "red kites" and "red whale" with --stem auto.
    model = Path(__file__).parents[1] / "stored/tfidf-1.model"
    found = weights_of("Kite, red fox", "--model", model, "--norm", "none")
    assert found == {(1, "kite"): pytest.approx(math.log(3 / 2) + 1), (1, "red"): 1}


def hadoop_oracle(files):
    stop = set(HADOOP_STOP_WORDS.split())
    counts = {}
    for name, contents in files.items():
        words = [word.decode().lower() for word in re.findall(rb"\w+", contents)]
        counts[name] = Counter(
            w for w in words if w[0].isalpha() and "_" not in w and w not in stop
        )
    frequency = Counter(word for words in counts.values() for word in words)
    lines = []
    for name, words in counts.items():
        for word, count in words.items():
            weight = count / words.total() * math.log10(len(files) / frequency[word])
            digits = f"{Decimal(weight).quantize(Decimal('1e-8'), ROUND_HALF_EVEN):f}"
            lines.append((word, f"{word}|{name}\t{digits.rstrip('0').rstrip('.')}\n"))
    return "".join(line for _, line in sorted(lines, key=lambda pair: pair[0]))


def write_avro(files):
    fields = [{"name": "filename", "type": "string"}, {"name": "contents", "type": "bytes"}]
    records = [{"filename": name, "contents": contents} for name, contents in files.items()]
    with Path("in.avro").open("wb") as file:
        fastavro.writer(file, {"type": "record", "name": "File", "fields": fields}, records)
    return "in.avro"


def test_hadoop_preset_equals_its_oracle_on_any_bytes():
    files = {f"f|={n}": text.encode() for n, text in enumerate(zipf_texts(1500))}
    files |= {"latin": b"I caf\xe9 The x_y 3d \xff", "empty": b""}
    assert output("tfidf", write_avro(files), "--preset", "hadoop") == hadoop_oracle(files)


def test_hadoop_preset_equals_its_oracle_on_real_text(data):
    plays = {path.name: path.read_bytes() for path in sorted((data / "plays").iterdir())}
    assert output("tfidf", data / "plays", "--preset", "hadoop") == hadoop_oracle(plays)
    files = {str(n): text.encode() for n, text in enumerate(real_texts(data))}
    assert output("tfidf", write_avro(files), "--preset", "hadoop") == hadoop_oracle(files)


@pytest.mark.parametrize("options", ["--min-df 2", "--norm l2 --min-df 2", "--max-features 99"])
def test_layouts_differ_only_in_order(options):
    command = ["tfidf", write_jsonl("in.jsonl", numbered(zipf_texts(300))), "--preset", "hadoop"]
    command += options.split()
    by_document = rows(*command, "--layout", "rows")
    assert rows(*command) == sorted(by_document, key=lambda row: row["term"])
    counters = stats(*command)
    assert counters["postings"] == len(by_document)
    assert counters["terms"] == len({row["term"] for row in by_document})
