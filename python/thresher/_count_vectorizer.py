"""scikit-learn's CountVectorizer, with the counting done by the engine.

Its parameters, their checks and the fallback for Python analysers are inherited.
"""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.feature_extraction import text as reference
from sklearn.utils import metadata_routing

from thresher import _counting
from thresher._input import Documents
from thresher._native import Terms
from thresher._tally import Tally


class CountVectorizer(reference.CountVectorizer):  # type: ignore[misc]
    """Turns documents into a sparse matrix of counts.

    The parameters, attributes and results are those of
    `sklearn.feature_extraction.text.CountVectorizer`, of which this is a subclass. Beyond it:

    - `analyzer` may be a `thresher.Analyzer`, for stems and Chinese.
    - `partial_fit` learns from a batch at a time.
    - Documents may also be an Arrow column, a `pathlib.Path` or `thresher.Files`.

    Examples
    --------
    >>> CountVectorizer().fit_transform(["red kite", "red red whale"]).toarray()
    array([[1, 1, 0],
           [0, 2, 1]])
    """

    __metadata_request__partial_fit = {"raw_documents": metadata_routing.UNUSED}  # noqa: RUF012

    _tally: Tally | None = None

    # A dict of millions of terms would take longer to make than the counting does. So until it is
    # asked for, the instance holds Terms in its place. From then on the dict decides, since its
    # owner may change it.
    @property
    def vocabulary_(self) -> dict[str, int]:
        """A dict from each term to its column."""
        held = vars(self).get("vocabulary_")
        if held is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute 'vocabulary_'")
        if isinstance(held, Terms):
            held = self.vocabulary_ = dict(zip(held.to_list(), range(len(held)), strict=True))
        return held

    @vocabulary_.setter
    def vocabulary_(self, vocabulary: dict[str, int] | Terms) -> None:
        self.__dict__["vocabulary_"] = vocabulary

    @vocabulary_.deleter
    def vocabulary_(self) -> None:
        if self.__dict__.pop("vocabulary_", None) is None:
            raise AttributeError("vocabulary_")

    def fit_transform(self, raw_documents: Documents, y: object = None) -> Any:
        """Learns the vocabulary, and returns a CSR matrix with a row for each document."""
        if not _counting.runs_natively(self) or isinstance(raw_documents, str):
            self._tally = None
            return super().fit_transform(_counting.python_documents(self, raw_documents))
        self._check_before_fitting()
        return _counting.matrix(self, raw_documents, self._learn)[0]

    def transform(self, raw_documents: Documents) -> Any:
        """Returns a CSR matrix with a row for each document, in the columns that were learnt."""
        if not _counting.runs_natively(self) or isinstance(raw_documents, str):
            return super().transform(_counting.python_documents(self, raw_documents))
        self._check_vocabulary()
        return _counting.matrix(self, raw_documents, self._columns_of)[0]

    def partial_fit(self, raw_documents: Documents, y: object = None) -> Self:
        """Learns from further documents. The result is that of one `fit` on all of them.

        New terms take their places in sorted order, so columns may move. It keeps the totals of
        every term, also of those that `min_df`, `max_df` and `max_features` leave out for now.

        Raises
        ------
        ValueError
            After a `fit` that dropped terms or ran a Python analyser, whose totals are gone.
        """
        earlier = self._tally
        is_fitted = "vocabulary_" in vars(self) and self.vocabulary is None
        if not earlier.is_whole if earlier else is_fitted:
            raise ValueError(
                "this vectorizer has not kept the totals of all its terms; "
                "use partial_fit from the first batch on"
            )
        self._check_before_fitting()
        seen = _counting.tally(self, raw_documents)
        self._learn(earlier + seen if earlier else seen, is_final=False)
        return self

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The term of each column."""
        held = vars(self).get("vocabulary_")
        if not isinstance(held, Terms):
            return super().get_feature_names_out(input_features)  # type: ignore[no-any-return]
        self._check_vocabulary()
        return np.array(held.to_list(), dtype=object)

    def _check_vocabulary(self) -> None:
        held = vars(self).get("vocabulary_")
        if not isinstance(held, Terms) or len(held) == 0:
            super()._check_vocabulary()

    def _check_before_fitting(self) -> None:
        if not sklearn.get_config()["skip_parameter_validation"]:
            self._validate_params()
        self._validate_ngram_range()
        self._warn_for_unused_params()
        self._validate_vocabulary()
        terms = self.vocabulary if self.fixed_vocabulary_ and self.lowercase else ()
        if any(character.isupper() for term in terms for character in term):
            warnings.warn(
                "Upper case characters found in vocabulary while 'lowercase' is True. "
                "These entries will not be matched with any documents",
                stacklevel=3,
            )

    def _columns_of(self, seen: Tally) -> tuple[NDArray[np.int64], int]:
        held = vars(self)["vocabulary_"]
        return seen.terms.columns_in(held), len(held)

    def _learn(self, seen: Tally, is_final: bool = True) -> tuple[NDArray[np.int64], int]:
        """Settles the vocabulary. Returns the column of each term seen, and how many there are."""
        if self.fixed_vocabulary_:
            columns, width = self._columns_of(seen)
            kept = columns >= 0
            self._tally = seen.select(kept, is_whole=True)
            frequencies = np.zeros(width, np.int64)
            frequencies[columns[kept]] = self._tally.frequencies
        else:
            kept = self._choose_terms(seen, is_final)
            chosen = seen.select(kept)
            self._tally = chosen if is_final else seen
            self.vocabulary_ = chosen.terms
            frequencies = chosen.frequencies
            columns = np.arange(len(frequencies))
            if chosen is not seen:
                columns = np.where(kept, kept.cumsum() - 1, -1)
        self._learn_frequencies(frequencies, seen.documents)
        return columns, len(frequencies)

    def _learn_frequencies(self, frequencies: NDArray[np.int64], documents: int) -> None:
        """Gets the number of documents that hold each column's term."""

    def _choose_terms(self, seen: Tally, is_final: bool) -> NDArray[np.bool_]:
        """The messages are scikit-learn's, since callers match them."""
        least, most = (
            int(limit) if isinstance(limit, Integral) else limit * seen.documents
            for limit in (self.min_df, self.max_df)
        )
        kept: NDArray[np.bool_] = (seen.frequencies >= least) & (seen.frequencies <= most)
        if is_final and len(kept) == 0:
            raise ValueError("empty vocabulary; perhaps the documents only contain stop words")
        if is_final and most < least:
            raise ValueError("max_df corresponds to < documents than min_df")
        if is_final and not kept.any():
            raise ValueError(
                "After pruning, no terms remain. Try a lower min_df or a higher max_df."
            )
        if self.max_features is not None and kept.sum() > self.max_features:
            # Ties fall as in scikit-learn only if the same unstable sort meets the same array.
            dtype = _counting.dtype_of(self)
            totals = seen.frequencies if self.binary or dtype.kind == "b" else seen.occurrences
            candidates = np.flatnonzero(kept)
            order = np.argsort(-totals[candidates].astype(np.zeros(0, dtype).sum().dtype))
            kept[candidates[order[self.max_features :]]] = False
        return kept
