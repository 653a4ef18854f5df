"""What `thresher keywords -o keywords.tsv` does, with YAKE."""

from pathlib import Path

import yake

from bench.peers.keyword_rows import write_keywords


def extract(corpus: Path, language: str) -> None:
    write_keywords(corpus, yake.KeywordExtractor(lan=language, top=10).extract_keywords)
