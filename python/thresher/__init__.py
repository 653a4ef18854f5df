"""Mines text and orders by counting.

`TfidfVectorizer` and `CountVectorizer` take the place of scikit-learn's. `Classifier` labels texts,
`Index` searches them, and `keywords`, `catalog`, `pairs` and `tokens` do what the commands of those
names do. Documents may be any iterable of strings, a pandas, Polars or Arrow column, or files.
"""

import importlib
from typing import TYPE_CHECKING

from thresher import _native
from thresher._analyzer import Analyzer
from thresher._errors import DamagedError, Error, QueryError
from thresher._index import Document, Hit, Index
from thresher._input import Files
from thresher._jobs import catalog, keywords, pairs, tokens
from thresher._resources import resources

__version__: str = _native.version

__all__ = [
    "Analyzer",
    "Classifier",
    "CountVectorizer",
    "DamagedError",
    "Document",
    "Error",
    "Files",
    "Hit",
    "Index",
    "QueryError",
    "TfidfVectorizer",
    "catalog",
    "keywords",
    "pairs",
    "resources",
    "tokens",
]

if TYPE_CHECKING:
    from thresher._classifier import Classifier
    from thresher._count_vectorizer import CountVectorizer
    from thresher._tfidf_vectorizer import TfidfVectorizer
else:
    # scikit-learn takes a second to import, and only these need it.
    _ESTIMATORS = {
        "Classifier": "_classifier",
        "CountVectorizer": "_count_vectorizer",
        "TfidfVectorizer": "_tfidf_vectorizer",
    }

    def __getattr__(name: str) -> type:
        if name not in _ESTIMATORS:
            raise AttributeError(f"module 'thresher' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"thresher.{_ESTIMATORS[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
