"""`keywords` against YAKE and jieba.analyse.

The peers take one document at a time and are slow, so they get every nth document. Their time is
scaled by bytes to the whole corpus, which is what thresher reads.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from bench import corpora
from bench.comparison import Comparison, Side, Timing, python_call, require, thresher
from bench.peers import jieba_keywords, yake_keywords
from bench.workspace import cached


def on_a_slice(
    package: str, corpus: Path, step: int, work: Callable[..., None], *arguments: object
) -> Side:
    def write(path: Path) -> None:
        with corpus.open("rb") as lines:
            path.write_bytes(b"".join(islice(lines, 0, None, step)))

    part = cached(f"{corpus.stem}-every-{step}.jsonl", write)
    scale = corpus.stat().st_size / part.stat().st_size
    name = f"{package} {version(package)}, scaled from every {step}th document"
    side = python_call(name, work, part, *arguments)
    return Side(name, lambda folder: Timing(side.run(folder).seconds * scale))


def words_by_document(folder: Path) -> dict[str, set[str]]:
    words: dict[str, set[str]] = defaultdict(set)
    with (folder / "keywords.tsv").open(encoding="utf-8", newline="\n") as rows:
        for row in islice(rows, 1, None):
            document, keyword, _ = row.split("\t")
            # Han characters one by one, since the two sides cut words differently.
            words[document].update(
                re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", keyword.lower())
            )
    return words


def similar_keywords(our_folder: Path, their_folder: Path) -> str:
    ours, theirs = words_by_document(our_folder), words_by_document(their_folder)
    shared = sum(len(words & ours[document]) for document, words in theirs.items())
    share = shared / sum(map(len, theirs.values()))
    require(share >= 0.25, f"our keywords hold only {share:.0%} of the words in the peer's")
    return f"our keywords hold {share:.0%} of the words in the peer's"


def against(
    corpus: Callable[[], Path], package: str, step: int, work: Callable[..., None], *arguments: str
) -> Comparison:
    return Comparison(
        f"`keywords`, {corpus.__name__.title()}",
        thresher("keywords", corpus(), "-o", "keywords.tsv"),
        on_a_slice(package, corpus(), step, work, *arguments),
        similar_keywords,
    )


ROWS = {
    "english": partial(against, corpora.english, "yake", 100, yake_keywords.extract, "en"),
    "russian": partial(against, corpora.russian, "yake", 25, yake_keywords.extract, "ru"),
    "chinese": partial(against, corpora.chinese, "jieba", 5, jieba_keywords.extract),
}
