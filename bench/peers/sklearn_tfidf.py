"""What `thresher tfidf -o weights.npz` does, with scikit-learn."""

import json
from pathlib import Path

import rjieba
import scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer


def chinese_words(text: str) -> list[str]:
    return [word for word in rjieba.cut(text) if word.isalnum()]


def weigh(corpus: Path, chinese: bool) -> None:
    with corpus.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    options = {"tokenizer": chinese_words, "token_pattern": None} if chinese else {}
    vectorizer = TfidfVectorizer(**options)
    weights = vectorizer.fit_transform(record["text"] for record in records)
    scipy.sparse.save_npz("weights.npz", weights, compressed=False)
    Path("weights.terms.txt").write_text("\n".join(vectorizer.get_feature_names_out()) + "\n")
    Path("weights.ids.txt").write_text("\n".join(record["id"] for record in records) + "\n")


chinese_words("词典")  # loads the dictionary, which counts as an import
