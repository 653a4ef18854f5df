"""Generated messages for the classifier's tests."""

import itertools
import random
from pathlib import Path

LABELS = ["ham", "spam", "work", "family", "bills", *(f"topic {number}" for number in range(5, 23))]
WORDS = ["".join(letters) for letters in itertools.product("bdklmnst", "aeiou", "lmnr", "ao")]


def make_messages(count, labels=2, seed=1):
    """(label, text) pairs. Each label leans to its own words, but not so far that all are easy."""
    draw = random.Random(seed)
    messages = []
    for label in draw.choices(range(labels), [2] + [1] * (labels - 1), k=count):
        pools = draw.choices([WORDS[label::labels], WORDS], [1, 2], k=draw.randint(3, 14))
        words = [pool[int(len(pool) * draw.random() ** 2)] for pool in pools]
        messages.append((LABELS[label], " ".join(words)))
    return messages


def make_topics(count, labels, seed=1):
    """For any number of labels, of uneven size. Each has a few words, which others share."""
    names = ["spam", *(f"topic {number}" for number in range(1, labels))]
    pools = [random.Random(name).sample(WORDS, 8) for name in names]
    draw = random.Random(seed)
    messages = []
    for label in draw.choices(range(labels), [(n + 5) ** -0.7 for n in range(labels)], k=count):
        sources = draw.choices([pools[label], WORDS], k=draw.randint(3, 10))
        messages.append((names[label], " ".join(map(draw.choice, sources))))
    return messages


def write_tsv(path, messages):
    Path(path).write_text("".join(f"{label}\t{text}\n" for label, text in messages), "utf-8")
    return path
