"""scikit-learn's TfidfVectorizer, with the counting and weighing done by the engine."""

import os
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import text as reference
from sklearn.utils.validation import check_is_fitted

from thresher import _counting, _native
from thresher._analyzer import Analyzer
from thresher._count_vectorizer import CountVectorizer
from thresher._errors import Error
from thresher._input import Documents, StrPath
from thresher._tally import Tally

# The command's formulas, as scikit-learn's parameters.
_TFS: dict[str, dict[str, bool]] = {
    "count": {},
    "log": {"sublinear_tf": True},
    "binary": {"binary": True},
}
_IDFS: dict[str, dict[str, bool]] = {
    "smooth": {},
    "plain": {"smooth_idf": False},
    "none": {"use_idf": False},
}


class Model(NamedTuple):
    """What a file of `thresher tfidf --save-model` holds."""

    analysis: bytes
    ngram_range: tuple[int, int]
    tf: str
    idf: str
    norm: str
    terms: _native.Terms
    frequencies: NDArray[np.int64]
    documents: int
    tokens: int


# In this order, scikit-learn's methods reach our counting through super().
class TfidfVectorizer(reference.TfidfVectorizer, CountVectorizer):  # type: ignore[misc]
    """Turns documents into a sparse matrix of TF-IDF weights.

    The parameters, attributes and results are those of
    `sklearn.feature_extraction.text.TfidfVectorizer`, of which this is a subclass. It adds what
    `thresher.CountVectorizer` does, and `save` and `load` for the command's model files.

    Examples
    --------
    >>> TfidfVectorizer(ngram_range=(1, 2)).fit_transform(["red kite", "red whale"]).shape
    (2, 5)
    """

    def fit(self, raw_documents: Documents, y: object = None) -> Self:
        """Learns the vocabulary and the inverse document frequencies."""
        if not _counting.runs_natively(self) or self.vocabulary is not None:
            return super().fit(raw_documents)  # type: ignore[no-any-return]
        self._check_params()
        self._check_before_fitting()
        self._learn(_counting.tally(self, raw_documents))
        return self

    def fit_transform(self, raw_documents: Documents, y: object = None) -> Any:
        """As `fit`, and returns a CSR matrix with a row for each document."""
        if not _counting.runs_natively(self) or isinstance(raw_documents, str):
            return super().fit_transform(raw_documents)
        self._check_params()
        self._check_before_fitting()
        return self._weigh(raw_documents, self._learn)

    def transform(self, raw_documents: Documents) -> Any:
        """Returns a CSR matrix with a row for each document, in the columns that were learnt."""
        if not _counting.runs_natively(self) or "_tfidf" not in vars(self):
            return super().transform(raw_documents)
        self._check_vocabulary()
        return self._weigh(raw_documents, self._columns_of)

    def save(self, path: StrPath) -> None:
        """Writes a model file, for `load` or for the command's `tfidf --model` and `keywords`.

        Raises
        ------
        Error
            If the command has no such analysis: it has the default words, and any `Analyzer`.
            Pickle any other vectorizer.
        """
        check_is_fitted(self)
        analyzer = self._as_analyzer()
        seen = self._tally
        if analyzer is None or seen is None:
            raise Error("the command cannot analyse text as this vectorizer does; pickle it")
        columns, width = self._columns_of(seen)
        if not np.array_equal(columns[columns >= 0], np.arange(width)):
            raise Error("a model file has its terms sorted, and each in some document; pickle this")
        seen = seen.select(columns >= 0)
        weights = self._tfidf
        model = Model(
            analyzer._packed,
            analyzer._ngram_range,
            "binary" if self.binary else "log" if weights.sublinear_tf else "count",
            "none" if not weights.use_idf else "smooth" if weights.smooth_idf else "plain",
            weights.norm or "none",
            seen.terms,
            seen.frequencies,
            seen.documents,
            seen.tokens,
        )
        _native.save_model(os.fsencode(os.path.abspath(path)), model)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """A fitted vectorizer, from a file of `save` or of `thresher tfidf --save-model`."""
        model = Model(*_native.load_model(os.fsencode(path)))
        if model.tf not in _TFS or model.idf not in _IDFS:
            raise Error(f"{path}: scikit-learn has no weights of tf {model.tf} and idf {model.idf}")
        analyzer = Analyzer._stored(model.analysis, model.ngram_range)
        norm = None if model.norm == "none" else model.norm
        weights = {"norm": norm, **_TFS[model.tf], **_IDFS[model.idf]}
        stop_words = _native.describe_analysis(model.analysis)["stop_words"] or None
        vectorizer = cls(ngram_range=model.ngram_range, stop_words=stop_words, **weights)
        if vectorizer._as_analyzer() != analyzer:
            vectorizer = cls(analyzer=analyzer, **weights)
        vectorizer.fixed_vocabulary_ = False
        vectorizer.vocabulary_ = model.terms
        # The file holds no occurrences, and does not say whether terms were dropped.
        counts = model.frequencies
        vectorizer._tally = Tally(model.terms, counts, counts, model.documents, model.tokens, False)
        vectorizer._learn_frequencies(counts, model.documents)
        return vectorizer

    def _as_analyzer(self) -> Analyzer | None:
        if not _counting.runs_natively(self):
            return None
        if isinstance(self.analyzer, Analyzer):
            return self.analyzer
        is_plain = self.lowercase and not self.strip_accents and self.preprocessor is None
        if self.analyzer != "word" or not is_plain:
            return None
        if not _counting.is_default_pattern(self.token_pattern):
            return None
        given = self.stop_words
        words = given if isinstance(given, list) else sorted(self.get_stop_words() or ())
        # The command would fold a stop word that scikit-learn never matches.
        words = [word for word in words if word == word.lower()]
        return Analyzer(tokenizer="sklearn", stop_words=words, ngram_range=self.ngram_range)

    def _learn_frequencies(self, frequencies: NDArray[np.int64], documents: int) -> None:
        weights = reference.TfidfTransformer(
            norm=self.norm,
            use_idf=self.use_idf,
            smooth_idf=self.smooth_idf,
            sublinear_tf=self.sublinear_tf,
        )
        weights.n_features_in_ = len(frequencies)
        if self.use_idf:
            real: Any = np.float32 if np.dtype(self.dtype) == np.float32 else np.float64
            extra = int(self.smooth_idf)
            # In place, since a fresh array of millions costs more than its arithmetic.
            idf = np.add(frequencies, extra, dtype=real)
            with np.errstate(invalid="ignore"):  # 0/0, without documents, which is refused later.
                np.log(np.divide(real(documents + extra), idf, out=idf), out=idf)
            weights.idf_ = np.add(idf, 1, out=idf)
        self._tfidf = weights

    def _weigh(self, documents: Documents, choose: Any) -> Any:
        found, is_weighed = _counting.matrix(self, documents, choose, self._native_weights)
        return found if is_weighed else self._tfidf.transform(found, copy=False)

    def _native_weights(self, rows: int, width: int) -> _counting.Weights | None:
        """None for what scikit-learn's transformer would convert or refuse."""
        weights, dtype = self._tfidf, _counting.dtype_of(self)
        idf = getattr(weights, "idf_", None)
        is_usual = rows != 0 and getattr(weights, "n_features_in_", None) == width
        fits = idf is None or (
            isinstance(idf, np.ndarray)
            and (idf.dtype, idf.shape) == (dtype, (width,))
            and (weights.smooth_idf or not self.fixed_vocabulary_)  # Else it may hold infinities.
        )
        if not (is_usual and fits and dtype.char in "df"):
            return None
        tf = "log" if weights.sublinear_tf else "count"
        return _counting.Weights(tf, idf, weights.norm or "none")
