"""`pairs` from a file of baskets to TSV, against DuckDB."""

import math
from importlib.metadata import version
from pathlib import Path

from bench import corpora
from bench.comparison import Comparison, python_call, require, thresher
from bench.peers import duckdb_pairs

LEAST_COUNT = 50


def same_pairs(our_folder: Path, their_folder: Path) -> str:
    ours, theirs = (
        [line.split("\t") for line in (folder / "pairs.tsv").read_text().splitlines()[1:]]
        for folder in (our_folder, their_folder)
    )
    require(ours and [row[:3] for row in ours] == [row[:3] for row in theirs], "the pairs differ")
    for our_row, their_row in zip(ours, theirs, strict=True):
        for our_cell, their_cell in zip(our_row[3:], their_row[3:], strict=True):
            is_close = math.isclose(float(our_cell), float(their_cell), abs_tol=1e-6)
            require(is_close, f"the measures differ: {our_row} and {their_row}")
    return f"{len(ours):,} pairs with equal counts and measures"


def against_duckdb() -> Comparison:
    baskets = corpora.baskets()
    return Comparison(
        f"`pairs --min-count {LEAST_COUNT}`, 2 million baskets",
        thresher("pairs", baskets, "--min-count", LEAST_COUNT, "-o", "pairs.tsv"),
        python_call(f"DuckDB {version('duckdb')}", duckdb_pairs.list_pairs, baskets, LEAST_COUNT),
        same_pairs,
    )


ROWS = {"baskets": against_duckdb}
