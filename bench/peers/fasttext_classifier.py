"""What `thresher train` and `predict` do, with fastText at its defaults, on all cores."""

import os
from pathlib import Path

import fasttext
import rjieba

from bench.peers.sklearn_bayes import read_messages, write_labels

PREFIX = "__label__"


def spaced(text: str, chinese: bool) -> str:
    return " ".join(rjieba.cut(text)) if chinese else text.lower()


def train(messages: Path, chinese: bool, model: Path) -> None:
    rows = zip(*read_messages(messages), strict=True)
    prepared = model.with_name(f"{model.name}.txt")
    prepared.write_text(
        "".join(f"{PREFIX}{label} {spaced(text, chinese)}\n" for label, text in rows)
    )
    threads = len(os.sched_getaffinity(0))
    fasttext.train_supervised(str(prepared), thread=threads, verbose=0).save_model(str(model))
    prepared.unlink()


def predict(messages: Path, chinese: bool, model: Path) -> None:
    texts = [spaced(text, chinese) for text in read_messages(messages)[1]]
    labels, chances = fasttext.load_model(str(model)).predict(texts)
    best = [label[0].removeprefix(PREFIX) for label in labels]
    write_labels(messages, best, [float(chance[0]) for chance in chances])
