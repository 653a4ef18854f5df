"""What a vectorizer knows of the documents that it has seen."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from thresher._native import Terms


@dataclass(frozen=True)
class Tally:
    terms: Terms
    frequencies: NDArray[np.int64]  # By term: the documents that hold it.
    occurrences: NDArray[np.int64]
    documents: int
    tokens: int
    is_whole: bool = True  # Whether it has every term that further documents could add to.

    def __add__(self, other: "Tally") -> "Tally":
        terms, ours, theirs = self.terms.merge(other.terms)

        def sums(first: NDArray[np.int64], second: NDArray[np.int64]) -> NDArray[np.int64]:
            total = np.zeros(len(terms), np.int64)
            total[ours] = first
            total[theirs] += second
            return total

        return Tally(
            terms,
            sums(self.frequencies, other.frequencies),
            sums(self.occurrences, other.occurrences),
            self.documents + other.documents,
            self.tokens + other.tokens,
        )

    def select(self, kept: NDArray[np.bool_], is_whole: bool = False) -> Self:
        if kept.all():
            return self
        return replace(
            self,
            terms=self.terms.select(kept),
            frequencies=self.frequencies[kept],
            occurrences=self.occurrences[kept],
            is_whole=is_whole,
        )
