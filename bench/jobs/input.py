"""`tfidf` on the same English documents in every input format, against JSON Lines."""

import filecmp
import html
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import corpora
from bench.comparison import Comparison, Side, Timing, program, require, thresher
from bench.workspace import cached
from tests.cli import input_files
from tests.cli.input_files import Records

# Entries of the corpus in a file of text or HTML, which makes about 17 KB.
ENTRIES_PER_PAGE = 50


def entries() -> Records:
    return [{"id": entry.id, "text": entry.text} for entry in corpora.documents(corpora.english())]


def pages() -> Records:
    texts = [entry["text"] for entry in entries()]
    return [
        {"id": str(start), "text": "\n".join(texts[start : start + ENTRIES_PER_PAGE])}
        for start in range(0, len(texts), ENTRIES_PER_PAGE)
    ]


def stored(name: str, contents: Callable[[], bytes]) -> Path:
    return cached(f"formats/{name}", lambda path: path.write_bytes(contents()))


def tfidf(name: str, *input_arguments: object) -> Side:
    return thresher("tfidf", *input_arguments, "-o", "weights.npz", name=name)


def same_weights(ours: Path, theirs: Path) -> str:
    for name in ("weights.npz", "weights.terms.txt"):
        require(filecmp.cmp(ours / name, theirs / name, shallow=False), f"{name} differs")
    return "same weights"


def compared(title: str, *input_arguments: object, peer: Side | None = None) -> Comparison:
    peer = peer or tfidf("JSON Lines", corpora.english())
    return Comparison(
        f"`tfidf` from {title}", tfidf("thresher", *input_arguments), peer, same_weights
    )


def written(title: str, name: str, write: Callable[[Records], bytes]) -> Comparison:
    return compared(title, stored(name, lambda: write(entries())))


def lines() -> Comparison:
    def contents() -> bytes:
        return b"".join(b" ".join(entry["text"].encode().split()) + b"\n" for entry in entries())

    return compared("lines", stored("english.txt", contents), "--input-format", "lines")


def compressed(suffix: str, tool: str) -> Comparison:
    compress = input_files.COMPRESSORS[suffix]
    path = stored(f"english.jsonl.{suffix}", lambda: compress(corpora.english().read_bytes()))
    steps = (program(tool, tool, "--test", path), tfidf("", corpora.english()))
    peer = Side(
        f"JSON Lines after `{tool} --test`",
        lambda folder: Timing(sum(step.run(folder).seconds for step in steps)),
    )
    return compared(f"JSON Lines in {tool}", path, peer=peer)


def as_html(text: str) -> str:
    paragraphs = "".join(f"<p>{html.escape(part)}</p>\n" for part in text.split("\n\n"))
    return f'<!DOCTYPE html><meta charset="utf-8"><body>{paragraphs}</body>'


def files(
    title: str, documents: Callable[[], Records], extension: str, markup: Callable[[str], str] = str
) -> Comparison:
    def make(folder: Path) -> None:
        for number, document in enumerate(documents()):
            path = folder / f"{number // 1000:03}" / f"{number:06}.{extension}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(markup(document["text"]).encode())

    name = documents.__name__
    peer = tfidf("JSON Lines", stored(f"{name}.jsonl", lambda: input_files.jsonl(documents())))
    return compared(title, cached(f"formats/{name}-{extension}", make), peer=peer)


def avro(codec: str) -> Comparison:
    return written(f"Avro, {codec}", f"{codec}.avro", partial(input_files.avro, codec=codec))


def sequence_file(title: str, codec: str | None = None, block: int = 0) -> Comparison:
    write = partial(input_files.sequence_file, codec=codec, block=block)
    return written(f"a SequenceFile, {title}", f"{codec}-{block}.seq", write)


ROWS = {
    "lines": lines,
    "json": partial(written, "a JSON array", "english.json", input_files.json_array),
    "csv": partial(written, "CSV", "english.csv", input_files.WRITERS["csv"]),
    "tsv": partial(written, "TSV", "english.tsv", input_files.WRITERS["tsv"]),
    **{f"avro-{codec}": partial(avro, codec) for codec in ("null", "snappy", "deflate")},
    "seqfile": partial(sequence_file, "plain"),
    "seqfile-blocks": partial(sequence_file, "zlib blocks", "DefaultCodec", 3000),
    "gzip": partial(compressed, "gz", "gzip"),
    "zstd": partial(compressed, "zst", "zstd"),
    "bzip2": partial(compressed, "bz2", "bzip2"),
    "xz": partial(compressed, "xz", "xz"),
    "text": partial(files, "text files of 17 KB", pages, "txt"),
    "text-tiny": partial(files, "text files of 340 bytes", entries, "txt"),
    "html": partial(files, "HTML files of 17 KB", pages, "html", as_html),
}
