"""What the vectorizers have beyond scikit-learn's."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from harness import run, write_jsonl
from samples import assert_same_matrix, texts
from sklearn.base import clone
from sklearn.feature_extraction import text as reference
from thresher import Analyzer, CountVectorizer, DamagedError, Error, Files, TfidfVectorizer


def corpus(documents, name="corpus.jsonl"):
    return write_jsonl(name, ({"text": text} for text in documents))


def test_the_matrix_is_the_engines_own_memory():
    counts = CountVectorizer(min_df=50).fit_transform(texts(3000))
    for array in (counts.data, counts.indices):
        assert array.flags.writeable
        assert not array.flags.owndata
        assert not getattr(array.base, "flags", array.flags).owndata


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_df": 15, "max_df": 0.9},
        {"max_features": 33, "ngram_range": (1, 2)},
        {"vocabulary": ["wheat", "absent", "comet"]},
        {"analyzer": str.split, "binary": True, "max_features": 9},
    ],
    ids=str,
)
def test_partial_fit_equals_one_fit(options):
    documents = texts(400)
    ours = TfidfVectorizer(**options)
    for batch in (documents[:2], [], documents[2:150], documents[150:]):
        ours = pickle.loads(pickle.dumps(ours.partial_fit(batch)))
    theirs = reference.TfidfVectorizer(**options).fit(documents)
    assert_same_matrix(ours.transform(documents), theirs.transform(documents))
    assert ours.vocabulary_ == theirs.vocabulary_


def test_partial_fit_continues_a_fit_only_if_that_kept_every_term():
    assert list(CountVectorizer().fit(["bb"]).partial_fit(["aa"]).vocabulary_) == ["aa", "bb"]
    for options in ({"max_features": 1}, {"analyzer": str.split}):
        with pytest.raises(ValueError, match="from the first batch"):
            CountVectorizer(**options).fit(["aa bb"]).partial_fit(["cc"])


def test_fit_forgets_partial_fits():
    assert CountVectorizer().partial_fit(["aa"]).fit(["bb"]).vocabulary_ == {"bb": 0}


def test_the_analyzer_gives_the_same_natively_and_as_a_callable():
    analyzer = Analyzer(stem="auto", stop_words=["the"], ngram_range=(1, 2))
    documents = ["The cats were running", "圖書館開門", "Книги и книга", "cats " * 5000, *texts(20)]
    ours, theirs = TfidfVectorizer(analyzer=analyzer), reference.TfidfVectorizer(analyzer=analyzer)
    assert_same_matrix(ours.fit_transform(documents), theirs.fit_transform(documents))
    assert ours.vocabulary_ == theirs.vocabulary_
    assert {"cat", "were run", "图书馆", "книг"} <= ours.vocabulary_.keys()
    assert clone(ours).analyzer == analyzer


def test_an_analyzer_outlives_its_files():
    Path("words.txt").write_text("Ⅳ期\n")
    analyzer = Analyzer(dictionary="words.txt")
    Path("words.txt").unlink()
    assert "iv期" in analyzer("进入Ⅳ期试验")
    assert pickle.loads(pickle.dumps(analyzer))("进入Ⅳ期试验") == analyzer("进入Ⅳ期试验")


def test_a_wrong_analyzer_is_refused_at_once():
    with pytest.raises(Error, match="klingon"):
        Analyzer(stem="klingon")
    with pytest.raises(ValueError, match="ngram_range"):
        Analyzer(ngram_range=(2, 1))


@pytest.mark.parametrize("options", [{}, {"token_pattern": r"\S+"}, {"analyzer": str.split}])
def test_files(options):
    documents = texts(30)
    expected = reference.TfidfVectorizer(**options).fit_transform(documents)
    Path("lines.txt").write_text("\n".join(documents))
    for files in (Path(corpus(documents)), Files("lines.txt", input_format="lines")):
        assert_same_matrix(TfidfVectorizer(**options).fit_transform(files), expected)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (["--preset", "sklearn", "--min-df", 2], {"min_df": 2}),
        (
            ["--preset", "sklearn", "--tf", "log", "--idf", "plain", "--ngrams", "1-2"],
            {"sublinear_tf": True, "smooth_idf": False, "ngram_range": (1, 2)},
        ),
        (
            ["--stem", "auto", "--stop-words", "auto", "--norm", "l1"],
            {"analyzer": Analyzer(stem="auto", stop_words="auto"), "norm": "l1"},
        ),
    ],
)
def test_model_files_are_the_commands(flags, options):
    training, others = texts(200), texts(40, seed=1)
    run("tfidf", corpus(training), *flags, "--save-model", "theirs", "-o", "unused.npz")
    run("tfidf", corpus(others, "others.jsonl"), "--model", "theirs", "-o", "others.npz")
    TfidfVectorizer(**options).fit(training).save("ours")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()

    loaded = TfidfVectorizer.load("theirs")
    expected = scipy.sparse.load_npz("others.npz").toarray()
    np.testing.assert_allclose(loaded.transform(others).toarray(), expected, 1e-13)
    loaded.save("again")
    assert Path("again").read_bytes() == Path("theirs").read_bytes()


def test_stop_words_survive_a_model_file():
    fitted = TfidfVectorizer(stop_words="english", ngram_range=(1, 2)).fit(texts(30))
    fitted.save("model")
    loaded = TfidfVectorizer.load("model")
    assert loaded.analyzer == "word"
    assert_same_matrix(loaded.transform(texts(9, 1)), fitted.transform(texts(9, 1)))


def test_what_a_model_file_cannot_hold_is_refused():
    for options in ({"analyzer": "char"}, {"lowercase": False}, {"vocabulary": ["bb", "aa"]}):
        with pytest.raises(Error, match="pickle"):
            TfidfVectorizer(**options).fit(["aa bb"]).save("model")
    run("tfidf", corpus(["aa"]), "--tf", "bm25", "--save-model", "model")
    with pytest.raises(Error, match="bm25"):
        TfidfVectorizer.load("model")
    Path("model").write_bytes(Path("model").read_bytes()[:-1])
    with pytest.raises(DamagedError):
        TfidfVectorizer.load("model")
