"""The rows of the first table in docs/performance.md, which `bench/run headline` times."""

import os

ENGINES = ("tantivy", "lucene")
MESSAGES = ["chinese", "english", *(["sms"] if os.environ.get("THRESHER_TEST_DATA") else [])]
PYTHON_CALLS = (
    "tfidf tfidf-ngrams counts transform keywords catalog tokens pairs "
    "build append delete search search-many train-nb train predict-nb predict"
)

NAMES = [
    "tfidf/english",
    "tfidf/russian",
    "tfidf/chinese",
    "three_jobs",
    *(f"index/english-{kind}-{engine}" for kind in ("full", "plain") for engine in ENGINES),
    *(f"index/large-plain-{engine}" for engine in ENGINES),
    *(f"search/{corpus}-all-{engine}" for corpus in ("english", "large") for engine in ENGINES),
    "segment",
    "keywords",
    "catalog/english",
    *(
        f"classify/{verb}-{model}-{messages}"
        for model in ("nb", "default")
        for verb in ("train", "predict")
        for messages in MESSAGES
    ),
    "pairs",
    "watch/storm",
    "scaling",
    "python/sklearn-words",
    *(f"python/{call}" for call in PYTHON_CALLS.split()),
    "hadoop/three-jobs-1000-2",
]
