"""thresher's own analyser."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from thresher import _native, _resources
from thresher._input import FileRecords, Records, StrPath, text_column
from thresher._options import flags_with_lists

LONGEST_NGRAM = 16
_SHORT_TEXT = 1 << 14


def is_ngram_range(value: Any) -> bool:
    """Whether the engine can make those n-grams."""
    if not isinstance(value, tuple | list) or len(value) != 2:
        return False
    least, most = value
    are_whole = hasattr(least, "__index__") and hasattr(most, "__index__")
    return are_whole and bool(1 <= least <= most <= LONGEST_NGRAM)


class Analyzer:
    """Turns a text into terms, as the command does. Immutable.

    A word is a run of Unicode letters, marks and digits, case-folded. Chinese is cut by dictionary.
    Give one as a vectorizer's `analyzer`, where it runs natively, or call it on a text.

    Parameters
    ----------
    stem : str, optional
        A Snowball language, or "auto" for English and Russian.
    stop_words : str, path or list of str, optional
        "auto", "en", "ru", "zh", a file, or the words themselves.
    dictionary : path or list of str, optional
        More Chinese words: a file of `WORD [FREQUENCY] [TAG]`, or such lines.
    tokenizer : str, optional
        Another idea of a word: "sklearn", "hadoop", "ascii" or "whitespace".
    ngram_range : tuple (int, int), default=(1, 1)
        The fewest and the most words in a term.

    Examples
    --------
    >>> Analyzer(stem="auto", stop_words="auto")("The cats were running")
    ['cat', 'run']
    """

    def __init__(
        self,
        *,
        stem: str | None = None,
        stop_words: StrPath | Iterable[str] | None = None,
        dictionary: StrPath | Iterable[str] | None = None,
        tokenizer: str | None = None,
        ngram_range: tuple[int, int] = (1, 1),
    ) -> None:
        if not is_ngram_range(ngram_range):
            raise ValueError(f"ngram_range must lie within (1, {LONGEST_NGRAM}), not {ngram_range}")
        options = {
            "stem": stem,
            "stop_words": stop_words,
            "dictionary": dictionary,
            "tokenizer": tokenizer,
        }
        with flags_with_lists(options) as flags:
            # Holds what the files held, so a pickle does not need them.
            self._packed = _native.analysis_from(flags)
        self._ngram_range = (int(ngram_range[0]), int(ngram_range[1]))
        self._shown = ", ".join(f"{name}={value!r}" for name, value in options.items() if value)

    @classmethod
    def _stored(cls, packed: bytes, ngram_range: tuple[int, int]) -> Self:
        analyzer = cls(**_native.describe_analysis(packed), ngram_range=ngram_range)
        analyzer._packed = packed
        return analyzer

    def __call__(self, text: str) -> list[str]:
        """The terms of `text`: its words in order, then its pairs of words, and so on."""
        if len(text) <= _SHORT_TEXT:
            words = self._for_short_texts.terms(text)
        else:
            [words] = self._words(Records(text_column([text])))
        least, most = self._ngram_range
        if most == 1:
            return words
        return [
            " ".join(words[first : first + size])
            for size in range(least, most + 1)
            for first in range(len(words) - size + 1)
        ]

    def _words(self, records: Records | FileRecords) -> list[list[str]]:
        return _native.list_terms(records, self._packed, _resources.current())

    @cached_property
    def _for_short_texts(self) -> _native.ShortTextAnalyser:
        return _native.ShortTextAnalyser(self._packed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_for_short_texts"}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Analyzer):
            return NotImplemented
        return (self._packed, self._ngram_range) == (other._packed, other._ngram_range)

    def __hash__(self) -> int:
        return hash((self._packed, self._ngram_range))

    def __repr__(self) -> str:
        ngrams = "" if self._ngram_range == (1, 1) else f"ngram_range={self._ngram_range}"
        return f"Analyzer({', '.join(filter(None, [self._shown, ngrams]))})"
