"""A search index."""

import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from thresher import _command, _input, _native, _resources
from thresher._input import Documents, Records, StrPath


class Hit(NamedTuple):
    """A document that a search found."""

    id: str
    score: float
    snippet: str
    highlights: tuple[tuple[int, int], ...]  # The slices of `snippet` that match.
    title: str
    url: str


class Document(NamedTuple):
    """A document as an index stores it."""

    id: str
    text: str
    title: str
    url: str


def _remove_folder(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # A forked child only borrows it.
        shutil.rmtree(folder, ignore_errors=True)


class Index:
    """An index with ranked search, in a folder that the command can use too.

    `Index(path)` opens one, and `Index.build` makes one. Threads may share it. Each call sees the
    latest changes, whoever made them, and a change happens whole or not at all. `len`, `in`,
    iteration and `index[id]` work as for a dict from id to `Document`.

    Examples
    --------
    >>> index = Index.build(["a red kite", "a blue whale"])
    >>> [(hit.id, hit.snippet) for hit in index.search("kites")]
    [('0', 'a red kite')]
    """

    def __init__(self, path: StrPath) -> None:
        self._path = Path(path).absolute()
        self._open = _native.OpenIndex(os.fsencode(self._path), Hit)
        self._writing = threading.Lock()
        self._is_temporary = False

    @property
    def path(self) -> Path:
        """The index's folder."""
        return self._path

    @classmethod
    def build(
        cls,
        documents: Documents = (),
        path: StrPath | None = None,
        *,
        ids: Iterable[Any] | None = None,
        titles: Iterable[str] | None = None,
        urls: Iterable[str] | None = None,
        **options: Any,
    ) -> Self:
        """Indexes the documents.

        Parameters
        ----------
        documents
            Strings, a column, a table, a dict from id to text, or files.
        path : str or path, optional
            The index's folder. By default a temporary one, which goes when the index does.
        ids, titles, urls : iterable, optional
            One for each document. Ids are kept as strings, and are by default "0", "1" and so on.
        **options
            Those of `thresher index`, such as `replace`, `no_store`, `stem` or `stop_words`.
        """
        records = _input.named_documents(documents, options, id=ids, title=titles, url=urls)

        def write(folder: StrPath) -> None:
            _command.run("index", records, options, output=Path(folder).absolute())

        if path is None:
            return cls._temporary(write)
        write(path)
        return cls(path)

    @classmethod
    def _temporary(cls, write: Any) -> Self:
        folder = tempfile.mkdtemp(prefix="thresher-")
        try:
            write(folder)
            index = cls(folder)
        except BaseException:
            _remove_folder(folder, os.getpid())
            raise
        index._is_temporary = True
        weakref.finalize(index, _remove_folder, folder, os.getpid())
        return index

    def append(
        self,
        documents: Documents,
        *,
        ids: Iterable[Any] | None = None,
        titles: Iterable[str] | None = None,
        urls: Iterable[str] | None = None,
        **options: Any,
    ) -> int:
        """Adds documents, as `build` takes them, and returns how many others they replaced.

        A document replaces the one with its id. Those without ids are numbered on from the highest
        number among the index's ids.
        """
        records = _input.named_documents(documents, options, id=ids, title=titles, url=urls)
        with self._writing:
            if isinstance(records, Records) and records.ids is None:
                records.first_id = self._open.next_number()
            outcome = _command.run("index", records, options, output=self._path, append=True)
        return outcome.counters.get("replaced", 0)

    def delete(self, ids: str | int | Iterable[Any], *, if_present: bool = False) -> int:
        """Removes the document with that id, or each of those, and returns how many went.

        Without `if_present`, an id that the index lacks is an error, and nothing is removed.
        """
        each = [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids
        operands = [os.fsencode(self._path), *(str(id).encode() for id in each)]
        if len(operands) == 1:
            return 0
        with self._writing:
            outcome = _command.run("delete", None, {}, operands, if_present=if_present)
        return outcome.counters.get("deleted", 0)

    def search(
        self,
        query: str,
        k: int = 10,
        *,
        offset: int = 0,
        syntax: bool = True,
        snippets: bool = True,
        k1: float | None = None,
        b: float | None = None,
    ) -> list[Hit]:
        """The best documents by BM25, best first.

        Parameters
        ----------
        query : str
            Words, `"a phrase"`, `"near by"~3`, `+must`, `-not`, `AND OR NOT ( )` and `prefix*`.
        k : int, default=10
            The most hits.
        offset : int, default=0
            How many of the best to pass over, for a later page.
        syntax : bool, default=True
            False takes the query as words only, so that no text is malformed.
        snippets : bool, default=True
            False leaves them empty, which is quicker.
        k1, b : float, default=1.2 and 0.75
            How much repeats count, and how much length does.

        Raises
        ------
        QueryError
            If the query is malformed.
        """
        return self._open.search(query, (bool(syntax), k1, b, offset, k, bool(snippets)))

    def search_many(
        self,
        queries: Documents,
        k: int = 10,
        *,
        offset: int = 0,
        syntax: bool = False,
        snippets: bool = True,
        k1: float | None = None,
        b: float | None = None,
    ) -> list[list[Hit]]:
        """As `search` for each query, on all cores.

        As in `thresher search --queries`, the queries are only words unless `syntax` is set.
        """
        resources = _resources.current()
        texts = _native.read_texts(_input.messages(queries), resources)
        options = (bool(syntax), k1, b, offset, k, bool(snippets))
        return self._open.search_many(texts, options, resources)

    def count(self, query: str, *, syntax: bool = True) -> int:
        """How many documents match."""
        return self._open.count(query, bool(syntax))

    def __len__(self) -> int:
        return len(self._open)

    def __iter__(self) -> Iterator[str]:
        return iter(self._open.ids())

    def __contains__(self, id: object) -> bool:
        return self._open.holds(str(id))

    def __getitem__(self, id: str | int) -> Document:
        found = self._open.document(str(id))
        if found is None:
            raise KeyError(id)
        return Document(*found)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle names the folder or, since a temporary one will be gone, holds its files."""
        if not self._is_temporary:
            return type(self), (self._path,)
        with self._writing:
            return self._of_files, (
                {file.name: file.read_bytes() for file in self._path.iterdir()},
            )

    @classmethod
    def _of_files(cls, files: dict[str, bytes]) -> Self:
        def write(folder: str) -> None:
            for name, contents in files.items():
                Path(folder, name).write_bytes(contents)

        return cls._temporary(write)

    def __repr__(self) -> str:
        return f"Index({str(self._path)!r})"
