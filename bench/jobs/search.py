"""`search`, the best ten on one thread, against Tantivy and Lucene.

Each side times itself from a query's text to the numbers of its ten documents, on an index of one
segment without stems. Times are for 1,000 queries. The row `all` has the four kinds in equal parts.
"""

import json
import random
import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from bench import corpora
from bench.comparison import Comparison, Side, Timing, execute, require, self_timed
from bench.peers.search_engines import CORPORA, ENGINES, PLAIN, Engine, reading
from bench.workspace import BINARY, CACHE, cached

QUERIES = 1000
PASSES = 10  # Ours has no warm-up, so its first, cold pass is among these.
NEARBY = 12

# Each makes a query of the words that follow a random place in a random document.
KINDS: dict[str, Callable[[list[str], random.Random], str]] = {
    "term": lambda words, _: words[0],
    "or": lambda words, draw: " ".join(some_of(words, draw)),
    "and": lambda words, draw: " ".join(f"+{word}" for word in some_of(words, draw)),
    "phrase": lambda words, draw: f'"{" ".join(words[: draw.randint(2, 3)])}"',
}


def some_of(words: list[str], draw: random.Random) -> list[str]:
    return draw.sample(sorted(set(words)), draw.randint(2, 4))


@cache
def draw_queries(corpus: Path) -> dict[str, list[str]]:
    """Distinct queries, in which common words are as common as they are in the text."""
    draw = random.Random(4)
    files = sorted(path for path in corpus.rglob("*") if path.is_file()) if corpus.is_dir() else []
    texts = [] if files else [document.text for document in corpora.documents(corpus)]
    queries: dict[str, list[str]] = {kind: [] for kind in KINDS}
    for kind, make in KINDS.items():
        while len(queries[kind]) < QUERIES:
            text = draw.choice(files).read_text() if files else draw.choice(texts)
            start = draw.randrange(len(text) + 1)
            words = re.findall(r"[^\W_]+", text[start : start + 400].lower())[1:-1][:NEARBY]
            usable = len(set(words)) >= 4 and all(word.isascii() for word in words)
            if usable and (query := make(words, draw)) not in queries[kind]:
                queries[kind].append(query)
    return queries


def query_file(corpus: Path, kind: str) -> Path:
    def make(path: Path) -> None:
        drawn = draw_queries(corpus)
        queries = [query for name in KINDS if kind in (name, "all") for query in drawn[name]]
        random.Random(4).shuffle(queries)
        path.write_text("".join(f"{number}\t{query}\n" for number, query in enumerate(queries)))

    return cached(f"queries/{corpus.stem}-{kind}.tsv", make)


@cache
def our_index(corpus: Path, full: bool = False) -> Path:
    """Made again when the binary is newer."""
    index = CACHE / f"indexes/thresher-{corpus.stem}{'-full' if full else ''}"
    index.parent.mkdir(exist_ok=True)
    if not index.exists() or index.stat().st_mtime < BINARY.stat().st_mtime:
        options = () if full else PLAIN
        execute(CACHE, BINARY, "index", *reading(corpus), *options, "-o", index, "--replace")
    return index


def merged_index(engine: Engine, corpus: Path) -> Path:
    def build(index: Path) -> None:
        folder = index.with_name(f"{index.name}.work")
        folder.mkdir()
        execute(folder, *engine.indexing(corpus, full=False))
        (folder / "index").rename(index)
        shutil.rmtree(folder)

    def merge(index: Path) -> None:
        shutil.copytree(cached(engine.kept_index(corpus), build), index)
        execute(index, *engine.command, "merge", index)

    return cached(f"{engine.kept_index(corpus)}-merged", merge)


def our_side(index: Path, queries: Path) -> Side:
    def run(folder: Path) -> Timing:
        search = (BINARY, "search", index, "--syntax", "on", "--threads", 1, "--queries")
        lines = queries.read_text().splitlines(keepends=True)
        (folder / "passes.tsv").write_text("".join(lines) * PASSES)
        (folder / "tenth.tsv").write_text("".join(lines[::10]))
        execute(folder, *search, "passes.tsv", "-o", "hits.tsv", "--stats", "stats.json")
        execute(folder, *search, "tenth.tsv", "--count", "-o", "counts.tsv")
        counters = json.loads((folder / "stats.json").read_text())
        return Timing(counters["ranking_nanoseconds"] / counters["queries"] * QUERIES / 1e9)

    return Side("thresher", run)


def answers(path: Path) -> dict[str, set[str]]:
    found = defaultdict(set)
    for line in path.read_text().splitlines():
        query, answer = line.split("\t")[:2]
        found[query].add(answer)
    found.pop("qid", None)
    return found


def same_answers(ours: Path, theirs: Path) -> str:
    """The peers round lengths to a byte and break ties in their own order, so some hits differ."""
    counts, their_counts = answers(ours / "counts.tsv"), answers(theirs / "counts.tsv")
    # We part a Latin word from the Han text that it touches, so we may find it a little more often.
    pairs = [(int(*counts[query]), int(*count)) for query, count in their_counts.items()]
    close = sum(abs(our - their) <= 1 + their / 100 for our, their in pairs) / len(pairs)
    require(close >= 0.97, f"only {close:.0%} of the counts agree")
    hits, their_hits = answers(ours / "hits.tsv"), answers(theirs / "hits.tsv")
    shared = sum(len(hits[query] & ids) for query, ids in their_hits.items())
    share = shared / sum(map(len, their_hits.values()))
    require(share >= 0.8, f"only {share:.0%} of the hits are shared")
    return f"{close:.0%} of counts within 1%, {share:.0%} of hits shared"


def against(corpus_name: str, kind: str, engine_name: str) -> Comparison:
    corpus, engine = CORPORA[corpus_name](), ENGINES[engine_name]()
    queries = query_file(corpus, kind)
    return Comparison(
        f"`search`, {corpus_name.title()}, 1,000 queries: {kind}",
        our_side(our_index(corpus), queries),
        self_timed(engine.name, *engine.command, "search", merged_index(engine, corpus), queries),
        same_answers,
    )


ROWS = {
    f"{corpus}-{kind}-{engine}": partial(against, corpus, kind, engine)
    for corpus in CORPORA
    for kind in [*KINDS, "all"]
    for engine in ENGINES
}
