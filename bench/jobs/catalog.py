"""`catalog` against scikit-learn's BisectingKMeans on TF-IDF, with as many clusters as leaves."""

from functools import partial
from importlib.metadata import version
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

from bench import corpora
from bench.comparison import Comparison, execute, python_call, require, thresher
from bench.peers import sklearn_topics
from bench.workspace import BINARY, CACHE


def topics_by_document(listing: str) -> dict[str, str]:
    rows = (line.split("\t") for line in listing.split("\n")[1:-1])
    return {row[0]: row[1] for row in rows}


def similar_topics(our_folder: Path, their_folder: Path) -> str:
    ours, theirs = (
        topics_by_document((folder / "topics.tsv").read_text(encoding="utf-8"))
        for folder in (our_folder, their_folder)
    )
    require(ours.keys() == theirs.keys(), "the documents differ")
    agreement = normalized_mutual_info_score(list(ours.values()), [theirs[key] for key in ours])
    require(agreement >= 0.1, f"the two clusterings have a mutual information of {agreement}")
    return f"{len(set(ours.values()))} clusters, normalised mutual information {agreement:.2f}"


def against_sklearn(*options: str) -> Comparison:
    corpus = corpora.english()
    listing = execute(CACHE, BINARY, "catalog", corpus, *options, "--documents=1", "--format=tsv")
    leaves = len(topics_by_document(listing))
    return Comparison(
        f"`{' '.join(['catalog', *options])}`, English",
        thresher("catalog", corpus, *options, "-o", "topics.tsv"),
        python_call(
            f"scikit-learn {version('scikit-learn')}", sklearn_topics.cluster, corpus, leaves
        ),
        similar_topics,
    )


ROWS = {"english": against_sklearn, "english-top": partial(against_sklearn, "--depth", "1")}
