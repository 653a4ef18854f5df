import gzip
import json
import re
from pathlib import Path

import fastavro
import numpy as np
import pytest
from baskets import (
    assert_same,
    count_pairs,
    counts_of,
    expected_partners,
    expected_rows,
    item_rows,
    order,
    random_baskets,
    write_lines,
    write_table,
)
from harness import error, measures_memory, output, peak_memory, rows, run, stats, write_jsonl

BASKETS = random_baskets(400)
TEA = "tea jam\ntea jam\ntea\ntea\nmilk\n"


def listed_counts(text):
    cells = (line.split("\t", 3) for line in text.splitlines()[1:])
    return {(a, b): int(count) for a, b, count, _ in cells}


def test_measures():
    assert rows("pairs", "-", stdin=TEA) == [
        {
            "a": "jam",
            "b": "tea",
            "count": 2,
            "support": 0.4,
            "confidence_ab": 1,
            "confidence_ba": 0.5,
            "lift": 1.25,
            "llr": pytest.approx(1.184939),
        }
    ]


def test_an_item_counts_once_in_an_order():
    (row,) = rows("pairs", "-", "--min-count", 1, stdin="tea tea jam\ntea\n")
    assert (row["count"], row["confidence_ba"]) == (1, 0.5)


def write_avro(path):
    items = {"type": "array", "items": "string"}
    schema = {"type": "record", "name": "Order", "fields": [{"name": "items", "type": items}]}
    with Path(path).open("wb") as out:
        fastavro.writer(out, schema, [{"items": basket} for basket in BASKETS])
    return path


def write_bytes(path, contents):
    Path(path).write_bytes(contents)
    return path


ORDERS = [order(number % 7, basket) for number, basket in enumerate(BASKETS)]
ROWS = item_rows(BASKETS)
LAYOUTS = {
    "spaces": lambda: [write_lines("b.dat", BASKETS)],
    "blank lines and tabs": lambda: [write_lines("b.dat", [[], *BASKETS, [" "], []], " \t")],
    "commas": lambda: [write_lines("b.csv", BASKETS, " , ")],
    "commas in a text file": lambda: [write_lines("b.txt", BASKETS, ",")],
    "Excel's hint": lambda: [write_lines("b.csv", [["sep=;"], *BASKETS], ";")],
    "padded rows": lambda: [write_table("b.csv", [[*b, *[""] * (7 - len(b))] for b in BASKETS])],
    "own separator": lambda: [write_lines("b.dat", BASKETS, "++"), "--item-separator", "++"],
    "two files": lambda: [write_lines("a.dat", BASKETS[:9]), write_table("b.csv", BASKETS[9:])],
    "rows": lambda: [write_table("b.csv", [("Order ID", "Product"), *ROWS])],
    "rows and a total": lambda: [write_table("b.csv", [("order", "item"), *ROWS, ("Total", "")])],
    "rows in two files": lambda: [
        write_table("a.csv", [("invoice", "sku"), *ROWS[:500]]),
        write_table("b.csv", [("invoice", "sku"), *ROWS[500:]]),
    ],
    "rows by number": lambda: [write_table("b.csv", ROWS), "--order-field", 1, "--item-field", 2],
    "lists in cells": lambda: [
        write_table("b.csv", [("order", "items"), *enumerate(map(",".join, BASKETS))]),
        "--item-separator",
        ",",
    ],
    "lists in cells, without an order": lambda: [
        write_table("b.csv", [("items",), *((",".join(basket),) for basket in BASKETS)]),
        "--item-separator",
        ",",
    ],
    "JSON rows": lambda: [write_jsonl("b.jsonl", ({"order_id": o, "item": i} for o, i in ROWS))],
    "JSON orders": lambda: [write_bytes("b.jsonl", "\n".join(ORDERS).encode())],
    "JSON array": lambda: [write_bytes("b.json", f"[{','.join(ORDERS)}]".encode())],
    "JSON without a name": lambda: [write_bytes("b.gz", gzip.compress("\n".join(ORDERS).encode()))],
    "JSON lists": lambda: [write_jsonl("b.jsonl", BASKETS)],
    "JSON path": lambda: [
        write_jsonl("b.jsonl", ({"lines": [{"code": name} for name in b]} for b in BASKETS)),
        "--item-field",
        "lines.code",
    ],
    "Avro": lambda: [write_avro("b.avro")],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    arguments = LAYOUTS[layout]()
    assert_same(rows("pairs", *arguments), expected_rows(BASKETS))
    as_orders = run("orders", *arguments).stdout
    assert_same(rows("pairs", "-", stdin=as_orders), expected_rows(BASKETS))


def test_a_pipe_has_one_separator_throughout():
    writer = "echo whole milk; sleep 0.3; echo whole milk,rye bread; echo rye bread,whole milk"
    found = rows("pairs", "-", prefix=["sh", "-c", f'({writer}) | "$@"', "sh"])
    assert counts_of(found) == {("rye bread", "whole milk"): 2}
    assert found[0]["confidence_ba"] == 2 / 3


@pytest.mark.parametrize(
    "table",
    [
        "1,milk\n1,bread\n2,milk\n",
        "ann,milk\nann,bread\nbob,milk\nbob,tea\n",
        "".join(f"{o},{i[4:]}\n" for o, i in ROWS),
        "Member,Date,Bought\n18,21-07-2015,tea\n25,05-01-2015,jam\n18,21-07-2015,jam\n",
        "milk,bread,tea\n1,0,1\n0,1,1\n1,1,0\n",
        "milk,bread,tea\nTrue,False,True\nFalse,True,True\nTrue,True,False\n",
        "Item 1,Item 2,Item 3\ntea,jam,\ntea,,\nmilk,tea,jam\n",
        "id,item\n1,tea\n2,jam\n",
        "order,thing\n1,tea\n1,jam\n",
    ],
    ids=lambda table: table[:20],
)
def test_an_unclear_table_gets_a_message(table):
    Path("b.csv").write_text(table)
    assert re.search("--(order|item)-field", error("pairs", "b.csv"))


@pytest.mark.parametrize("name", ["b.csv", "b.tsv"])
def test_a_title_over_one_column_of_lists_is_not_counted(name):
    table = 'items\n"tea,jam"\n"tea,jam,milk"\n'
    command = ["pairs", name, "--item-separator", ","]
    Path(name).write_text("March\nShop 7\n" + table)
    assert "line 3 may be the header" in error(*command)
    for title in ["March\n\n", "sep=,\n"]:
        Path(name).write_text(title + table)
        assert [(row["count"], row["support"]) for row in rows(*command)] == [(2, 1)]


def test_rows_can_be_declared_baskets():
    Path("b.csv").write_text("1,milk\n1,milk\n2,tea\n")
    assert counts_of(rows("pairs", "b.csv", "--header", "no")) == {("1", "milk"): 2}


def test_a_row_without_an_order():
    Path("b.csv").write_text("order,item\n1,tea\n,jam\n1,milk\n")
    assert 'b.csv:3: the item "jam" is in no order' in error("pairs", "b.csv")
    done = run("pairs", "b.csv", "--on-error", "skip", "--min-count", 1)
    assert listed_counts(done.stdout.decode()) == {("milk", "tea"): 1}
    assert b"Skipped 1 item without an order" in done.stderr


def test_names_stay_as_they_are():
    names = ["sku:12", "007", "7", "=A1", "<b>", "a\tb"]
    write_jsonl("b.jsonl", [names, [f" {name}\u00a0" for name in names]])
    assert counts_of(rows("pairs", "b.jsonl")) == count_pairs([names, names])
    cells = re.split("[,\r\n]", output("pairs", "b.jsonl", "--format", "csv"))
    assert "'=A1" in cells
    assert "=A1" not in cells


@pytest.mark.parametrize(
    ("flag", "measure"),
    [
        ("--min-count", lambda row: row["count"]),
        ("--min-support", lambda row: row["support"]),
        ("--min-confidence", lambda row: max(row["confidence_ab"], row["confidence_ba"])),
        ("--min-lift", lambda row: row["lift"]),
    ],
)
def test_thresholds_are_inclusive(flag, measure):
    everything = expected_rows(BASKETS)
    values = sorted(set(map(measure, everything)))
    for least in (values[1], values[len(values) // 2], values[-1]):
        found = rows("pairs", write_lines("b.dat", BASKETS), flag, least)
        assert_same(found, [row for row in everything if measure(row) >= least])


def test_seven_of_a_hundred():
    assert len(rows("pairs", "-", "--min-support", 0.07, stdin="a b\n" * 7 + "c\n" * 93)) == 1


@pytest.mark.parametrize("most", [1, 3, 1000])
def test_best_partners(most):
    found = rows("pairs", write_lines("b.dat", BASKETS), "--top", most)
    assert_same(found, expected_partners(expected_rows(BASKETS), most))


@pytest.mark.parametrize(
    ("baskets", "flags", "message"),
    [
        (TEA, ["--min-count", 900], "--min-count 900; the best count is 2"),
        # The best pair is not of the items that are common enough.
        ("a b\n" + "a\nb\n" * 9 + "x y\n" * 4, ["--min-count", 9], "the best count is 4"),
        ("a b\nc d\n", [], "--min-count 2; the best count is 1"),
        (TEA, ["--min-support", 0.9], "--min-support 0.9; the best support is 0.4"),
        (TEA + "jam\n" * 2, ["--min-confidence", 0.6], "the best confidence is 0.5"),
        (TEA, ["--min-lift", 2], "--min-lift 2; the best lift is 1.25"),
        ("a b\na b\n", ["--top", 1], "the best lift is 1"),
        ("a\nb\n", [], "no order has two items"),
        ("", [], "there are no orders"),
    ],
)
def test_the_summary_says_why_nothing_passes(baskets, flags, message):
    done = run("pairs", "-", *flags, stdin=baskets)
    assert len(done.stdout.splitlines()) == 1
    assert message in done.stderr.decode()


def test_the_limit_on_a_basket():
    names = [f"n{number}" for number in range(10_001)]
    write_lines("b.dat", [names[:-1] * 2, names[:2]])
    assert counts_of(rows("pairs", "b.dat")) == {("n0", "n1"): 2}
    limit = "the basket is over the limit of 10,000 distinct items"
    assert f"b.dat:2: {limit}" in error("pairs", write_lines("b.dat", [["a"], names]))
    write_table("b.csv", [("order", "item"), *(("A-7", name) for name in names)])
    assert f'order "A-7": {limit}' in error("pairs", "b.csv")


def test_an_input_is_not_overwritten_by_the_report():
    assert "b.dat" in error("pairs", write_lines("b.dat", BASKETS), "--report", "b.dat")
    assert_same(rows("pairs", "b.dat"), expected_rows(BASKETS))


def test_many_items_and_batches():
    """Over 65,536 items, one of them in every basket, and a few long baskets."""
    baskets = [["bag", f"a{n % 41_000}", f"b{n % 41_000}", f"c{n % 7}"] for n in range(90_000)]
    baskets += [[f"{kind}{n}" for n in range(40_900, 41_000) for kind in "ab"]] * 2
    write_lines("b.dat", baskets)
    write_table("b.csv", [("order", "item"), *item_rows(baskets)])
    listing = output("pairs", "b.dat")
    assert listed_counts(listing) == {p: n for p, n in count_pairs(baskets).items() if n >= 2}
    assert output("pairs", "b.csv", "--memory", "128M", "--threads", 3) == listing
    partners = output("pairs", "b.dat", "--top", 2, "--report", "1.html")
    options = ["--memory", "128M", "--threads", 1, "--report", "2.html"]
    assert output("pairs", "b.dat", "--top", 2, *options) == partners
    assert Path("1.html").read_bytes() == Path("2.html").read_bytes()


def test_retail(data):
    assert stats("pairs", data / "baskets/retail.dat", "--min-count", 10)["pairs"] == 57_968


def test_groceries(data):
    path = data / "baskets/groceries.csv"
    lines = path.read_text().splitlines()
    baskets = [[name.strip() for name in line.split(",")] for line in lines]
    assert_same(rows("pairs", path), expected_rows(baskets))


def test_the_storm_preset(data):
    orders = data / "baskets/storm-orders.jsonl"
    found = rows("pairs", orders, "--preset", "storm")
    assert len(found) == len(output("pairs", orders, "--preset", "storm").splitlines()) == 50
    assert all(row["support"] == row["count"] / 180 for row in found)


@pytest.mark.slow
@measures_memory
@pytest.mark.parametrize("memory", [128, 256])
def test_millions_of_orders_within_the_ceiling(memory):
    generator = np.random.default_rng(1)
    items = np.cumsum(generator.integers(1, 40, (2_700_000, 3)), axis=1)
    items = np.sort((items + generator.integers(0, 354_000, (len(items), 1))) % 354_000)
    Path("b.dat").write_text(("{:06} {:06} {:06}\n" * len(items)).format(*items.ravel().tolist()))
    assert peak_memory("pairs", "b.dat", "--memory", f"{memory}M", "-o", "out.tsv") <= memory
    keys = [items[:, a] * 10**6 + items[:, b] for a, b in ((0, 1), (0, 2), (1, 2))]
    keys, counts = np.unique(np.concatenate(keys), return_counts=True)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= 2)]
    expected = np.column_stack([keys[order] // 10**6, keys[order] % 10**6, counts[order]])
    found = np.loadtxt("out.tsv", np.int64, skiprows=1, usecols=(0, 1, 2))
    assert np.array_equal(found, expected)


@pytest.mark.slow
@measures_memory
def test_the_largest_baskets_within_the_ceiling():
    names = [f"n{number}" for number in range(10_000)]
    write_lines("b.dat", [names, names, ["n1", "n2"], *([name] for name in names)])
    flags = ["--min-count", 3, "--memory", "128M", "-o", "out.jsonl"]
    assert peak_memory("pairs", "b.dat", *flags) <= 128
    assert json.loads(Path("out.jsonl").read_text())["count"] == 3


@pytest.mark.slow
@measures_memory
def test_rare_items_need_not_fit_and_the_others_name_their_memory():
    lines = (f"x{n} y{n} z{n}\n" for n in range(1_000_000))
    Path("b.dat").write_text("tea jam\n" + "".join(lines) + "tea jam\n")
    assert peak_memory("pairs", "b.dat", "--memory", "128M", "-o", "out.tsv") <= 128
    assert listed_counts(Path("out.tsv").read_text()) == {("jam", "tea"): 2}
    everything = ["pairs", "b.dat", "--min-count", 1, "--min-lift", 1e7]
    needed = re.search(r"give --memory (\d+)M", error(*everything, "--memory", "128M"))[1]
    assert peak_memory(*everything, "--memory", f"{needed}M") <= int(needed)
