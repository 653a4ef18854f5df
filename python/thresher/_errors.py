"""The exceptions that the engine's errors become."""

import errno
import os
import re

from thresher import _native


class Error(ValueError):
    """Input or an option that thresher cannot use. The message names the place and the cause."""


class QueryError(Error):
    """A malformed search query."""


class DamagedError(Error):
    """An index or a model that is cut short or corrupt."""


_KINDS = {"query": QueryError, "damage": DamagedError, "memory": MemoryError, "other": Error}


def translate(kind: str, message: str) -> Exception:
    """The exception for one of the engine's messages, with keyword arguments in place of flags."""
    flags = {name for names in _native.flag_names() for name in names.split(",")}

    def keyword(flag: re.Match[str]) -> str:
        return f"`{flag[0][2:].replace('-', '_')}`" if flag[0] in flags else flag[0]

    if kind != "query":  # That message quotes the query, and points into it.
        message = re.sub(r"; see 'thresher \w+ --help'$", "", message)
        message = re.sub(r"(?<![^\s(])--[a-z][a-z0-9-]*", keyword, message)
    if kind == "other":
        for code in errno.errorcode:
            if message.endswith(f": {os.strerror(code)}"):
                return OSError(code, message)
    return _KINDS[kind](message)
