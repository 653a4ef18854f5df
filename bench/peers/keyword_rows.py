"""From a corpus to rows of keywords, with any peer's extractor."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path


def write_keywords(corpus: Path, extract: Callable[[str], Iterable[tuple[str, float]]]) -> None:
    with (
        corpus.open(encoding="utf-8") as lines,
        Path("keywords.tsv").open("w", encoding="utf-8") as out,
    ):
        out.write("id\tkeyword\tweight\n")
        for record in map(json.loads, lines):
            for keyword, weight in extract(record["text"]):
                out.write(f"{record['id']}\t{' '.join(keyword.split())}\t{weight}\n")
