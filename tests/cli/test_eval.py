"""eval, its report, thresholds, calibration, and the accuracy floors."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import error, output, rows, run
from messages import make_messages, make_topics, write_tsv
from sklearn import metrics


def prepare(labels, *options, count=1500):
    """Trains `model`, and returns the labels of test.tsv."""
    run("train", write_tsv("train.tsv", make_messages(count, labels)), "-o", "model", *options)
    messages = make_messages(count, labels, seed=2)
    write_tsv("test.tsv", messages)
    return np.array([label for label, _ in messages])


def evaluate(*args):
    return json.loads(output("eval", *args, "--format", "json"))


def test_scores_equal_scikit_learns():
    truth = prepare(4)
    given = [row["label"] for row in rows("predict", "model", "test.tsv")]
    result = evaluate("model", "test.tsv")
    names = sorted(set(truth))
    assert [row["label"] for row in result["labels"]] == names
    theirs = metrics.precision_recall_fscore_support(truth, given)
    for name, values in zip(["precision", "recall", "f1", "messages"], theirs, strict=True):
        assert [row[name] for row in result["labels"]] == pytest.approx(values)
    matrix = metrics.confusion_matrix(truth, given).tolist()
    assert [[result["confusion"][a][b] for b in names] for a in names] == matrix
    assert result["accuracy"] == pytest.approx(metrics.accuracy_score(truth, given))
    assert result["macro_f1"] == pytest.approx(metrics.f1_score(truth, given, average="macro"))
    assert result["messages_per_second"] == pytest.approx(len(truth) / result["seconds"])

    header, *lines = (line.split("\t") for line in output("eval", "model", "test.tsv").splitlines())
    assert header == ["label", "precision", "recall", "f1", "messages", *(f"as {n}" for n in names)]
    assert [list(map(int, line[5:])) for line in lines] == matrix
    assert "messages a second" in output("eval", "model", "test.tsv", "--format", "table")


@pytest.mark.parametrize(
    ("labels", "options"), [(2, []), (4, []), (3, ["--algorithm", "cnb", "--calibrate", "yes"])]
)
def test_probabilities_come_true(labels, options):
    truth = prepare(labels, *options, count=4000)
    answers = rows("predict", "model", "test.tsv")
    right = truth == [row["label"] for row in answers]
    said = np.array([row["probability"] for row in answers])
    for part in np.array_split(np.argsort(said), 4):
        assert right[part].mean() == pytest.approx(said[part].mean(), abs=0.05)


@pytest.mark.parametrize(("labels", "algorithm"), [(2, "nbsvm"), (3, "nbsvm"), (2, "nb")])
def test_the_false_positive_rate_is_kept(labels, algorithm):
    rate = ["--max-false-positive-rate", "0.01"]
    truth = prepare(labels, "--algorithm", algorithm, *rate, count=4000)

    def false_positive_rate(*options):
        given = np.array([row["label"] for row in rows("predict", "model", "test.tsv", *options)])
        return np.mean(given[truth != "spam"] == "spam")

    assert 0.003 < false_positive_rate() < 0.017
    assert 0.02 < false_positive_rate("--max-false-positive-rate", "0.04") < 0.055
    assert false_positive_rate("--threshold", "0.5") > 0.03
    assert false_positive_rate("--threshold", "1") == 0


def test_many_labels_are_learnt_and_calibrated():
    path = write_tsv("train.tsv", make_topics(8000, 300))
    messages = make_topics(4000, 300, seed=2)
    write_tsv("test.tsv", messages)
    truth = np.array([label for label, _ in messages])
    run("train", path, "-o", "model")
    run("train", path, "-o", "bayes", "--algorithm", "nb", "--smoothing", 0.1)
    answers = rows("predict", "model", "test.tsv")
    right = truth == [row["label"] for row in answers]
    assert right.mean() > evaluate("bayes", "test.tsv")["accuracy"] - 0.02 > 0.5
    said = np.array([row["probability"] for row in answers])
    for part in np.array_split(np.argsort(said), 4):
        assert right[part].mean() == pytest.approx(said[part].mean(), abs=0.08)
    answers = rows("predict", "model", "test.tsv", "--max-false-positive-rate", 0.02)
    given = np.array([row["label"] for row in answers])
    assert 0.008 < np.mean(given[truth != "spam"] == "spam") < 0.028


def test_a_rate_needs_a_calibrated_model():
    prepare(2, "--algorithm", "nb", count=50)
    assert "--calibrate yes" in error("eval", "model", "test.tsv", "--max-false-positive-rate", 0.1)


def test_unknown_labels_count_as_wrong():
    prepare(2, count=50)
    write_tsv("test.tsv", [*make_messages(9), ("promo", "balo")])
    assert b"does not know 1 label ('promo')" in run("eval", "model", "test.tsv").stderr
    promo = evaluate("model", "test.tsv")["labels"][1]
    assert (promo["label"], promo["known"], promo["recall"]) == ("promo", False, 0)
    assert "knows none" in error("eval", "model", write_tsv("test.tsv", [("0", "a"), ("1", "b")]))
    assert "no labelled messages" in error("eval", "model", write_tsv("test.tsv", []))
    assert "--folds" in error("eval", "model")


def test_folds_label_each_message_once_and_keep_equal_texts_together():
    # Only a copy in another fold could give these labels away.
    noise = [(("ham", "spam")[n * n % 7 % 2], f"w{n}") for n in range(300)]
    result = evaluate("--folds", 4, write_tsv("noise.tsv", noise * 5), "--algorithm", "nb")
    assert (result["messages"], result["folds"]) == (1500, 4)
    assert result["macro_f1"] < 0.55

    path = write_tsv("all.tsv", make_messages(1000))
    assert evaluate("--folds", 3, path)["accuracy"] > 0.7
    piped = ["-", "--input-format", "tsv", "--threads", 1]
    from_pipe = output("eval", "--folds", 3, *piped, stdin=Path(path).read_bytes())
    assert from_pipe == output("eval", "--folds", 3, path)


def test_the_report(page):
    truth = prepare(2)
    answers = rows("predict", "model", "test.tsv")
    run("eval", "model", "test.tsv", "--report", "report.html")
    page.open("report.html")
    wrong = [row for row, label in zip(answers, truth, strict=True) if row["label"] != label]
    assert page.texts(".figures dd")[:2] == ["1,500", str(len(wrong))]
    assert page.texts(".message small")[0] == max(wrong, key=lambda row: row["probability"])["id"]
    spam = [
        row["probability"] if row["label"] == "spam" else 1 - row["probability"] for row in answers
    ]
    shown = float(page.texts(".legend span")[0].split()[-1].rstrip(")"))
    assert shown == pytest.approx(metrics.average_precision_score(truth == "spam", spam), abs=0.01)
    assert page.texts(".features h3") == ["ham", "spam"]
    assert not page.open("report.html", width=375, dark=True).scrolls_sideways()


def test_the_report_shows_markup_as_text_and_ignores_batching(page):
    markup = "</script><img src=x onerror=alert(1)>"
    messages = [
        (f"<b>{n % 25}", f"{text} x{n % 25}") for n, (_, text) in enumerate(make_messages(9000))
    ]
    run("train", write_tsv("train.tsv", messages), "--algorithm", "nb", "-o", "model")
    write_tsv("test.tsv", [*messages, ("<i>", markup + " x1" * 50)])
    for threads in (1, 4):
        run("eval", "model", "test.tsv", "--report", f"{threads}.html", "--threads", threads)
    assert Path("1.html").read_bytes() == Path("4.html").read_bytes()
    assert page.open("1.html").texts(".message")[0].startswith(markup)
    assert page.texts("main img, main b") == []


@pytest.mark.parametrize(
    ("name", "floor"), [("sms-zh", 0.986), ("sms-en", 0.96), ("news-en", 0.885)]
)
def test_accuracy_floors(data, name, floor):
    run("train", data / "classify" / name / "train.tsv", "-o", "model")
    result = evaluate("model", data / "classify" / name / "test.tsv")
    assert (result["labels"][1]["f1"] if "positive" in result else result["accuracy"]) >= floor
