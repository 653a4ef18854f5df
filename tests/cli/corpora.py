"""Seeded text for tests."""

import itertools
import json
import random


def zipf_texts(count, *, seed=1, vocabulary=5000, longest=120):
    """Documents whose words have the long-tailed frequencies of real text. Some are empty."""
    rng = random.Random(seed)
    letters = "abcdefghijklmnopqrstuvwxyzABCDE0123_éж"
    words = ["".join(rng.choices(letters, k=rng.randint(1, 14))) for _ in range(vocabulary)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, vocabulary + 1)))
    return [
        " ".join(rng.choices(words, cum_weights=weights, k=rng.randrange(longest)))
        for _ in range(count)
    ]


def real_texts(data):
    """Abstracts, news and messages in English, Russian and Chinese."""
    texts = []
    for name, limit in [
        ("search/cranfield/docs.jsonl", 1400),
        ("keywords/news-ru.jsonl", 60),
        ("keywords/csl-zh.jsonl", 200),
    ]:
        lines = (data / name).read_bytes().splitlines()[:limit]
        texts += [json.loads(line)["text"] for line in lines]
    lines = (data / "classify/sms-en/train.tsv").read_bytes().splitlines()
    return texts + [line.decode().split("\t", 1)[1] for line in lines]


def numbered(texts):
    return [{"id": f"d{index}", "text": text} for index, text in enumerate(texts)]
