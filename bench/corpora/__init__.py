"""The inputs of the benchmarks. Each function builds one on first use and returns its path."""

import itertools
import json
import random
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

import fastavro

from bench.corpora import debian
from bench.corpora.debian import Document
from bench.workspace import cached, note


def documents(corpus: Path) -> Iterator[Document]:
    with corpus.open(encoding="utf-8") as lines:
        for line in lines:
            yield Document(**json.loads(line))


def _json_lines(name: str, *parts: Iterable[Document]) -> Path:
    def make(path: Path) -> None:
        with path.open("w", encoding="utf-8") as out:
            for document in itertools.chain(*parts):
                if document.text:
                    print(json.dumps(document._asdict(), ensure_ascii=False), file=out)

    return cached(name, make)


def english() -> Path:
    return _json_lines(
        "english.jsonl",
        debian.dictionary_entries("gcide"),
        debian.dictionary_entries("wn"),
        debian.linux_documentation(),
    )


def english_tenth() -> Path:
    """Every tenth document of the English corpus."""
    tenth = itertools.islice(documents(english()), 0, None, 10)
    return _json_lines("english-tenth.jsonl", tenth)


def english_avro(tenth: bool = False) -> Path:
    """The English corpus as the records that `--preset hadoop` reads, uncompressed."""
    fields = [{"name": "filename", "type": "string"}, {"name": "contents", "type": "bytes"}]
    schema = {"type": "record", "name": "File", "fields": fields}
    source = english_tenth() if tenth else english()

    def make(path: Path) -> None:
        records = (
            {"filename": document.id, "contents": document.text.encode()}
            for document in documents(source)
        )
        with path.open("wb") as out:
            fastavro.writer(out, schema, records, sync_interval=64_000)  # as Java writes them

    return cached(f"{source.stem}.avro", make)


def russian() -> Path:
    return _json_lines(
        "russian.jsonl",
        debian.office_help("ru"),
        debian.manual_pages("manpages-ru"),
        debian.manual_pages("manpages-ru-dev"),
        debian.fortunes("ru"),
    )


def chinese() -> Path:
    """Simplified and traditional Chinese, with the English that such manuals hold."""
    return _json_lines(
        "chinese.jsonl",
        debian.office_help("zh-cn"),
        debian.office_help("zh-tw"),
        debian.manual_pages("manpages-zh"),
        debian.fortunes("zh"),
    )


def _is_text(content: bytes) -> bool:
    try:
        return "\0" not in content.decode()
    except UnicodeDecodeError:
        return False


def large() -> Path:
    """A folder of the Linux sources.

    Links, hidden files and the few files that are not UTF-8 text are taken out, so that every
    program reads the same documents.
    """

    def make(folder: Path) -> None:
        (archive,) = debian.files(
            debian.unpack_current("linux-source"), "usr/src/**/*source*.tar.*"
        )
        folder.mkdir()
        command = ["tar", "--strip-components=1", "--exclude=.*", "-xf", str(archive)]
        subprocess.run(command, cwd=folder, check=True)
        for path in sorted(folder.rglob("*")):
            if path.is_symlink():
                path.unlink()
            elif path.is_file() and not _is_text(path.read_bytes()):
                note(f"left out, not UTF-8 text: {path.relative_to(folder)}")
                path.unlink()

    return cached("linux", make)


def baskets() -> Path:
    """2 million baskets of 1 to 15 distinct items, out of 50,000 with Zipf exponent 0.9."""

    def make(path: Path) -> None:
        generator = random.Random(1)
        items = [str(item) for item in range(50_000)]
        generator.shuffle(items)  # an item's name says nothing of its frequency
        bounds = list(itertools.accumulate(rank**-0.9 for rank in range(1, len(items) + 1)))
        with path.open("w") as out:
            for _ in range(2_000_000):
                size = generator.randint(1, 15)
                basket: dict[str, None] = {}
                while missing := size - len(basket):
                    basket |= dict.fromkeys(generator.choices(items, cum_weights=bounds, k=missing))
                out.write(" ".join(basket) + "\n")

    return cached("baskets.dat", make)
