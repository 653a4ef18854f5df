"""`tfidf` from JSON Lines to .npz, against scikit-learn."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import scipy.sparse

from bench import corpora
from bench.comparison import Comparison, python_call, require, thresher
from bench.peers import sklearn_tfidf


class Result:
    def __init__(self, folder: Path) -> None:
        self.weights = scipy.sparse.load_npz(folder / "weights.npz").tocsr()
        self.terms = (folder / "weights.terms.txt").read_text().split("\n")[:-1]
        self.ids = (folder / "weights.ids.txt").read_text().split("\n")[:-1]

    def columns(self, terms: list[str]) -> scipy.sparse.csr_matrix:
        places = {term: place for place, term in enumerate(self.terms)}
        return self.weights[:, [places[term] for term in terms]]


def equal_weights(our_folder: Path, their_folder: Path) -> str:
    ours, theirs = Result(our_folder), Result(their_folder)
    require(ours.ids == theirs.ids, "the documents differ")
    require(ours.terms == theirs.terms, "the terms differ")
    error = abs(ours.weights - theirs.weights).max()
    require(error <= 1e-6, f"weights differ by {error}")
    return f"{ours.weights.nnz:,} weights equal to 1e-6"


def similar_weights(our_folder: Path, their_folder: Path) -> str:
    """The default analyser has its own idea of a word, so its vectors can only be close."""
    ours, theirs = Result(our_folder), Result(their_folder)
    require(ours.ids == theirs.ids, "the documents differ")
    sizes = f"{ours.weights.nnz:,} weights against {theirs.weights.nnz:,}"
    require(ours.weights.nnz >= 0.95 * theirs.weights.nnz, sizes)
    shared = sorted(set(ours.terms) & set(theirs.terms))
    cosines = ours.columns(shared).multiply(theirs.columns(shared)).sum(axis=1)
    cosine = np.median(np.asarray(cosines))
    require(0.8 <= cosine <= 1 + 1e-6, f"the median cosine of the two vectors is {cosine}")
    return f"{sizes}, median cosine {cosine:.2f}"


def against_sklearn(corpus: Callable[[], Path], preset: bool = False) -> Comparison:
    chinese = corpus is corpora.chinese
    peer = f"scikit-learn {version('scikit-learn')}"
    if chinese:
        peer += f" with rjieba {version('rjieba')}"
    command = ["tfidf", "--preset", "sklearn"] if preset else ["tfidf"]
    return Comparison(
        f"`{' '.join(command)}` to .npz, {corpus.__name__.title()}",
        thresher(*command, corpus(), "-o", "weights.npz"),
        python_call(peer, sklearn_tfidf.weigh, corpus(), chinese),
        equal_weights if preset else similar_weights,
    )


ROWS = {
    "english": partial(against_sklearn, corpora.english),
    "english-preset": partial(against_sklearn, corpora.english, preset=True),
    "russian": partial(against_sklearn, corpora.russian),
    "russian-preset": partial(against_sklearn, corpora.russian, preset=True),
    "chinese": partial(against_sklearn, corpora.chinese),
}
