"""Finds the columns of data frames, Arrow tables and streams, and records that are dicts."""

import importlib
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from thresher._errors import Error


@dataclass
class ArrowPieces:
    """A column that arrives an Arrow array at a time."""

    arrays: Iterable[Any]


@dataclass
class Table:
    names: Sequence[Any]
    # Gives the columns of those names. Call it once, since a stream can be read only once.
    columns: Callable[[Sequence[Any]], list[Any]]

    def find(self, wanted: Any, usual: Iterable[str]) -> Any:
        """The column that `wanted` names or numbers from 1; else the first usual one, or None."""
        if wanted is not None and wanted in self.names:
            return wanted
        if isinstance(wanted, int) and 1 <= wanted <= len(self.names):
            return self.names[wanted - 1]
        known = {_loose(name): name for name in reversed(self.names)}
        for name in usual if wanted is None else [wanted]:
            if _loose(name) in known:
                return known[_loose(name)]
        if wanted is not None:
            raise Error(f"there is no column {wanted!r} among {list(self.names)}")
        return None


def _loose(name: object) -> str:
    return re.sub("[ _-]", "", str(name)).lower()


def of_columns(table: Any, names: Iterable[Any]) -> Table:
    return Table(list(names), lambda wanted: [table[name] for name in wanted])


def _of_parts(
    parts: Iterable[Any], names: Iterable[Any], column: Callable[[Iterable[Any], Any], Any]
) -> Table:
    def columns(wanted: Sequence[Any]) -> list[Any]:
        return list(map(column, itertools.tee(parts, len(wanted)), wanted))

    return Table(list(names), columns)


def of_records(records: Iterable[Mapping[Any, Any]], first: Mapping[Any, Any]) -> Table:
    return _of_parts(records, first, lambda rows, name: (row.get(name) for row in rows))


def as_table(value: Any) -> Table | None:
    """None for anything else, such as a single column."""
    # Of the type, since a pandas object makes attributes of its labels.
    kind = type(value)
    if hasattr(kind, "column_names"):
        return of_columns(value, value.column_names)
    if kind.__name__ == "DataFrame" or hasattr(kind, "itertuples"):
        return of_columns(value, value.columns)
    if hasattr(kind, "columns") and hasattr(kind, "__arrow_c_stream__"):
        value = importlib.import_module("pyarrow").RecordBatchReader.from_stream(value)
    if hasattr(type(value), "read_next_batch"):
        return _of_parts(
            value,
            value.schema.names,
            lambda batches, name: ArrowPieces(batch[name] for batch in batches),
        )
    return None
