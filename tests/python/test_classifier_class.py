import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from harness import rows, run, write_jsonl
from samples import labelled
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from thresher import Classifier, Error

TEXTS, LABELS = labelled(300)
OTHERS = labelled(1200, seed=1)[0]


def corpus():
    records = ({"text": text, "label": label} for text, label in zip(TEXTS, LABELS, strict=True))
    return write_jsonl("train.jsonl", records)


def saved(classifier):
    classifier.save("saved.model")
    return Path("saved.model").read_bytes()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--preset", "multifactor"], {"preset": "multifactor"}),
        (["--algorithm", "cnb", "--calibrate", "yes"], {"algorithm": "cnb", "calibrate": True}),
    ],
)
def test_it_is_the_commands_model_with_the_commands_answers(flags, options):
    run("train", corpus(), *flags, "-o", "theirs.model")
    model = Path("theirs.model").read_bytes()
    assert saved(Classifier(**options).fit(TEXTS, LABELS)) == model
    assert saved(Classifier(**options).fit(Path("train.jsonl"))) == model

    loaded = Classifier.load("theirs.model")
    expected = rows("predict", "theirs.model", "-", stdin="\n".join(OTHERS))
    assert list(loaded.predict(OTHERS)) == [row["label"] for row in expected]
    probabilities = loaded.predict_proba(OTHERS)
    assert list(probabilities.max(axis=1)) == [row["probability"] for row in expected]
    assert np.array_equal(loaded.predict_proba(OTHERS[:3]), probabilities[:3])
    assert np.array_equal(clone(loaded).fit(TEXTS, LABELS).predict_proba(OTHERS), probabilities)


def test_a_known_probability_and_its_explanation():
    classifier = Classifier(algorithm="nb").fit(["win cash", "see you"], ["spam", "ham"])
    assert classifier.predict_proba(["win zzqx"])[0] == pytest.approx([1 / 3, 2 / 3])
    assert classifier.explain("zzqx WIN") == [("WIN", "word", pytest.approx(np.log(2)))]
    assert list(classifier.set_params(threshold=0.7).predict(["win", "win cash"])) == [
        "ham",
        "spam",
    ]
    assert classifier.predict([]).shape == (0,)
    assert classifier.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize(
    "labels",
    [[10, 2, -1], np.array([10, 2, 1], np.uint8), [2.0, 1.0, 0.0], pd.Series(["é", "b", "Z"])],
    ids=str,
)
def test_labels_keep_their_type_and_their_order(labels):
    texts = ["ship", "wheat", "comet"]
    classifier = Classifier(algorithm="nb").fit(texts, labels)
    np.testing.assert_array_equal(classifier.classes_, np.unique(labels), strict=True)
    assert list(classifier.predict(texts)) == list(labels)
    assert list(classifier.classes_[classifier.predict_proba(texts).argmax(axis=1)]) == list(labels)


def test_a_table_with_boolean_labels():
    table = pl.DataFrame({"message": ["win cash", "see you"], "label": [True, False]})
    classifier = Classifier(algorithm="nb", positive=True, threshold=0.6).fit(table)
    assert classifier.predict(table).tolist() == [True, False]


def test_partial_fit_equals_one_fit():
    order = sorted(range(len(TEXTS)), key=lambda n: LABELS[n] == "sea")
    classifier = Classifier(algorithm="nb")
    for part in np.array_split(order, 4):
        classifier.partial_fit([TEXTS[n] for n in part], [LABELS[n] for n in part])
    assert list(classifier.classes_) == ["farm", "sea", "sky"]
    assert saved(classifier) == saved(Classifier(algorithm="nb").fit(TEXTS, LABELS))
    assert saved(classifier.partial_fit(Path(corpus()))) == saved(
        Classifier(algorithm="nb").fit(TEXTS * 2, LABELS * 2)
    )


def test_classes_that_are_still_to_come():
    classifier = Classifier(algorithm="nb").partial_fit(["a", "b"], [0, 2], classes=[0, 1, 2])
    assert classifier.predict_proba(["b"])[0] == pytest.approx([1 / 3, 0, 2 / 3])


def test_in_scikit_learn():
    assert is_classifier(Classifier())
    search = GridSearchCV(Classifier(), {"algorithm": ["nb", "nbsvm"]}, cv=2, scoring="roc_auc_ovr")
    best = pickle.loads(pickle.dumps(search.fit(TEXTS, LABELS).best_estimator_))
    assert best.score(*labelled(100, seed=2)) > 0.95


def test_threads_share_one():
    classifier = Classifier().fit(TEXTS, LABELS)
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda text: classifier.predict_proba([text])[0], OTHERS[:300])
        assert np.array_equal(list(answers), classifier.predict_proba(OTHERS[:300]))


def test_errors():
    with pytest.raises(NotFittedError):
        Classifier().predict(["a"])
    for options, labels, message in [
        ({"algorithm": "svm"}, [0, 1], "`algorithm`: 'svm' is not one of"),
        ({"threshold": 2}, [0, 1], "2 is not between 0 and 1"),
        ({}, [0], "fewer labels"),
        ({}, [0, 0], "label"),
        ({}, ["a", None], "missing"),
        ({}, [0.5, 1.0], "continuous"),
        ({}, None, "requires y"),
    ]:
        with pytest.raises(Error, match=message):
            Classifier(**options).fit(["red", "blue"], labels)
    with pytest.raises(Error, match="nb"):
        Classifier().partial_fit(["red", "blue"], [0, 1])
