"""What `thresher tokens -o words.txt` does with lines of Chinese, with rjieba."""

from pathlib import Path

import rjieba


def segment(lines: Path) -> None:
    """Leaves punctuation in and folds nothing, so it does less than thresher."""
    with lines.open(encoding="utf-8") as texts, open("words.txt", "w", encoding="utf-8") as out:
        out.writelines(" ".join(rjieba.cut(text)) for text in texts)


rjieba.cut("词典")  # loads the dictionary, which counts as an import
