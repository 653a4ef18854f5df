"""Keyword arguments as the command's flags, whose tables then check them."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

Flags = list[tuple[bytes, bytes]]

# These name a file, or take its lines.
_WORD_LISTS = ("stop_words", "dictionary")


def _spelling(value: object) -> bytes:
    if isinstance(value, bool | np.bool_):
        return b"yes" if value else b"no"
    if isinstance(value, float | np.floating):
        # Always with a point, which is what makes a min_df a fraction.
        return np.format_float_positional(value, trim="0").encode()
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, tuple):
        return b",".join(map(_spelling, value))
    return str(value).encode()


def to_flags(options: Mapping[str, Any]) -> Flags:
    """None leaves a flag out, a list repeats it, and a tuple is joined by commas."""
    flags = []
    for name, value in options.items():
        flag = f"-{name}" if name == "k" else f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list) else [value]:
            if each is not None:
                flags.append((flag.encode(), _spelling(each)))
    return flags


@contextmanager
def flags_with_lists(options: Mapping[str, Any]) -> Iterator[Flags]:
    """As to_flags. Word lists are put in files, which last as long as the context."""
    options = dict(options)
    with ExitStack() as files:
        for name in _WORD_LISTS:
            words = options.get(name)
            if isinstance(words, str | bytes) or not isinstance(words, Iterable):
                continue
            lines = sorted(words) if isinstance(words, set | frozenset) else list(words)
            if name == "stop_words":
                # No word equals an entry of several, and the file would cut it up.
                lines = [line for line in lines if len(line.split()) == 1]
            if not lines:
                options[name] = "none" if name == "stop_words" else None
                continue
            file = files.enter_context(tempfile.NamedTemporaryFile(prefix=f"{name}-"))
            file.write("\n".join(lines).encode(errors="replace"))
            file.flush()
            options[name] = file.name
        yield to_flags(options)
