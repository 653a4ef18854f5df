"""The rows of the first table in docs/performance.md, which `bench/run headline` times."""

ENGINES = ("tantivy", "lucene")
PYTHON_CALLS = (
    "tfidf tfidf-ngrams counts transform keywords catalog tokens pairs "
    "build append delete search search-many train-nb train predict-nb predict"
)

NAMES = [
    "tfidf/english",
    "tfidf/russian",
    "tfidf/chinese",
    "three_jobs",
    "index",
    *(f"search/{corpus}-all-{engine}" for corpus in ("english", "large") for engine in ENGINES),
    "segment",
    "keywords",
    "catalog/english",
    "classify",
    "pairs",
    "watch/storm",
    "scaling",
    "python/sklearn-words",
    *(f"python/{call}" for call in PYTHON_CALLS.split()),
    "hadoop/three-jobs-1000-2",
]
