"""Chinese segmentation on one thread, against rjieba."""

import re
from functools import partial
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

from bench import corpora
from bench.comparison import Comparison, python_call, require, thresher
from bench.peers import rjieba_segment
from bench.workspace import cached

NOT_HAN = re.compile("[^\u4e00-\u9fff ]")


def corpus_lines(only_han: bool) -> Path:
    """A line a document; or each paragraph that is mostly Han, where cutting is all the work."""

    def make(path: Path) -> None:
        with path.open("w", encoding="utf-8") as out:
            for _, text in corpora.documents(corpora.chinese()):
                for paragraph in text.splitlines() if only_han else [text]:
                    line = " ".join(paragraph.split())
                    if not only_han or 2 * len(NOT_HAN.findall(line)) < len(line):
                        out.write(line + "\n")

    return cached("chinese-han.txt" if only_han else "chinese.txt", make)


def han_ends(line: str) -> set[int]:
    """Where words end, counted in Han characters."""
    return set(accumulate(map(len, NOT_HAN.sub("", line).split())))


def similar_words(our_folder: Path, their_folder: Path) -> str:
    """The two differ on traditional text and compounds, so their cuts can only be close."""
    ours, theirs = (
        (folder / "words.txt").read_text(encoding="utf-8").split("\n")
        for folder in (our_folder, their_folder)
    )
    require(len(ours) == len(theirs), "the lines differ in number")
    pairs = [(han_ends(one), han_ends(other)) for one, other in zip(ours, theirs, strict=True)]
    shared = 2 * sum(len(one & other) for one, other in pairs)
    agreement = shared / sum(len(one) + len(other) for one, other in pairs)
    require(agreement >= 0.85, f"only {agreement:.0%} of the cuts agree")
    return f"{agreement:.0%} of the cuts agree"


def against_rjieba(only_han: bool) -> Comparison:
    lines = corpus_lines(only_han)
    return Comparison(
        f"`tokens`, Chinese{', Han paragraphs alone' if only_han else ''}, one thread",
        thresher("tokens", lines, "--input-format", "lines", "--threads", 1, "-o", "words.txt"),
        python_call(f"rjieba {version('rjieba')}", rjieba_segment.segment, lines),
        similar_words,
    )


ROWS = {
    "chinese": partial(against_rjieba, only_han=False),
    "han": partial(against_rjieba, only_han=True),
}
