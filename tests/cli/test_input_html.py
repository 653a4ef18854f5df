"""HTML: what a reader of the page sees."""

import pytest
from reading import refusal, texts


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "<title>Tea &amp; jam</title><h1>Hot</h1><p>one<p>two<br>three",
            "Tea & jam Hot one two three",
        ),
        ("un<b>break</b>able<li>a<li>b<table><td>c<td>d", "unbreakable a b c d"),
        ("a <script>no('<p>')</script><style>no{}</style><!-- no --><template>no</template>", "a"),
        ('<p hidden>no</p><p style="DISPLAY: none">no</p><img alt=no><a href=no>a</a>', "a"),
        ("caf&eacute; &#1095;&#x430;й 1 < 2<svg><title>no</title></svg>", "café чай 1 < 2"),
        ("<ul>" + "<li><b>a</b>" * 5000, " ".join("a" * 5000)),
        ("", ""),
    ],
    ids=["blocks", "inline", "scripts", "hidden", "entities", "unclosed", "empty"],
)
def test_visible_text(page, text):
    assert texts("a.html", page) == [text]


def test_a_page_may_declare_its_encoding():
    declared = '<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">чай'
    assert texts("a.htm", declared.encode("cp1251")) == texts("a.htm", declared) == ["чай"]
    assert texts("a.htm", '<meta charset="gb2312">茶'.encode("gbk")) == ["茶"]
    assert "--encoding" in refusal("a.htm", "чай".encode("cp1251"))


def test_nesting_is_limited():
    assert texts("a.html", "<div>" * 1000 + "a") == ["a"]
    for depth in (1001, 1_000_000):
        assert "limit of 1,000" in refusal("a.html", "<div>" * depth + "a")
