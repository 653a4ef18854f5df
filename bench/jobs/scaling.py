"""`tfidf` against itself: with fewer threads, more input, less memory; and on next to nothing."""

from functools import partial
from pathlib import Path

from bench import corpora
from bench.comparison import Comparison, require, same_files, thresher
from bench.workspace import ROOT

OUTPUT = ("-o", "weights.npz")


def threads() -> Comparison:
    command = ("tfidf", corpora.english(), *OUTPUT, "--threads")
    return Comparison(
        "`tfidf`, English, two threads",
        thresher(*command, 2),
        thresher(*command, 1, name="One thread"),
        same_files,
    )


def size() -> Comparison:
    def check(tenth: Path, whole: Path) -> str:
        few, all_ids = (
            (side / "weights.ids.txt").read_text().splitlines() for side in (tenth, whole)
        )
        require(few and few == all_ids[::10], "the documents differ")
        return f"{len(few):,} and {len(all_ids):,} documents"

    return Comparison(
        "`tfidf`, a tenth of English",
        thresher("tfidf", corpora.english_tenth(), *OUTPUT),
        thresher("tfidf", corpora.english(), *OUTPUT, name="All of it"),
        check,
    )


def memory() -> Comparison:
    # Without the format, the few .json, .csv and .html files would be read as such.
    command = ("tfidf", corpora.large(), "--input-format", "text", *OUTPUT, "--memory")
    return Comparison(
        "`tfidf`, Linux sources, no limit on memory",
        thresher(*command, "64G", memory=True),
        thresher(*command, "256M", name="`--memory 256M`", memory=True),
        same_files,
    )


def tiny(language: str, text: str, term: str) -> Comparison:
    def check(ours: Path, _: Path) -> str:
        require(f"\t{term}\t" in (ours / "weights.tsv").read_text(), f"{term} is missing")
        return f"lists {term}"

    return Comparison(
        f"`tfidf`, one short {language} text",
        thresher("tfidf", ROOT / "examples/texts" / text, "-o", "weights.tsv"),
        None,
        check,
    )


ROWS = {
    "threads": threads,
    "size": size,
    "memory": memory,
    "tiny": partial(tiny, "English", "bread.txt", "dough"),
    "tiny-chinese": partial(tiny, "Chinese", "tea-zh.txt", "茶叶"),
}
