"""`train` and `predict`: Naive Bayes against scikit-learn, and the defaults against fastText.

The messages are lines of the corpora, labelled with their source, and for many labels, lines of
the Linux sources, labelled with their folder. With THRESHER_TEST_DATA set, there are also rows for
the Chinese SMS messages in that folder.
"""

import contextlib
import os
import re
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from bench import corpora
from bench.comparison import Comparison, execute, python_call, require, thresher
from bench.peers import fasttext_classifier, sklearn_bayes
from bench.workspace import BINARY, cached


@dataclass(frozen=True)
class Messages:
    name: str
    folder: Path  # Holds train.tsv and test.tsv.
    chinese: bool


def write_halves(labels: dict[str, str], folder: Path) -> None:
    """`labels` is by text."""
    halves: tuple[list[str], list[str]] = ([], [])
    for text, label in labels.items():
        halves[zlib.crc32(text.encode()) % 2].append(f"{label}\t{text}\n")
    folder.mkdir()
    for name, half in zip(("train.tsv", "test.tsv"), halves, strict=True):
        (folder / name).write_text("".join(sorted(half, key=lambda row: zlib.crc32(row.encode()))))


def lines_of(corpus: Callable[[], Path]) -> Messages:
    def make(folder: Path) -> None:
        sources: dict[str, str] = {}
        for document in corpora.documents(corpus()):
            for line in document.text.splitlines():
                text = " ".join(line.split())
                if 10 <= len(text) <= 200 and not (chinese and text.isascii()):
                    sources.setdefault(text, re.split("[/:]", document.id)[0])
        write_halves(sources, folder)

    chinese = corpus is corpora.chinese
    name = "Chinese" if chinese else "English"
    return Messages(f"{name} lines", cached(f"{name.lower()}-lines", make), chinese)


def source_lines(labels: int, lines_of_a_file: int) -> Messages:
    """A folder with more files has more lines, so the labels are of uneven size."""

    def make(folder: Path) -> None:
        root = corpora.large()
        files = {os.path.relpath(path, root): sorted(names) for path, _, names in os.walk(root)}
        large_enough = [name for name in files if len(files[name]) >= 6]
        folders: dict[str, str] = {}
        for name in sorted(large_enough, key=lambda name: zlib.crc32(name.encode()))[:labels]:
            for file in files[name][:100]:
                with (root / name / file).open(encoding="utf-8") as source:
                    lines = {" ".join(line.split()) for line in source.read(32_768).splitlines()}
                texts = [text for text in lines if 30 <= len(text) <= 200]
                texts.sort(key=lambda text: (zlib.crc32(text.encode()), text))
                for text in texts[:lines_of_a_file]:
                    folders.setdefault(text, name)
        write_halves(folders, folder)

    return Messages(f"{labels:,} labels", cached(f"source-lines-{labels}", make), chinese=False)


def sms() -> Messages:
    folder = Path(os.environ["THRESHER_TEST_DATA"], "classify/sms-zh").resolve()
    return Messages("Chinese SMS", folder, chinese=True)


def compare_labels(test: Path, ours: Path, theirs: Path) -> str:
    truth = sklearn_bayes.read_messages(test)[0]

    def accuracy(folder: Path) -> float:
        rows = (folder / "labels.tsv").read_text().splitlines()[1:]
        right = (row.split("\t")[1] == label for row, label in zip(rows, truth, strict=True))
        return sum(right) / len(truth)

    finding = f"accuracy {accuracy(ours):.4f} against {accuracy(theirs):.4f}"
    require(accuracy(ours) >= accuracy(theirs) - 0.01, finding)
    return f"{len(truth):,} test messages, {finding}"


def compare_models(messages: Messages, peer: ModuleType, ours: Path, theirs: Path) -> str:
    test = messages.folder / "test.tsv"
    execute(ours, BINARY, "predict", "model", test, "-o", "labels.tsv")
    with contextlib.chdir(theirs):
        peer.predict(test, messages.chinese, theirs / "model")
    return compare_labels(test, ours, theirs)


_models: list[tempfile.TemporaryDirectory[str]] = []  # Removed when the benchmarks end.


def compare(verb: str, bayes: bool, make_messages: Callable[[], Messages]) -> Comparison:
    messages = make_messages()
    train, test = messages.folder / "train.tsv", messages.folder / "test.tsv"
    options = ["--algorithm", "nb"] if bayes else []
    peer = sklearn_bayes if bayes else fasttext_classifier
    name = f"scikit-learn {version('scikit-learn')}" if bayes else f"fastText {version('fasttext')}"
    if messages.chinese:
        name += f" with rjieba {version('rjieba')}"
    title = f"`{verb}`, {'Naive Bayes' if bayes else 'defaults'}, {messages.name}"
    if verb == "train":
        return Comparison(
            title,
            thresher("train", train, *options, "-o", "model"),
            python_call(name, peer.train, train, messages.chinese, Path("model")),
            partial(compare_models, messages, peer),
        )
    _models.append(tempfile.TemporaryDirectory())
    folder = Path(_models[-1].name)
    execute(folder, BINARY, "train", train, *options, "-o", "ours")
    python_call(name, peer.train, train, messages.chinese, folder / "theirs").run(folder)
    return Comparison(
        title,
        thresher("predict", folder / "ours", test, "-o", "labels.tsv"),
        python_call(name, peer.predict, test, messages.chinese, folder / "theirs"),
        partial(compare_labels, test),
    )


SETS: dict[str, Callable[[], Messages]] = {
    "chinese": partial(lines_of, corpora.chinese),
    "english": partial(lines_of, corpora.english_tenth),
    "200-labels": partial(source_lines, 200, 24),
    "2000-labels": partial(source_lines, 2000, 6),
}
if os.environ.get("THRESHER_TEST_DATA"):
    SETS["sms"] = sms

ROWS = {
    f"{verb}-{model}-{name}": partial(compare, verb, model == "nb", messages)
    for name, messages in SETS.items()
    for model in ("nb", "default")
    for verb in ("train", "predict")
}
