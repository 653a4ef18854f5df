"""Has the engine count what a scikit-learn vectorizer's parameters describe."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import sklearn
from numpy.typing import NDArray
from sklearn.feature_extraction import text as reference

from thresher import _input, _native, _resources, _tables
from thresher._analyzer import Analyzer, is_ngram_range
from thresher._input import FileRecords, Files, Records
from thresher._tally import Tally

# In the order of the enums of native/sklearn_counter.h.
_UNITS = ("word", "char", "char_wb")
_ACCENTS = (None, "unicode", "ascii")

# The usual spellings of "two or more word characters", and with the group, of "one or more".
_WORD_PATTERN = re.compile(r"(?:\(\?u\))?(?:\\b)?\\w(?:\\w\+|\{2,\}|(\+|\{1,\}))(?:\\b)?")

# A subclass that changes one of these counts something that the engine does not know.
_HOOKS = {
    *("decode", "build_preprocessor", "build_tokenizer", "build_analyzer", "get_stop_words"),
    *("_word_ngrams", "_char_ngrams", "_char_wb_ngrams", "_white_spaces"),
    *("_count_vocab", "_limit_features", "_sort_features"),
}
_hooks_of = operator.attrgetter(
    *(hook for hook in _HOOKS if hasattr(reference.CountVectorizer, hook))
)
_USUAL_HOOKS = _hooks_of(reference.CountVectorizer)


@dataclass
class Rules:
    """The fields of SklearnRules."""

    ngram_range: tuple[int, int] = (1, 1)
    unit: int = 0
    lowercase: bool = False
    accents: int = 0
    keeps_single_characters: bool = False
    stop_words: Iterable[Any] = ()
    ask_python: Callable[[str], Sequence[str]] | None = None
    unicode_version: str = unicodedata.unidata_version


@dataclass
class OwnRules:
    ngram_range: tuple[int, int]
    packed: bytes


def runs_natively(vectorizer: Any) -> bool:
    """False also for parameters that are wrong, which scikit-learn's own code then refuses."""
    if _hooks_of(type(vectorizer)) != _USUAL_HOOKS or not _HOOKS.isdisjoint(vars(vectorizer)):
        return False
    if type(vectorizer.analyzer) is Analyzer:
        return True
    return (
        vectorizer.analyzer in _UNITS
        and is_ngram_range(vectorizer.ngram_range)
        and (vectorizer.analyzer != "word" or vectorizer.tokenizer is None)
    )


def is_default_pattern(pattern: str) -> bool:
    return bool((match := _WORD_PATTERN.fullmatch(pattern)) and not match[1])


def _sources(vectorizer: Any, documents: Any, is_native: bool) -> Any:
    """FileRecords, or else the documents as a column or an iterable."""
    if isinstance(documents, str):
        raise ValueError("Iterable over raw text documents expected, string object received.")
    is_own = isinstance(vectorizer.analyzer, Analyzer)
    # Python code of the user's may want paths, dicts or rows as they are.
    is_text = vectorizer.input == "content" and is_native
    if (is_text and vectorizer.preprocessor is None) or isinstance(documents, Files):
        documents = _input.resolve(documents)
    if isinstance(documents, Files):
        return _input.file_records(documents, {"titles": is_own})
    if isinstance(documents, _tables.Table):
        return _input.pick(documents, {"text": None})["text"]
    return documents


def _as_objects(source: Any) -> Any:
    is_arrow = type(source).__module__.startswith("pyarrow") or isinstance(
        source, _tables.ArrowPieces
    )
    if is_arrow:
        source = Records(_input.text_column(source))
    if isinstance(source, Records | FileRecords):
        return _native.read_texts(source, _resources.current())
    return source


def python_documents(vectorizer: Any, documents: Any) -> Any:
    """For scikit-learn's own code, which cannot read files or Arrow."""
    if isinstance(documents, str):
        return documents
    if hasattr(documents, "__fspath__"):
        documents = Files(documents)
    return _as_objects(_sources(vectorizer, documents, is_native=False))


def _refuse_term(position: int, term: object) -> str:
    raise TypeError(f"document {position} has the term {term!r}, which is not a string")


def _split_in_python(source: Any, split: Callable[[Any], Iterable[Any]]) -> Records:
    lists = (list(split(document)) for document in _as_objects(source))
    return Records(_input.column(lists, _refuse_term, takes_lists=True, keeps_surrogates=True))


def _text_records(
    vectorizer: Any, source: Any, prepare: Callable[[Any], Any] | None
) -> Records | FileRecords:
    """`prepare` is what Python has to do to each document."""
    if prepare is None and vectorizer.input != "content":
        prepare = vectorizer.decode
    if prepare is not None:
        source = map(prepare, _as_objects(source))
    if isinstance(source, FileRecords):
        return source
    missing = getattr(getattr(source, "dtype", None), "na_value", None)

    def convert(position: int, value: Any) -> str:
        if prepare is None:
            value = vectorizer.decode(missing if value is None else value)
            if isinstance(value, str):
                return value
            vectorizer.build_analyzer()(value)  # Raises what scikit-learn does.
        raise TypeError(f"document {position} is of type {type(value).__name__}, not str")

    is_own = isinstance(vectorizer.analyzer, Analyzer)
    return Records(_input.column(source, convert, keeps_surrogates=not is_own))


def _plan(vectorizer: Any, documents: Any) -> tuple[Records | FileRecords, Rules | OwnRules]:
    is_native = runs_natively(vectorizer)
    source = _sources(vectorizer, documents, is_native)
    analyze = vectorizer.build_analyzer()  # Also checks the pattern and the stop words.
    if not is_native:
        return _split_in_python(source, analyze), Rules()
    if isinstance(own := vectorizer.analyzer, Analyzer):
        return _text_records(vectorizer, source, None), OwnRules(own._ngram_range, own._packed)

    least, most = vectorizer.ngram_range
    rules = Rules((int(least), int(most)), _UNITS.index(vectorizer.analyzer))
    preprocess = vectorizer.build_preprocessor()

    def prepare(document: Any) -> Any:
        return preprocess(vectorizer.decode(document))

    split: Callable[[str], Sequence[str]] = _whole
    if vectorizer.analyzer == "word":
        split = vectorizer.build_tokenizer()
        rules.stop_words = vectorizer.get_stop_words() or ()
        if not (pattern := _WORD_PATTERN.fullmatch(vectorizer.token_pattern)):
            return _split_in_python(source, lambda document: split(prepare(document))), rules
        rules.keeps_single_characters = pattern[1] is not None
    if vectorizer.preprocessor is not None or callable(vectorizer.strip_accents):
        rules.ask_python = split
        return _text_records(vectorizer, source, prepare), rules
    rules.lowercase = bool(vectorizer.lowercase)
    rules.accents = _ACCENTS.index(vectorizer.strip_accents or None)
    rules.ask_python = lambda text: split(preprocess(text))
    return _text_records(vectorizer, source, None), rules


def _whole(text: str) -> list[str]:
    return [text]


class Weights(NamedTuple):
    tf: str
    idf: NDArray[Any] | None
    norm: str


class MatrixPlan(NamedTuple):
    columns: NDArray[np.int64]  # By term, and -1 for one that is left out.
    width: int
    type: str  # "d" or "f" for those of NumPy, and anything else for int64.
    weights: Weights | None


def _count(vectorizer: Any, documents: Any, plan: Callable[[Tally], MatrixPlan | None]) -> Any:
    records, rules = _plan(vectorizer, documents)
    binary, resources = bool(vectorizer.binary), _resources.current()
    return _native.count(records, rules, binary, resources, lambda *totals: plan(Tally(*totals)))


def tally(vectorizer: Any, documents: Any) -> Tally:
    """Counts the documents' terms. Works for any analyser whose terms are strings."""
    found: list[Tally] = []
    _count(vectorizer, documents, found.append)
    return found[0]


def dtype_of(vectorizer: Any) -> np.dtype[Any]:
    return np.dtype(np.intc if vectorizer.dtype is None else vectorizer.dtype)


def matrix(
    vectorizer: Any,
    documents: Any,
    choose: Callable[[Tally], tuple[NDArray[np.int64], int]],
    weigh: Callable[[int, int], Weights | None] = lambda rows, width: None,
) -> tuple[Any, bool]:
    """The documents' matrix, and whether it holds weights rather than counts.

    `choose` gives the column of each term, and the number of columns.
    """
    dtype = dtype_of(vectorizer)
    plans = []

    def plan(seen: Tally) -> MatrixPlan:
        columns, width = choose(seen)
        plans.append(MatrixPlan(columns, width, dtype.char, weigh(seen.documents, width)))
        return plans[0]

    *arrays, is_ordered = _count(vectorizer, documents, plan)
    is_array = sklearn.get_config().get("sparse_interface") == "sparray"
    found = (scipy.sparse.csr_array if is_array else scipy.sparse.csr_matrix)(
        tuple(arrays), shape=(len(arrays[2]) - 1, plans[0].width), dtype=dtype
    )
    if is_ordered:
        found.has_canonical_format = True
    else:
        found.sum_duplicates()
        if vectorizer.binary:
            found.data.fill(1)
    return found, is_ordered and plans[0].weights is not None
