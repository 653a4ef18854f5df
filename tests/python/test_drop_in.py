"""The vectorizers against scikit-learn's: results, warnings and errors."""

import inspect
import io
import pickle
import random
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
import thresher
from samples import assert_same_matrix, labelled, texts
from sklearn.base import clone
from sklearn.feature_extraction import text as reference
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

NAMES = ["CountVectorizer", "TfidfVectorizer"]
PIECES = [
    *"the The THE and of a I x 7 42 _ a_b don't e-mail kite Kite whale red blue".split(),
    *"Ёлка ёлка мой Я ΟΔΟΣ Σ ΑΣ.Α Σ' İ İzmir aİb ı ß ẞ ǅ ﬁne ℌi ™ ½ ² Ⅳ ٣٤ café CAFÉ naïve".split(),
    *["e\u0301cole", "北京", "图", "ｉＰ", "भारत", "한국", "😀", "𝐀𝐁", "\U00010400\U00010428"],
    *["\ud800", "a\udfffb", "\ufffd", "\0", "\U0001e4d0\U0001e4d1", "\U00031350", "\u0378"],
    *["", " ", "  ", "\t", "\n", "\r\n", "\x1c", "\x85", "\xa0", "\u2028", "\u3000", "\u200b"],
    *[".", ", ", "。", "x" * 300],
]


def outcome(action):
    """The result or the error, and the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = action()
        except Exception as error:
            result = (type(error), str(error))
    return result, {str(warning.message) for warning in caught}


def assert_alike(name, options, training, others=None):
    """`training` and `others` make the documents, since some can be read only once."""
    ours, theirs = getattr(thresher, name)(**options), getattr(reference, name)(**options)

    def compare(step):
        (our, our_warnings), (their, their_warnings) = (
            outcome(lambda side=side: step(side)) for side in (ours, theirs)
        )
        assert our_warnings == their_warnings
        if isinstance(their, tuple) or isinstance(our, tuple):
            assert our == their
            return False
        assert_same_matrix(our, their)
        return True

    if not compare(lambda side: side.fit_transform(training())):
        return False
    compare(lambda side: side.transform((others or training)()))
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    assert ours.vocabulary_ == theirs.vocabulary_
    assert ours.fixed_vocabulary_ == theirs.fixed_vocabulary_
    if options.get("use_idf", name == "TfidfVectorizer"):
        np.testing.assert_array_equal(ours.idf_, theirs.idf_, strict=True)
    compare(lambda side: side.fit(training()).transform((others or training)()))
    assert ours.vocabulary_ == theirs.vocabulary_
    compare(lambda side: side.transform((others or training)()))  # Now through the dict.
    return True


def random_options(draw, name):
    choices = {
        "analyzer": ["char", "char_wb", "char", "char_wb", str.split],
        "ngram_range": [(1, 2), (2, 2), (1, 3), (2, 4), (5, 6), (0, 1), (2, 1), (1, 40)],
        "lowercase": [False],
        "strip_accents": ["ascii", "unicode", str.swapcase],
        "stop_words": ["english", ["the", "Kite", "ёлка", "i", "a b", "\ud800"], []],
        "token_pattern": [r"(?u)\b\w+\b", r"\w{2,}", r"\S+", r"(\w*)\.", r"[a-z]+"],
        "preprocessor": [str.upper],
        "tokenizer": [str.split],
        "min_df": [2, 0.3, 0.0],
        "max_df": [3, 0.5, 1],
        "max_features": [1, 3, 10, 40],
        "vocabulary": [["red", "the", "ёлка", "red kite", "Kite", " ", "th"], {"whale": 1, "a": 0}],
        "binary": [True],
        "dtype": [np.float32, np.float64, np.int32, np.int64, np.uint16, bool],
    }
    if name == "TfidfVectorizer":
        choices |= {
            "norm": ["l1", None],
            "use_idf": [False],
            "smooth_idf": [False],
            "sublinear_tf": [True],
        }
    rare = {"preprocessor", "tokenizer", "vocabulary"}
    return {
        option: draw.choice(values)
        for option, values in choices.items()
        if draw.random() < (0.08 if option in rare else 0.25)
    }


def random_texts(draw):
    def text():
        size = draw.choice([0, 1, 5, 20, 20, 20, 900 if draw.random() < 0.1 else 40])
        return draw.choice([" ", " ", ""]).join(draw.choices(pieces, k=size))

    pieces = draw.sample(PIECES, draw.choice([5, 20, len(PIECES)]))
    return [text() for _ in range(draw.choice([0, 1, 4, 9, 9, 30]))]


@pytest.mark.parametrize(
    "seeds", [range(300), pytest.param(range(300, 1200), marks=pytest.mark.slow)]
)
def test_random_options_and_text(seeds):
    fitted = 0
    for seed in seeds:
        draw = random.Random(seed)
        name = draw.choice(NAMES)
        options, training, others = random_options(draw, name), *map(random_texts, [draw] * 2)
        try:
            fitted += assert_alike(name, options, training.copy, others.copy)
        except AssertionError as fault:
            fault.add_note(f"seed {seed}: {name}({options})")
            raise
    assert fitted > len(seeds) / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{}, {"lowercase": False}, {"strip_accents": "unicode"}, {"analyzer": "char_wb"}],
    ids=str,
)
def test_the_characters_of_unicode(options):
    """Each in a document of its own, since one unknown character sends a document to Python."""
    codes = [*range(0x3400), *range(0xA000, 0xAC00), *range(0xF900, 0x20000), sys.maxunicode]
    codes += [*range(0xE0000, 0xE0200), *range(0x3400, 0x32400, 37)]  # A sample of Han and Hangul.
    documents = [f"a{c}b {c}Σ aΣ{c} aΣ{c}b" for c in map(chr, codes)]
    ours, theirs = thresher.CountVectorizer(**options), reference.CountVectorizer(**options)
    assert_same_matrix(ours.fit_transform(documents), theirs.fit_transform(documents))
    assert ours.vocabulary_ == theirs.vocabulary_


@pytest.mark.parametrize(
    "options",
    [
        {"ngram_range": (1, 2), "max_features": 700, "min_df": 2},
        {"analyzer": "char_wb", "ngram_range": (3, 3), "dtype": np.float32},
        {"token_pattern": r"\S+", "stop_words": "english", "sublinear_tf": True},
    ],
    ids=str,
)
def test_many_batches(options):
    documents = [*texts(6000), "\U00031350 ship\ud800", *texts(2000, seed=1)]
    assert assert_alike("TfidfVectorizer", options, documents.copy, lambda: iter(texts(900, 2)))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "documents",
    [
        lambda: "one string",
        lambda: None,
        list,
        lambda: ["aa", None],
        lambda: ["aa", np.nan],
        lambda: ["aa", float("nan")],
        lambda: ["aa", 7],
        lambda: [["aa", "bb"]],
        lambda: [*texts(2000), None],
        lambda: [b"caf\xc3\xa9", "aa"],
        lambda: [b"caf\xe9"],
        lambda: (text for text in ["aa bb", "bb"]),
        lambda: {"aa bb": 1, "cc": 2},
        lambda: np.array(["aa bb", "cc"]),
        lambda: np.array([["aa bb"], ["cc"]]),
        lambda: pd.Series(["aa bb", "cc"], index=[5, 3]),
        lambda: pd.Series(["aa bb", None]),
        lambda: pd.Series(["aa bb", None], dtype="string"),
        lambda: pd.Series(["aa bb", None], dtype=object),
        lambda: pd.Series(["aa bb", "cc", "cc"], dtype="category"),
    ],
)
def test_odd_documents(name, documents):
    assert_alike(name, {}, documents)


def test_files_encodings_and_objects_for_a_preprocessor():
    Path("a.txt").write_bytes("café crème".encode("latin-1"))
    for options, documents in [
        ({"input": "filename", "encoding": "latin-1"}, lambda: ["a.txt", Path("a.txt")]),
        ({"input": "filename", "decode_error": "replace"}, lambda: [Path("a.txt")]),
        ({"input": "file"}, lambda: [io.StringIO("aa bb"), io.BytesIO(b"cc")]),
        ({"preprocessor": lambda row: row["body"]}, lambda: [{"body": "Aa bb"}]),
        ({"analyzer": list}, lambda: [(1, 2), (2, 3)]),
    ]:
        assert assert_alike("TfidfVectorizer", options, documents)


@pytest.mark.parametrize("name", NAMES)
def test_same_signature_and_a_subclass(name):
    ours, theirs = getattr(thresher, name), getattr(reference, name)
    assert inspect.signature(ours) == inspect.signature(theirs)
    assert issubclass(ours, theirs)
    assert repr(ours(min_df=2)) == repr(theirs(min_df=2))


def test_sparse_arrays_if_configured():
    with sklearn.config_context(sparse_interface="sparray"):
        assert assert_alike("TfidfVectorizer", {}, lambda: texts(5))


def test_a_subclass_that_changes_the_analysis_is_obeyed():
    class Initials(thresher.TfidfVectorizer):
        def build_analyzer(self):
            analyze = super().build_analyzer()
            return lambda text: [word[0] for word in analyze(text)]

    assert Initials().fit(["red kite"]).vocabulary_ == {"k": 0, "r": 1}


def test_a_changed_vocabulary_or_idf_is_obeyed():
    vectorizer = thresher.TfidfVectorizer(norm=None).fit(["aa bb"])
    vectorizer.vocabulary_["cc"] = vectorizer.vocabulary_.pop("aa")
    vectorizer.idf_[0] = 5
    assert vectorizer.transform(["aa bb cc cc"]).toarray().tolist() == [[10, 1]]
    vectorizer.vocabulary_["cc"] = 1
    assert vectorizer.transform(["bb cc cc"]).toarray().tolist() == [[0, 3]]
    vectorizer.vocabulary_["cc"] = 9
    with pytest.raises(ValueError, match="column 9"):
        vectorizer.transform(["cc"])


def test_pickle_and_clone():
    documents = [*texts(50), "a\ud800"]
    fitted = thresher.TfidfVectorizer(analyzer="char", ngram_range=(1, 2)).fit(documents)
    copy = pickle.loads(pickle.dumps(fitted))
    assert_same_matrix(copy.transform(documents), fitted.transform(documents))
    assert copy.vocabulary_ == fitted.vocabulary_
    assert not hasattr(clone(fitted), "vocabulary_")


@pytest.mark.slow
def test_grid_search_in_worker_processes():
    def scores(vectorizer, jobs):
        grid = {"tfidfvectorizer__ngram_range": [(1, 1), (2, 2)]}
        search = GridSearchCV(make_pipeline(vectorizer, MultinomialNB()), grid, cv=2, n_jobs=jobs)
        return list(search.fit(*labelled(200)).cv_results_["mean_test_score"])

    assert scores(thresher.TfidfVectorizer(), 2) == scores(reference.TfidfVectorizer(), 1)
