"""The Python package: its vectorizers against scikit-learn's, and each call against the command.

Python goes from lists in memory to a result there. The command reads and writes files.
"""

import contextlib
import multiprocessing
import pickle
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import scipy.sparse

from bench import corpora
from bench.comparison import Comparison, Side, Timing, execute, require, same_files, thresher
from bench.workspace import BINARY, cached

Check = Callable[[Path, Path], str]


def _run_call(folder: Path, name: str, *arguments: object) -> float:
    with contextlib.chdir(folder):
        return float(getattr(import_module("bench.peers.python_calls"), name)(*arguments))


def call(name: str, *arguments: object, side: str = "thresher") -> Side:
    """A function of peers/python_calls.py, in a new interpreter."""

    def run(folder: Path) -> Timing:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as interpreter:
            return Timing(interpreter.submit(_run_call, folder, name, *arguments).result())

    return Side(side, run)


def same_matrix(ours: Path, theirs: Path) -> str:
    terms = [(folder / "weights.terms.txt").read_bytes() for folder in (ours, theirs)]
    require(terms[0] == terms[1], "the terms differ")
    our_matrix, their_matrix = (scipy.sparse.load_npz(f / "weights.npz") for f in (ours, theirs))
    error = abs(our_matrix - their_matrix).max()
    require(error <= 1e-12, f"entries differ by {error}")
    return f"{our_matrix.nnz:,} entries equal to 1e-12"


def same_rows(ours: Path, theirs: Path) -> str:
    """In the columns that Python has."""
    header, _, rows = (theirs / "rows.tsv").read_bytes().decode().partition("\n")
    names, cells = header.split("\t"), rows.replace("\n", "\t").split("\t")[:-1]
    require(cells, "there are no rows")
    for name, column in pickle.loads((ours / "table.pickle").read_bytes()).items():
        expected = cells[names.index(name) :: len(names)]
        if isinstance(column[0], str):
            is_same = [cell.replace("\\", "\\\\") for cell in column] == expected
        else:
            is_same = list(column) == list(map(float, expected))
        require(is_same, f"the column {name} differs")
    return f"{len(cells) // len(names):,} equal rows"


def same_index(ours: Path, theirs: Path) -> str:
    return same_files(ours / "index", theirs / "index")


def against_sklearn(corpus: Callable[[], Path] | None, what: str, **options: Any) -> Comparison:
    arguments = ("TfidfVectorizer", corpus and corpus(), options)
    return Comparison(
        f"`TfidfVectorizer.fit_transform`, {what}",
        call("fit_transform", True, *arguments),
        call("fit_transform", False, *arguments, side=f"scikit-learn {version('scikit-learn')}"),
        same_matrix,
    )


def against_command(title: str, ours: Side, check: Check, *command: object) -> Comparison:
    return Comparison(title, ours, thresher(*command, name=f"`thresher {command[0]}`"), check)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@cache
def made_by(*command: object) -> Path:
    """What the command writes to the path that follows its last word."""
    folder = Path(tempfile.mkdtemp(dir=_scratch().name))
    execute(folder, BINARY, *command, "made")
    return folder / "made"


def fit_transform(name: str, what: str, *flags: str, **options: Any) -> Comparison:
    corpus = corpora.english()
    ours = call("fit_transform", True, name, corpus, options)
    command = ("tfidf", corpus, "--preset", "sklearn", *flags, "-o", "weights.npz")
    return against_command(f"`{name}.fit_transform`, {what}", ours, same_matrix, *command)


def transform() -> Comparison:
    corpus = corpora.english()
    model = made_by("tfidf", corpus, "--preset", "sklearn", "-o", "unused.npz", "--save-model")
    command = ("tfidf", corpus, "--model", model, "-o", "weights.npz")
    ours = call("transform", corpus, model)
    return against_command("`TfidfVectorizer.transform`", ours, same_matrix, *command)


def table(name: str) -> Comparison:
    corpus = corpora.english()
    ours = call("table", name, corpus, {})
    return against_command(f"`{name}`", ours, same_rows, name, corpus, "-o", "rows.tsv")


def tokens() -> Comparison:
    corpus = corpora.english()
    ours = call("tokens", corpus)
    return against_command("`tokens`", ours, same_files, "tokens", corpus, "-o", "rows.tsv")


def pairs() -> Comparison:
    corpus = corpora.baskets()
    command = ("pairs", corpus, "--min-count", 50, "-o", "rows.tsv")
    return against_command(
        "`pairs`, 2 million lists", call("pairs", corpus, 50), same_rows, *command
    )


def build() -> Comparison:
    corpus = corpora.english()
    command = ("index", corpus, "-o", "index")
    return against_command("`Index.build`", call("build", corpus), same_index, *command)


def change_index(name: str, given: object, *command: object) -> Comparison:
    index = made_by("index", corpora.english(), "-o")
    change = thresher(*command)

    def on_a_copy(folder: Path) -> Timing:
        shutil.copytree(index, folder / "index")
        return change.run(folder)

    theirs = Side(f"`thresher {command[0]}`", on_a_copy)
    return Comparison(f"`Index.{name}`", call(name, index, given), theirs, same_index)


def append() -> Comparison:
    corpus = corpora.english_tenth()
    return change_index("append", corpus, "index", corpus, "-o", "index", "--append")


def delete() -> Comparison:
    ids = [document.id for document in islice(corpora.documents(corpora.english()), 0, None, 100)]
    return change_index("delete", ids, "delete", "index", *ids)


def search(as_batch: bool) -> Comparison:
    corpus = corpora.english()
    index = made_by("index", corpus, "-o")
    queries = import_module("bench.jobs.search").query_file(corpus, "all")
    command = ("search", index, "--queries", queries, "--syntax", "on", "-o", "rows.tsv")
    return against_command(
        "`Index.search_many`" if as_batch else "`Index.search` in a loop, one thread",
        call("search", index, queries, as_batch),
        same_rows,
        *command,
        *(() if as_batch else ("--threads", 1)),
    )


def messages() -> Path:
    """The lines of the corpus, labelled with their source."""

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8") as out:
            for document in corpora.documents(corpora.english_tenth()):
                source = document.id.replace(":", "/").partition("/")[0]
                lines = (" ".join(line.split()) for line in document.text.splitlines())
                out.writelines(f"{source}\t{line}\n" for line in lines if len(line) >= 10)

    return cached("english-messages.tsv", write)


def train(algorithm: str) -> Comparison:
    command = ("train", messages(), "--header", "no", "--algorithm", algorithm, "-o", "model")
    ours = call("train", messages(), algorithm)
    return against_command(f"`Classifier.fit`, {algorithm}", ours, same_files, *command)


def predict(algorithm: str) -> Comparison:
    model = made_by("train", messages(), "--header", "no", "--algorithm", algorithm, "-o")
    command = ("predict", model, messages(), "--header", "no", "-o", "rows.tsv")
    ours = call("predict", model, messages())
    return against_command(f"`Classifier.predict`, {algorithm}", ours, same_rows, *command)


ROWS = {
    "sklearn-words": partial(against_sklearn, corpora.english, "English words"),
    "sklearn-ngrams": partial(
        against_sklearn, corpora.english, "English 1-2-grams", ngram_range=(1, 2)
    ),
    "sklearn-russian": partial(against_sklearn, corpora.russian, "Russian words"),
    "sklearn-characters": partial(
        against_sklearn,
        corpora.english_tenth,
        "`char_wb` 2-4-grams, a tenth of English",
        analyzer="char_wb",
        ngram_range=(2, 4),
    ),
    "sklearn-short": partial(against_sklearn, None, "ten short strings"),
    "tfidf": partial(fit_transform, "TfidfVectorizer", "words"),
    "tfidf-ngrams": partial(
        fit_transform, "TfidfVectorizer", "1-2-grams", "--ngrams", "1-2", ngram_range=(1, 2)
    ),
    "counts": partial(fit_transform, "CountVectorizer", "words", "--idf", "none", "--norm", "none"),
    "transform": transform,
    "keywords": partial(table, "keywords"),
    "catalog": partial(table, "catalog"),
    "tokens": tokens,
    "pairs": pairs,
    "build": build,
    "append": append,
    "delete": delete,
    "search": partial(search, as_batch=False),
    "search-many": partial(search, as_batch=True),
    "train-nb": partial(train, "nb"),
    "train": partial(train, "nbsvm"),
    "predict-nb": partial(predict, "nb"),
    "predict": partial(predict, "nbsvm"),
}
