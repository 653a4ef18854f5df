"""Runs one of the thresher command's own commands in this process."""

import logging
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from thresher import _native, _resources
from thresher._input import Files, Records
from thresher._options import flags_with_lists

_log = logging.getLogger("thresher")

# Where results go, and in what form, is the calling function's to say.
_NOT_FOR_USERS = {"output", "format", "layout", "append", "remove", "hadoop"}


class Outcome(NamedTuple):
    result: Any  # A dict of columns for the Avro format, and otherwise bytes.
    counters: dict[str, int]


def run(
    command: str,
    documents: Records | Files | None,
    options: Mapping[str, Any],
    operands: Iterable[bytes] = (),
    **own_options: Any,
) -> Outcome:
    if isinstance(documents, Files):
        options = {**documents.options, **options}
        operands = map(os.fsencode, documents.paths)
    elif documents is not None:
        operands = [b"-"]
    for name in _NOT_FOR_USERS & options.keys():
        raise TypeError(f"unexpected keyword argument '{name}'")

    resources = _resources.current()
    limits = {name: value for name, value in resources._asdict().items() if value}
    records = documents if isinstance(documents, Records) else None
    as_table = own_options.get("format") == "avro"
    with flags_with_lists({**limits, **options, **own_options}) as flags:
        result, counters, summary = _native.run_command(
            command, flags, operands, records, resources, as_table
        )
    _log.info("%s: %s", command, summary)
    if counters.get("skipped"):
        warnings.warn(summary, stacklevel=3)
    return Outcome(result, counters)
