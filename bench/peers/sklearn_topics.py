"""What `thresher catalog -o topics.tsv` does, less the labels, with scikit-learn."""

import json
from pathlib import Path

from sklearn.cluster import BisectingKMeans
from sklearn.feature_extraction.text import TfidfVectorizer


def cluster(corpus: Path, clusters: int) -> None:
    with corpus.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    # The catalogue's own limits on terms, which also make this faster.
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, max_features=50_000)
    weights = vectorizer.fit_transform(record["text"] for record in records)
    topics = BisectingKMeans(clusters, random_state=0).fit_predict(weights)
    rows = (f"{record['id']}\t{topic}\n" for record, topic in zip(records, topics, strict=True))
    Path("topics.tsv").write_text("id\ttopic\n" + "".join(rows), encoding="utf-8")
