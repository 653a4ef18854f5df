"""Seeded texts, and comparisons of results."""

import random

import numpy as np

TOPICS = {
    "sea": "ship harbour wave anchor sailor tide mast gull island fish",
    "farm": "wheat barn plough cattle harvest field tractor hay fence goat",
    "sky": "comet planet orbit star telescope moon nebula rocket eclipse dust",
}


def labelled(count, seed=0):
    """Texts and their topics. A few thousand are more than one batch."""
    draw = random.Random(seed)
    labels = [draw.choice(list(TOPICS)) for _ in range(count)]

    def text(label):
        words = draw.choices(TOPICS[label].split(), k=draw.randint(3, 12))
        words += [f"w{int(draw.paretovariate(0.5))}" for _ in range(4)] + ["the", "Ёлка"]
        draw.shuffle(words)
        return " ".join(words)

    return list(map(text, labels)), labels


def texts(count, seed=0):
    return labelled(count, seed)[0]


def assert_same_matrix(ours, theirs):
    assert (type(ours), ours.shape, ours.dtype) == (type(theirs), theirs.shape, theirs.dtype)
    ours.check_format()
    ours, theirs = ours.sorted_indices(), theirs.sorted_indices()
    assert ours.indices.dtype == theirs.indices.dtype
    np.testing.assert_array_equal(ours.indptr, theirs.indptr)
    np.testing.assert_array_equal(ours.indices, theirs.indices)
    np.testing.assert_allclose(ours.data, theirs.data, 1e-6 if ours.dtype == np.float32 else 1e-13)


def as_rows(table):
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
