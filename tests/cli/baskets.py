"""Baskets in each layout, and what `pairs` should find in them, worked out plainly."""

import csv
import itertools
import json
import math
import random
from collections import Counter
from pathlib import Path

import pytest


def random_baskets(count, items=60, largest=7, seed=1):
    generator = random.Random(seed)
    names = [f"item{number}" for number in range(items)]
    generator.shuffle(names)
    bounds = list(itertools.accumulate(1 / rank for rank in range(1, items + 1)))
    sizes = (generator.randint(1, largest) for _ in range(count))
    return [generator.choices(names, cum_weights=bounds, k=size) for size in sizes]


def order(identifier, names):
    return json.dumps({"id": identifier, "items": [{"name": name, "count": 2} for name in names]})


def write_lines(path, baskets, separator=" "):
    Path(path).write_text("".join(separator.join(basket) + "\n" for basket in baskets))
    return path


def write_table(path, table):
    with Path(path).open("w", newline="") as out:
        csv.writer(out).writerows(table)
    return path


def item_rows(baskets):
    """(order, item), shuffled."""
    table = [(number, name) for number, basket in enumerate(baskets) for name in basket]
    random.Random(2).shuffle(table)
    return table


def count_pairs(baskets):
    return Counter(
        pair for basket in baskets for pair in itertools.combinations(sorted(set(basket)), 2)
    )


def log_likelihood_ratio(both, with_a, with_b, orders):
    """Dunning's, as a difference of entropies."""

    def spread(*counts):
        return -math.fsum(k * math.log(k / orders) for k in sorted(counts) if k)

    cells = (both, with_a - both, with_b - both, orders - with_a - with_b + both)
    return 2 * (spread(with_a, orders - with_a) + spread(with_b, orders - with_b) - spread(*cells))


def expected_rows(baskets, min_count=2):
    orders = len(baskets)
    items = Counter(name for basket in baskets for name in set(basket))
    found = [
        {
            "a": a,
            "b": b,
            "count": count,
            "support": count / orders,
            "confidence_ab": count / items[a],
            "confidence_ba": count / items[b],
            "lift": count * orders / (items[a] * items[b]),
            "llr": log_likelihood_ratio(count, items[a], items[b], orders),
        }
        for (a, b), count in count_pairs(baskets).items()
        if count >= min_count
    ]
    return sorted(found, key=lambda row: (-row["count"], row["a"], row["b"]))


def expected_partners(passing, most):
    def turned(row):
        ab, ba = row["confidence_ab"], row["confidence_ba"]
        return row | {"a": row["b"], "b": row["a"], "confidence_ab": ba, "confidence_ba": ab}

    attracted = [row for row in passing if row["lift"] > 1]
    ranked = sorted(
        attracted + [turned(row) for row in attracted],
        key=lambda row: (row["a"], -row["llr"], row["b"]),
    )
    groups = itertools.groupby(ranked, key=lambda row: row["a"])
    return [row for _, partners in groups for row in itertools.islice(partners, most)]


def assert_same(found, expected):
    assert expected
    assert [row | {"llr": 0} for row in found] == [row | {"llr": 0} for row in expected]
    assert [row["llr"] for row in found] == pytest.approx([r["llr"] for r in expected], abs=1e-7)


def counts_of(found):
    return {(row["a"], row["b"]): row["count"] for row in found}
