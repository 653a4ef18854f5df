"""The Python package's calls, and scikit-learn's, each from objects in memory to objects in memory.

Every function here prepares its input, times one call, and then saves the result for the check.
"""

import gc
import pickle
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import scipy.sparse
from sklearn.feature_extraction import text as reference

from bench import corpora
from bench.workspace import BINARY

sys.path.insert(0, str(BINARY.parent / "python"))
import thresher
from thresher import Classifier, TfidfVectorizer

Result = TypeVar("Result")

SHORT_TEXTS = [
    f"The {number} quick foxes jump over lazy dog number {number}" for number in range(10)
]
SHORT_CALLS = 1000


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def read(corpus: Path) -> tuple[list[str], list[str]]:
    documents = list(corpora.documents(corpus))
    return [document.id for document in documents], [document.text for document in documents]


def columns(path: Path) -> tuple[list[str], list[str]]:
    cells = [line.split("\t", 1) for line in path.read_text().splitlines()]
    return [first for first, _ in cells], [second for _, second in cells]


def save_table(table: dict[str, Any]) -> None:
    Path("table.pickle").write_bytes(pickle.dumps(table))


def save_matrix(matrix: Any, vectorizer: Any) -> None:
    scipy.sparse.save_npz("weights.npz", matrix, compressed=False)
    Path("weights.terms.txt").write_text("\n".join(vectorizer.get_feature_names_out()) + "\n")


def fit_transform(ours: bool, name: str, corpus: Path | None, options: dict[str, Any]) -> float:
    """Without a corpus, the mean of many calls on ten short strings."""
    vectorizer = getattr(thresher if ours else reference, name)(**options)
    texts, calls = (read(corpus)[1], 1) if corpus else (SHORT_TEXTS, SHORT_CALLS)
    seconds, matrices = timed(lambda: [vectorizer.fit_transform(texts) for _ in range(calls)])
    save_matrix(matrices[0], vectorizer)
    return seconds / calls


def transform(corpus: Path, model: Path) -> float:
    texts = read(corpus)[1]
    seconds, matrix = timed(lambda: TfidfVectorizer.load(model).transform(texts))
    save_matrix(matrix, TfidfVectorizer.load(model))
    return seconds


def table(name: str, corpus: Path, options: dict[str, Any]) -> float:
    ids, texts = read(corpus)
    seconds, found = timed(lambda: getattr(thresher, name)(texts, ids=ids, **options))
    save_table(found)
    return seconds


def tokens(corpus: Path) -> float:
    texts = read(corpus)[1]
    seconds, lists = timed(lambda: thresher.tokens(texts))
    Path("rows.tsv").write_text("".join(" ".join(terms) + "\n" for terms in lists))
    return seconds


def pairs(corpus: Path, min_count: int) -> float:
    gc.disable()  # It would triple the time to make the lists.
    baskets = [list(map(sys.intern, line.split())) for line in corpus.read_text().splitlines()]
    gc.freeze()
    gc.enable()
    seconds, found = timed(lambda: thresher.pairs(baskets, min_count=min_count))
    save_table(found)
    return seconds


def build(corpus: Path) -> float:
    ids, texts = read(corpus)
    return timed(lambda: thresher.Index.build(texts, "index", ids=ids))[0]


def append(index: Path, corpus: Path) -> float:
    ids, texts = read(corpus)
    shutil.copytree(index, "index")
    return timed(lambda: thresher.Index("index").append(texts, ids=ids))[0]


def delete(index: Path, ids: list[str]) -> float:
    shutil.copytree(index, "index")
    return timed(lambda: thresher.Index("index").delete(ids))[0]


def search(folder: Path, query_file: Path, as_batch: bool) -> float:
    numbers, queries = columns(query_file)

    def answer() -> list[list[thresher.Hit]]:
        index = thresher.Index(folder)
        return (
            index.search_many(queries, syntax=True) if as_batch else [*map(index.search, queries)]
        )

    seconds, answers = timed(answer)
    rows = ((qid, *hit[:3]) for qid, hits in zip(numbers, answers, strict=True) for hit in hits)
    save_table(dict(zip(["qid", "id", "score", "snippet"], zip(*rows, strict=True), strict=True)))
    return seconds


def train(messages: Path, algorithm: str) -> float:
    labels, texts = columns(messages)
    return timed(lambda: Classifier(algorithm=algorithm).fit(texts, labels).save("model"))[0]


def predict(model: Path, messages: Path) -> float:
    texts = columns(messages)[1]
    seconds, labels = timed(lambda: Classifier.load(model).predict(texts))
    save_table({"label": labels})
    return seconds
