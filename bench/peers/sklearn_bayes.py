"""What `thresher train --algorithm nb` and `predict` do, with scikit-learn."""

import pickle
from pathlib import Path

import rjieba
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def chinese_words(text: str) -> list[str]:
    return [word for word in rjieba.cut(text) if word.isalnum()]


def read_messages(path: Path) -> tuple[list[str], list[str]]:
    """The labels and the texts of a file of label<TAB>text."""
    with path.open(encoding="utf-8", newline="\n") as lines:
        rows = [line.rstrip("\n").split("\t", 1) for line in lines]
    return [row[0] for row in rows], [row[1] for row in rows]


def write_labels(messages: Path, labels: list[str], probabilities: list[float]) -> None:
    rows = enumerate(zip(labels, probabilities, strict=True), 1)
    lines = (f"{messages}:{line}\t{label}\t{chance}\n" for line, (label, chance) in rows)
    Path("labels.tsv").write_text("id\tlabel\tprobability\n" + "".join(lines))


def train(messages: Path, chinese: bool, model: Path) -> None:
    labels, texts = read_messages(messages)
    options = {"tokenizer": chinese_words, "token_pattern": None} if chinese else {}
    pipeline = make_pipeline(CountVectorizer(**options), MultinomialNB()).fit(texts, labels)
    model.write_bytes(pickle.dumps(pipeline))


def predict(messages: Path, _chinese: bool, model: Path) -> None:
    pipeline = pickle.loads(model.read_bytes())
    chances = pipeline.predict_proba(read_messages(messages)[1])
    labels = pipeline.classes_[chances.argmax(axis=1)]
    write_labels(messages, labels.tolist(), chances.max(axis=1).tolist())


chinese_words("词典")  # loads the dictionary, which counts as an import
