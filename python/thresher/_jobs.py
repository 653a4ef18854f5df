"""The commands that are functions here."""

import json
from collections.abc import Iterable
from typing import Any, TypeAlias, overload

from thresher import _command, _input, _resources
from thresher._analyzer import Analyzer
from thresher._input import Documents, Files

# pandas.DataFrame, polars.DataFrame and pyarrow.table each take one as it is.
Table: TypeAlias = dict[str, Any]


def keywords(
    documents: Documents,
    /,
    k: int | None = None,
    *,
    ids: Iterable[Any] | None = None,
    **options: Any,
) -> Table:
    """Each document's best words and phrases.

    Parameters
    ----------
    documents
        Strings, a column, a table, a dict from id to text, or files.
    k : int, default=10
        The most keywords for a document.
    ids : iterable, optional
        A name for each document.
    **options
        Those of `thresher keywords`, such as `max_words`, `min_df`, `stop_words` or `model`.

    Returns
    -------
    dict of columns
        `id`, `keyword` and `weight`, with each document's best first. A document without an id
        has its position, as an integer.
    """
    records = _input.named_documents(documents, options, id=ids)
    table: Table = _command.run("keywords", records, options, k=k, format="avro").result
    return table


def catalog(
    documents: Documents, /, *, ids: Iterable[Any] | None = None, tree: bool = False, **options: Any
) -> dict[str, Any]:
    """Sorts the documents into a labelled tree of topics.

    Parameters
    ----------
    documents
        Strings, a column, a table, a dict from id to text, or files.
    ids : iterable, optional
        A name for each document.
    tree : bool, default=False
        Return the nested topics, as in the command's JSON, rather than a table.
    **options
        Those of `thresher catalog`, such as `branches`, `depth` or `topic_size`.

    Returns
    -------
    dict of columns
        `id`, `topic` and `labels`: by topic, with its most typical documents first. Topic "2.1" is
        the largest subtopic of the second largest topic.
    """
    records = _input.named_documents(documents, options, id=ids)
    result = _command.run("catalog", records, options, format="json" if tree else "avro").result
    found: dict[str, Any] = json.loads(result) if tree else result
    return found


def pairs(baskets: Documents, /, **options: Any) -> Table:
    """Items that are bought together.

    Parameters
    ----------
    baskets
        Lists or sets of items; strings of items with spaces between them; a table with a row for
        each item of each order; or files.
    **options
        Those of `thresher pairs`, such as `min_count`, `min_lift`, `top`, or a table's
        `order_field` and `item_field`.

    Returns
    -------
    dict of columns
        `a`, `b`, `count`, `support`, `confidence_ab`, `confidence_ba`, `lift` and `llr`, with the
        commonest pair first. Items are strings, whatever they were given as.

    Examples
    --------
    >>> pairs([["tea", "jam"], ["tea", "jam"], ["tea"], ["milk"]])["confidence_ab"]
    array([1.])
    """
    records = _input.baskets(baskets, options)
    table: Table = _command.run("pairs", records, options, format="avro").result
    return table


@overload
def tokens(documents: str, /, **options: Any) -> list[str]: ...
@overload
def tokens(documents: Documents, /, **options: Any) -> list[list[str]]: ...
def tokens(documents: str | Documents, /, **options: Any) -> list[str] | list[list[str]]:
    """The terms of a text, or a list of them for each document.

    Parameters
    ----------
    documents
        A string, or else strings, a column, a table or files.
    **options
        Those of `thresher tokens`, such as `stem`, `stop_words`, `dictionary` or `pos`.

    Examples
    --------
    >>> tokens("The cats were running", stem="auto", stop_words="auto")
    ['cat', 'run']
    """
    if isinstance(documents, str):
        return tokens([documents], **options)[0]
    records = _input.named_documents(documents, options)
    analysis = {"stem", "stop_words", "dictionary", "tokenizer"} & options.keys()
    limits = set(_resources.Resources._fields) & options.keys()
    if options.keys() - analysis - limits:
        lines = _command.run("tokens", records, options, format="avro").result["terms"]
        return [line.split(" ") if line else [] for line in lines]

    # The same, without the detour through lines of text.
    analyzer = Analyzer(**{name: options[name] for name in analysis})
    with _resources.resources(**{name: options[name] for name in limits}):
        return analyzer._words(
            _input.file_records(records, {}) if isinstance(records, Files) else records
        )
