import itertools

from baskets import expected_rows, random_baskets, write_lines
from harness import run, write_jsonl


def test_the_graph_and_the_table_show_the_strongest_pairs(page):
    baskets = random_baskets(3000, items=300)
    run("pairs", write_lines("b.dat", baskets), "--report", "pairs.html")
    expected = expected_rows(baskets)
    items = len({name for basket in baskets for name in basket})
    best = max(expected, key=lambda row: row["llr"] * (row["lift"] > 1))
    page.open("pairs.html")
    assert page.texts(".figures dd") == ["3,000", str(items), f"{len(expected):,}"]
    assert page.texts("tbody td")[:3] == [best["a"], best["b"], str(best["count"])]
    assert {best["a"], best["b"]} <= set(page.texts(".graph text"))

    boxes = page.evaluate(
        "[...document.querySelectorAll('.graph circle')].map(e => e.getBBox())"
        ".map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    )
    assert len(boxes) > 40
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    page.evaluate("document.querySelector('.graph g').dispatchEvent(new Event('pointerenter'))")
    assert 0 < len(page.texts(".graph g.faded")) < len(boxes) - 1

    page.click("th:nth-child(3) button")
    counts = [int(text.replace(",", "")) for text in page.texts("tbody td:nth-child(3)")]
    assert counts == sorted(counts, reverse=True)
    assert not page.open("pairs.html", width=375).scrolls_sideways()


def test_names_stay_text(page):
    names = ["<b>", "</script><img src=x onerror=alert(1)>"]
    run("pairs", write_jsonl("b.jsonl", [names, names, ["tea"]]), "--report", "pairs.html")
    page.open("pairs.html")
    assert page.texts("tbody td")[:2] == sorted(names)
    assert "<b>" in page.texts(".graph text")
    assert page.texts("main b, main img") == []


def test_a_page_without_pairs_says_why(page):
    run("pairs", "-", "--report", "pairs.html", stdin="tea jam\n")
    assert "the best count is 1" in page.open("pairs.html").texts("main")[0]
