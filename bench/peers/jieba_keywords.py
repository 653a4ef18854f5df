"""What `thresher keywords -o keywords.tsv` does, with jieba.analyse."""

from pathlib import Path

import jieba.analyse

from bench.peers.keyword_rows import write_keywords


def extract(corpus: Path) -> None:
    write_keywords(corpus, lambda text: jieba.analyse.extract_tags(text, topK=10, withWeight=True))


jieba.initialize()  # loads the dictionary, which counts as an import
