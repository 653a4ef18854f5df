"""Has the engine count what a scikit-learn vectorizer's parameters describe."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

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
_HOOKS = (
    *("decode", "build_preprocessor", "build_tokenizer", "build_analyzer", "get_stop_words"),
    *("_word_ngrams", "_char_ngrams", "_char_wb_ngrams", "_white_spaces"),
    *("_count_vocab", "_limit_features", "_sort_features"),
)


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
    kind, attributes = type(vectorizer), vars(vectorizer)
    for hook in _HOOKS:
        if hook in attributes or getattr(kind, hook) is not getattr(
            reference.CountVectorizer, hook
        ):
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


def _sources(vectorizer: Any, documents: Any) -> Any:
    """FileRecords, or else the documents as a column or an iterable."""
    if isinstance(documents, str):
        raise ValueError("Iterable over raw text documents expected, string object received.")
    is_own = isinstance(vectorizer.analyzer, Analyzer)
    # Python code of the user's may want paths, dicts or rows as they are.
    is_text = vectorizer.input == "content" and runs_natively(vectorizer)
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
    return _as_objects(_sources(vectorizer, documents))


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
    source = _sources(vectorizer, documents)
    analyze = vectorizer.build_analyzer()  # Also checks the pattern and the stop words.
    if not runs_natively(vectorizer):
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


# Gives each term its column, or -1, and the number of columns.
Choose = Callable[[Tally], tuple[NDArray[np.int64], int]]


def tally(vectorizer: Any, documents: Any) -> Tally:
    """Counts the documents' terms. Works for any analyser whose terms are strings."""
    found: list[Tally] = []
    _count(vectorizer, documents, found.append)
    return found[0]


def _count(vectorizer: Any, documents: Any, plan_matrix: Callable[[Tally], Any]) -> None:
    records, rules = _plan(vectorizer, documents)
    binary, resources = bool(vectorizer.binary), _resources.current()
    _native.count(records, rules, binary, resources, lambda *totals: plan_matrix(Tally(*totals)))


def matrix(vectorizer: Any, documents: Any, choose: Choose) -> Any:
    """The documents' counts, in the columns that `choose` gives their terms."""
    dtype = np.dtype(np.intc if vectorizer.dtype is None else vectorizer.dtype)
    parts: dict[str, Any] = {}

    def allocate(seen: Tally) -> tuple[Any, ...]:
        columns, width = choose(seen)
        kept = columns >= 0
        entries = int(seen.frequencies.sum(where=kept))
        is_wide = max(entries, width, seen.documents) > np.iinfo(np.int32).max
        index = np.int64 if is_wide else np.int32
        parts.update(
            data=np.empty(entries, dtype if dtype in (np.float32, np.float64) else np.int64),
            indices=np.empty(entries, index),
            indptr=np.zeros(seen.documents + 1, index),
            shape=(seen.documents, width),
            columns=columns[kept],
        )
        return columns, parts["indptr"][1:], parts["indices"], parts["data"]

    _count(vectorizer, documents, allocate)
    np.cumsum(parts["indptr"], out=parts["indptr"])
    is_array = sklearn.get_config().get("sparse_interface") == "sparray"
    counts = (scipy.sparse.csr_array if is_array else scipy.sparse.csr_matrix)(
        (parts["data"], parts["indices"], parts["indptr"]), shape=parts["shape"], dtype=dtype
    )
    if np.all(parts["columns"][:-1] < parts["columns"][1:]):
        counts.has_canonical_format = True
    else:
        counts.sum_duplicates()
    return counts
