"""Turns whatever users give as documents into what native/input.cpp reads."""

import itertools
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np

from thresher import _native, _tables
from thresher._errors import Error
from thresher._options import Flags, to_flags

StrPath: TypeAlias = str | os.PathLike[str]


class Files:
    """Files or folders to read, with the command's input options.

    A `pathlib.Path`, or a list of them, does as well where the defaults are right.

    Parameters
    ----------
    *paths : str or path
    **options
        Such as `text_field`, `id_field`, `label_field`, `input_format`, `encoding` or `on_error`.

    Examples
    --------
    >>> tokens(Files("reviews.csv", text_field="review"))
    [['red', 'kite']]
    """

    def __init__(self, *paths: StrPath, **options: Any) -> None:
        if not paths:
            raise TypeError("Files() needs at least one path")
        self.paths = paths
        self.options = options

    def __repr__(self) -> str:
        options = (f"{name}={value!r}" for name, value in self.options.items())
        return f"Files({', '.join([*map(repr, self.paths), *options])})"


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


Documents: TypeAlias = Iterable[Any] | ArrowStream | Files | os.PathLike[str]


@dataclass
class Column:
    values: Any
    is_arrow: bool
    # Gets the position of a value that is not taken as it is, and the value.
    convert: Callable[[int, Any], Any]
    takes_integers: bool = False
    takes_lists: bool = False
    joins_words: bool = False
    keeps_surrogates: bool = False


@dataclass
class Records:
    texts: Column
    ids: Column | None = None
    labels: Column | None = None
    titles: Column | None = None
    urls: Column | None = None
    first_id: int = 0  # Without ids, documents are numbered from here.
    are_lines: bool = False  # For `pairs`: a text is a basket, with spaces between its items.


@dataclass
class FileRecords:
    paths: list[bytes]
    options: Flags = field(default_factory=list)
    are_messages: bool = False  # A text file then holds a record a line.
    are_labelled: bool = False


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _refuse(noun: str, position: int, value: object, expected: str) -> Exception:
    if is_missing(value):
        return Error(f"{noun} {position} is missing ({value}); drop it or fill it in")
    return TypeError(f"{noun} {position} is of type {type(value).__name__}, not {expected}")


def _text(position: int, value: object) -> str:
    if not isinstance(value, bytes):
        raise _refuse("document", position, value, "str")
    try:
        return value.decode()
    except UnicodeDecodeError as fault:
        raise Error(f"document {position} is not UTF-8; decode it first") from fault


def _optional_text(position: int, value: object) -> str:
    return "" if is_missing(value) else _name(position, value)


def _name(position: int, value: object) -> str:
    if is_missing(value):
        raise _refuse("the id or label of document", position, value, "")
    return _text(position, value) if isinstance(value, bytes) else str(value)


def _items(position: int, value: Any) -> str | list[Any]:
    if is_missing(value):
        return ""  # As an empty cell of a file.
    if isinstance(value, bytes):
        return _text(position, value)
    if isinstance(value, numbers.Real) and value == int(value):  # type: ignore[call-overload]
        return str(int(value))  # type: ignore[call-overload]
    if isinstance(value, Iterable):
        return value.tolist() if isinstance(value, np.ndarray) else list(value)
    return str(value)


def column(values: Any, convert: Callable[[int, Any], Any], **rules: bool) -> Column:
    kind = type(values)
    if kind is _tables.ArrowPieces:
        return Column(values.arrays, True, convert, **rules)
    is_arrow = hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__")
    # pandas would copy any other column, and needs pyarrow for that.
    if is_arrow and (
        not hasattr(kind, "iloc") or getattr(values.dtype, "storage", "") == "pyarrow"
    ):
        return Column([values], True, convert, **rules)
    if hasattr(kind, "tolist") and getattr(values, "ndim", 0) == 1:
        values = values.tolist()
    return Column(values, False, convert, **rules)


def name_column(values: Any, convert: Callable[[int, Any], str] = _name) -> Column | None:
    if isinstance(values, str | bytes):
        raise TypeError(f"expected a value for each document, not the single string {values!r}")
    return None if values is None else column(values, convert, takes_integers=True)


def resolve(documents: Any) -> Any:
    """Files, a Table, or else the documents themselves, none of them used up."""
    if isinstance(documents, str | bytes):
        raise TypeError(
            "expected documents, not a single string; give [text] for one document, "
            "or pathlib.Path(name) for a file"
        )
    if isinstance(documents, os.PathLike):
        return Files(documents)
    if isinstance(documents, list | tuple):
        first = documents[0] if documents else None
    elif table := _tables.as_table(documents):
        return table
    elif hasattr(type(documents), "__next__"):
        start = list(itertools.islice(documents, 1))
        first, documents = next(iter(start), None), itertools.chain(start, documents)
    else:
        return documents
    if isinstance(first, os.PathLike):
        return Files(*documents)
    return _tables.of_records(documents, first) if isinstance(first, Mapping) else documents


def pick(table: _tables.Table, wanted: Mapping[str, Any], baskets: bool = False) -> dict[str, Any]:
    """The columns for the roles in `wanted`, which gives each a name, or None for the usual."""
    usual = {"title": ["title"], "url": ["url"], **_native.usual_names(baskets)}
    names = {role: table.find(name, usual[role]) for role, name in wanted.items()}
    if names["text"] is None and len(table.names) == 1:
        names["text"] = table.names[0]
    if names["text"] is None:
        raise Error(
            f"none of the columns {list(table.names)} has a usual name; choose one, "
            f"as table[name] or with `{'item_field' if baskets else 'text_field'}`"
        )
    found = {role: name for role, name in names.items() if name is not None}
    found = {role: name for role, name in found.items() if role == "text" or name != names["text"]}
    return dict(zip(found, table.columns(list(found.values())), strict=True))


def file_records(files: Files, defaults: Mapping[str, Any], **use: bool) -> FileRecords:
    options = to_flags({**defaults, **files.options})
    return FileRecords(list(map(os.fsencode, files.paths)), options, **use)


def text_column(values: Any) -> Column:
    return column(values, _text)


def messages(documents: Any) -> Records | FileRecords:
    """For a job that wants only the texts."""
    documents = resolve(documents)
    if isinstance(documents, Files):
        return file_records(documents, {}, are_messages=True)
    if isinstance(documents, _tables.Table):
        documents = pick(documents, {"text": None})["text"]
    return Records(text_column(documents))


def named_documents(documents: Any, options: dict[str, Any], **given: Any) -> Records | Files:
    """For a job that also wants ids, titles and urls: the `given` columns, or else a table's.

    Takes the options that name a table's columns out of `options`.
    """
    given = {role: values for role, values in given.items() if values is not None}
    if isinstance(documents, Mapping):
        if isinstance(next(iter(documents.values()), ""), str | bytes):
            documents, given = list(documents.values()), {"id": documents.keys(), **given}
        else:
            documents = _tables.of_columns(documents, documents)
    documents = resolve(documents)
    if isinstance(documents, Files):
        if given:
            raise TypeError("files bring their own ids, titles and urls; see `id_field`")
        return documents
    if isinstance(documents, _tables.Table):
        wanted = {role: options.pop(f"{role}_field", None) for role in ("text", "id")}
        wanted |= {"title": None, "url": None}
        given |= pick(documents, {role: wanted[role] for role in wanted if role not in given})
        documents = given["text"]
    return Records(
        text_column(documents),
        ids=name_column(given.get("id")),
        titles=name_column(given.get("title"), _optional_text),
        urls=name_column(given.get("url"), _optional_text),
    )


def baskets(given: Any, options: dict[str, Any]) -> Records | Files:
    """Takes the options that name a table's columns out of `options`."""
    if isinstance(given, Mapping):
        has_columns = "item_field" in options
        given = _tables.of_columns(given, given) if has_columns else list(given.values())
    given = resolve(given)
    if isinstance(given, Files):
        return given
    orders = None
    is_table = isinstance(given, _tables.Table)
    if is_table:
        wanted = {"text": options.pop("item_field", None), "id": options.pop("order_field", None)}
        found = pick(given, wanted, baskets=True)
        given, orders = found["text"], found.get("id")
    are_lines = not is_table and options.get("item_separator") is None
    items = column(given, _items, takes_integers=True, takes_lists=True, joins_words=are_lines)
    return Records(items, ids=name_column(orders), are_lines=are_lines)
