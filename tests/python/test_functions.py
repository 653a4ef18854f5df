"""keywords, catalog, pairs and tokens, against the commands."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import output, rows, write_jsonl
from samples import as_rows, texts
from thresher import Error, catalog, keywords, pairs, tokens

TEXTS = [*texts(1500), "", "电池续航很好，电池充电很快"]


@pytest.fixture
def corpus():
    return write_jsonl("t.jsonl", ({"id": str(n), "text": text} for n, text in enumerate(TEXTS)))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["-k", 2, "--max-df", "1.0", "--min-df", 3], {"k": 2, "max_df": 1.0, "min_df": 3}),
        (["--preset", "catalog", "--stem", "none"], {"preset": "catalog", "stem": "none"}),
    ],
)
def test_keywords(corpus, flags, options):
    expected = [
        {"id": int(row["id"]), "keyword": keyword["text"], "weight": keyword["weight"]}
        for row in rows("keywords", corpus, *flags)
        for keyword in row["keywords"]
    ]
    assert len(expected) > len(TEXTS)
    assert as_rows(keywords(TEXTS, **options)) == expected


def test_ids_and_stop_words():
    found = keywords({"x": "red kite", "y": "blue whale"}, stop_words={"red", "blue whale"})
    assert (found["id"], found["keyword"]) == (["x", "y"], ["kite", "blue whale"])


def test_catalog(corpus):
    table = catalog(TEXTS, ids=range(len(TEXTS)), depth=1, branches=3)
    assert as_rows(table) == rows("catalog", corpus, "--depth", 1, "--branches", 3)
    assert catalog(TEXTS, tree=True) == json.loads(output("catalog", corpus, "--format", "json"))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (["--stem", "auto", "--stop-words", "auto"], {"stem": "auto", "stop_words": "auto"}),
        (["--pos"], {"pos": True}),
        (["--preset", "sklearn"], {"preset": "sklearn", "threads": 1}),
    ],
)
def test_tokens(corpus, flags, options):
    expected = [row["terms"].split() for row in rows("tokens", corpus, *flags)]
    assert tokens(TEXTS, **options) == expected
    assert tokens(TEXTS[-1], **options) == expected[-1]


@pytest.mark.parametrize("inner", ["!", "~", " ", "\t"])
def test_an_item_stays_whole_at_every_length(inner):
    items = [f"{'a' * before}{inner}{'b' * after}" for before in range(1, 9) for after in (1, 2, 9)]
    found = pairs([[item, "zebra"] for item in items], min_count=1)
    assert list(found["a"]) == sorted(items)
    assert set(found["b"]) == {"zebra"}


def test_pairs_from_every_form():
    draw = random.Random(0)
    baskets = [draw.sample(range(30), draw.randint(1, 5)) for _ in range(2000)]
    lines = [" ".join(map(str, basket)) for basket in baskets]
    Path("baskets.dat").write_text("\n".join(lines))
    expected = rows("pairs", "baskets.dat", "--min-count", 20)
    assert len(expected) > 50

    sales = [(order, item) for order, basket in enumerate(baskets) for item in basket]
    draw.shuffle(sales)
    for given in [
        baskets,
        lines,
        (set(map(str, basket)) for basket in baskets),
        list(map(np.array, baskets)),
        dict(enumerate(baskets)),
        pd.Series(baskets),
        pl.Series([[0], *baskets])[1:],
        pa.array([line.split() for line in lines]),
        pd.DataFrame(sales, columns=["Order ID", "product"]),
        pl.DataFrame(sales, ["invoice", "sku"], orient="row"),
        Path("baskets.dat"),
    ]:
        assert as_rows(pairs(given, min_count=20)) == expected
    table = pd.DataFrame(sales, columns=["who", "what"])
    assert as_rows(pairs(table, order_field="who", item_field="what", min_count=20)) == expected


def test_items_keep_their_spaces_and_gaps_are_passed_over():
    found = pairs([["green tea", None, "jam"], ["jam", "green tea", np.nan], ["", "a"], []])
    assert [row["a"] + "+" + row["b"] for row in as_rows(found)] == ["green tea+jam"]
    assert pairs([["a b", "c"], ["c", "a b"]])["a"] == ["a b"]
    assert pairs([["a;b", "c"]] * 2, item_separator=";")["b"] == ["b", "c", "c"]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_the_cells_of_a_table_are_never_cut_at_spaces(make):
    sales = make({"bill": [1, 1, 2, 2], "product": ["whole milk", "rye bread"] * 2})
    with pytest.raises(Error, match="in no order; name the order's field with `order_field`"):
        pairs(sales)
    assert pairs(sales, order_field="bill")["a"] == ["rye bread"]
    assert pairs(make({"items": [["whole milk", "jam"]] * 2}))["b"] == ["whole milk"]
    assert pairs(make({"items": ["whole milk,jam"] * 2}), item_separator=",")["b"] == ["whole milk"]


@pytest.mark.parametrize("make", [list, iter, pd.Series, pa.array])
def test_baskets_with_commas_need_their_separator(make):
    with pytest.raises(Error, match="most baskets have a comma.*`item_separator`"):
        pairs(make(["whole milk,rye bread"] * 2))
    assert pairs(make(["whole milk,rye bread"] * 2), item_separator=",")["a"] == ["rye bread"]
    assert pairs(make(["1,5 2,5"] * 2), item_separator=" ")["a"] == ["1,5"]
    assert pairs(make([["1,5", "2,5"]] * 2))["a"] == ["1,5"]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_data_frame_libraries_take_a_table(make):
    assert make(keywords(["red kite", "blue whale"])).shape == (2, 3)
    assert make(pairs([])).shape == (0, 8)


def test_options_are_checked_by_the_command():
    with pytest.raises(TypeError, match="unexpected keyword argument 'max_word'"):
        keywords(["a"], max_word=1)
    with pytest.raises(TypeError, match="unexpected keyword argument 'output'"):
        keywords(["a"], output="x")
    with pytest.raises(Error, match="`max_words`: '9' is not a whole number from 1 to 8"):
        keywords(["a"], max_words=9)
    with pytest.raises(Error, match="`min_support`: '-1.0' is not a number"):
        pairs([], min_support=-1.0)
