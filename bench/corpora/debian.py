"""Debian packages as a source of text. They are unpacked into the cache, never installed."""

import gzip
import re
import string
import subprocess
import tempfile
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from bench.workspace import cached


class Document(NamedTuple):
    id: str
    text: str


def unpack(package: str) -> Path:
    def make(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as downloads:
            subprocess.run(["apt-get", "-qq", "download", package], cwd=downloads, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(downloads).glob("*.deb"), folder], check=True)

    return cached(f"packages/{package}", make)


def unpack_current(package: str) -> Path:
    """Unpacks the release that a package such as linux-doc stands for, if it is only a pointer."""
    depends = subprocess.check_output(["apt-cache", "depends", package], text=True)
    release = re.search(rf"Depends: ({package}-\d\S*)", depends)
    return unpack(release[1] if release else package)


def files(folder: Path, pattern: str) -> list[Path]:
    """Regular files in a fixed order. Links would repeat documents."""
    return sorted(path for path in folder.glob(pattern) if path.is_file() and not path.is_symlink())


def _dictd_number(digits: str) -> int:
    alphabet = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    return sum(alphabet.index(digit) << 6 * place for place, digit in enumerate(reversed(digits)))


def dictionary_entries(name: str) -> Iterator[Document]:
    folder = unpack(f"dict-{name}") / "usr/share/dictd"
    entries = gzip.decompress((folder / f"{name}.dict.dz").read_bytes())
    # Several headwords may share an entry.
    index = (line.split("\t") for line in (folder / f"{name}.index").read_text().splitlines())
    spans = {(_dictd_number(start), _dictd_number(size)) for _, start, size in index}
    for number, (start, size) in enumerate(sorted(spans)):
        yield Document(f"{name}/{number}", entries[start : start + size].decode(errors="replace"))


def linux_documentation() -> Iterator[Document]:
    (folder,) = unpack_current("linux-doc").glob("usr/share/doc/*/html/_sources")
    for path in files(folder, "**/*.txt"):
        yield Document(f"linux-doc/{path.relative_to(folder)}", path.read_text())


class _VisibleText(HTMLParser):
    """Collects the text inside the `div` with the given attribute value, a block to a line."""

    BLOCKS = frozenset("br dd div dt h1 h2 h3 h4 h5 h6 li p pre td th".split())  # noqa: SIM905

    def __init__(self, container: str) -> None:
        super().__init__()
        self.container = container
        self.depth = 0
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "div" and (self.depth or self.container in dict(attrs).values()):
            self.depth += 1
        if tag in self.BLOCKS:
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == "div" and self.depth:
            self.depth -= 1

    def handle_data(self, data: str) -> None:
        if self.depth:
            self.pieces.append(re.sub(r"\s+", " ", data))


def _visible_text(page: str, container: str) -> str:
    parser = _VisibleText(container)
    parser.feed(page)
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).splitlines())
    return "\n".join(filter(None, lines))


def office_help(language: str) -> Iterator[Document]:
    folder = unpack(f"libreoffice-help-{language}") / "usr/share/libreoffice/help"
    for path in files(folder, "*/text/**/*.html"):
        # Every page ends with a hidden box of debugging facts.
        page, _, _ = path.read_text().partition('<div id="DEBUG"')
        yield Document(f"help/{path.relative_to(folder)}", _visible_text(page, "DisplayArea"))


def manual_pages(package: str) -> Iterator[Document]:
    folder = unpack(package) / "usr/share/man"
    for path in files(folder, "**/*.gz"):
        command = ["mandoc", "-K", "utf-8", "-T", "html", str(path)]
        # A page with faulty markup is rendered all the same.
        page = subprocess.run(command, capture_output=True, check=False).stdout.decode()
        yield Document(f"man/{path.relative_to(folder)}", _visible_text(page, "manual-text"))


def fortunes(language: str) -> Iterator[Document]:
    folder = unpack(f"fortunes-{language}") / "usr/share/games/fortunes"
    for index in files(folder, "**/*.dat"):
        path = index.with_suffix("")
        without_colours = re.sub(r"\x1b\[[\d;]*m", "", path.read_text())
        for number, text in enumerate(without_colours.split("\n%\n")):
            yield Document(f"fortunes/{path.relative_to(folder)}/{number}", text.strip())
