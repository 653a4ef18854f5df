"""`index`, with positions and synced to disk, against Tantivy and Lucene.

A plain row neither stems nor stores the text, on either side. A full row does both, as the
defaults do. The peers leave their segments unmerged.
"""

import json
from functools import partial
from pathlib import Path

from bench.comparison import Comparison, execute, require, self_timed, thresher
from bench.peers.search_engines import CORPORA, ENGINES, PLAIN, reading
from bench.workspace import BINARY, cached


def megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.1f} MB"


def same_totals(kept: str | None, ours: Path, theirs: Path) -> str:
    """Also keeps the peer's index under the name `kept`, for the rows of `search`."""
    execute(ours, BINARY, "check", "index")
    counters = json.loads((ours / "stats.json").read_text())
    documents, tokens = map(int, (theirs / "totals.txt").read_text().split())
    require(counters["documents"] == documents, "the documents differ")
    finding = f"{megabytes(ours / 'index')} against {megabytes(theirs / 'index')}"
    if kept is None:
        return f"{documents:,} documents, {finding}"
    # We index each Han character, and the peers each run of them.
    require(1 <= counters["tokens"] / tokens < 1.05, f"{counters['tokens']} tokens, not {tokens}")
    cached(kept, (theirs / "index").rename)
    return f"{counters['tokens']:,} tokens against {tokens:,}, {finding}"


def against(corpus_name: str, engine_name: str, full: bool) -> Comparison:
    corpus, engine = CORPORA[corpus_name](), ENGINES[engine_name]()
    options = () if full else PLAIN
    return Comparison(
        f"`index`, {corpus_name.title()}, {'stems and text' if full else 'no stems or text'}",
        thresher("index", *reading(corpus), *options, "-o", "index", "--stats", "stats.json"),
        self_timed(engine.name, *engine.indexing(corpus, full)),
        partial(same_totals, None if full else engine.kept_index(corpus)),
    )


ROWS = {
    f"{corpus}-{'full' if full else 'plain'}-{engine}": partial(against, corpus, engine, full)
    for corpus in CORPORA
    for full in (True, False)
    for engine in ENGINES
}
