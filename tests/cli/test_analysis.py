"""The analyser through `tokens`: folding, stems and stop words."""

import gzip
import random
import re
import unicodedata
from pathlib import Path

import pytest
from harness import error, output, rows, stats

SNOWBALL = Path("/usr/share/snowball/data")


def terms(text, *options):
    return output("tokens", "-", *options, stdin=text).removesuffix("\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("भारत की राजधानी", "भारत की राजधानी"),
        ("за\u0301мок ЗА\u0301МОК e\u0301cole", "замок замок école"),
        ("Ёлка е\u0308лка мой мои\u0306 мои", "елка елка мой мой мои"),
        ("«Привет»,\u00a0мир—ТРУД", "привет мир труд"),
        ("ѓавол Ї", "ѓавол ї"),
        ("co\u00adoperate w\u2062in", "cooperate win"),
        ("Straße ﬁne ΟΔΟΣ x²", "strasse fine οδοσ x2"),
        ("don't snake_case 3.14", "don t snake case 3 14"),
        ("猫 狗\n7 8", "猫 狗\n7 8"),
        ("ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
        ("ｶﾞｲﾄﾞ 한국어", "ガイド 한국어"),
        ("\n…\n", "\n"),
    ],
)
def test_words_are_folded(text, expected):
    assert terms(text) == expected


def test_sklearn_names_its_rule_when_nothing_is_left():
    message = error("tfidf", "-", "--preset", "sklearn", stdin="猫 狗\n7 8")
    assert re.search("two.(or more.)?character", message)


def test_a_long_word_is_dropped_and_counted():
    text = f"{'я' * 127}a {'я' * 128} 汉{'é' * 200}字"
    assert terms(text) == f"{'я' * 127}a 汉 字"
    assert stats("tokens", "-", stdin=text)["long_words"] == 2


INVISIBLE = "\u00ad\u200c\u200d\u2060\ufe0f"


def words_by_python(text):
    """The documented rule, on whole words and with none of the analyser's tables."""
    text = re.sub(f"[{INVISIBLE}]", "", text)
    text = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text)
    stressed = "(?i)([аеёиоуыэюяєії])([\u0300-\u036f]+)"
    text = re.sub(stressed, lambda m: m[1] + re.sub("[\u0300\u0301]", "", m[2]), text)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    folded = folded.translate(str.maketrans("ёѐѝ", "ееи"))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def test_random_text_agrees_with_python():
    def block(first, last):
        return "".join(map(chr, range(first, last + 1)))

    alphabets = [
        block(0x20, 0x7E),
        block(0xC0, 0x17F),
        block(0x391, 0x3A1) + block(0x3B1, 0x3C9),
        block(0x400, 0x45F),
        block(0x410, 0x44F),
        block(0x905, 0x94D),
        block(0x1100, 0x1112) + block(0x1161, 0x1175) + block(0xAC00, 0xAC20),
        block(0xFF01, 0xFF5E) + block(0x1D400, 0x1D433) + "ﬁﬃⅣ²½",
        "\u0300\u0301\u0306\u0308\u0323",
        INVISIBLE,
        " \u00a0—«»。，😀",
    ]
    generator = random.Random(1)
    lines = [
        " ".join(
            "".join(
                generator.choice(generator.choice(chosen)) for _ in range(generator.randrange(16))
            )
            for chosen in [generator.sample(alphabets, generator.randint(1, 4))] * words
        )
        for words in [*(generator.randint(1, 30) for _ in range(1500)), 3000, 3000]
    ]
    found = output("tokens", "-", "--input-format", "lines", stdin="\n".join(lines) + "\n")
    for line, words in zip(lines, found.split("\n")[:-1], strict=True):
        assert words.split() == words_by_python(line), ascii(line)


def snowball_words(path):
    return (path.read_bytes() if path.exists() else gzip.open(f"{path}.gz").read()).decode()


@pytest.mark.parametrize(
    "language", ["english", "porter", "russian", "german", "french", "spanish", "finnish"]
)
def test_stems_are_snowballs(language):
    words, stems = (
        snowball_words(SNOWBALL / language / name).split("\n") for name in ("voc.txt", "output.txt")
    )
    # Folding comes first, so only words that it leaves alone can be compared.
    kept = [(w, s) for w, s in zip(words, stems, strict=True) if s and words_by_python(w) == [w]]
    assert len(kept) > 0.9 * len(words)
    text = "\n".join(word for word, _ in kept)
    assert terms(text, "--stem", language).split("\n") == [stem for _, stem in kept]
    if language in ("english", "russian"):
        assert terms(text, "--stem", "auto").split("\n") == [stem for _, stem in kept]


def test_auto_stems_each_script_in_its_language():
    assert terms("Running кошками 图书馆", "--stem", "auto") == "run кошк 图书馆"


def test_an_unknown_stemmer_lists_the_known():
    assert "russian" in error("tokens", "-", "--stem", "klingon")


def test_stop_words_are_matched_before_stemming():
    Path("stop.txt").write_text("very\n")
    assert terms("very large cats", "--stop-words", "stop.txt", "--stem", "auto") == "larg cat"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("none", "the cat ее кошка 我们 的 猫"),
        ("en", "cat ее кошка 我们 的 猫"),
        ("ru", "the cat кошка 我们 的 猫"),
        ("zh", "the cat ее кошка 猫"),
        ("auto", "cat кошка 猫"),
    ],
)
def test_stop_lists(name, expected):
    assert terms("The cat, Её кошка, 我們的貓", "--stop-words", name) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", " \t", "\u00a0", "\u3000"])
def test_a_stop_file_as_people_save_it(encoding, between):
    Path("stop.txt").write_bytes(between.join(["Cat", "ЁЖ", "圖書館"]).encode(encoding))
    assert terms("cat ёж 图书馆 dog", "--stop-words", "stop.txt") == "dog"


def test_a_published_stop_file(data):
    path = data / "as-published/stop_words_eng.txt"
    assert terms("about the whale", "--stop-words", path) == "whale"


@pytest.mark.parametrize("flag", ["--stop-words", "--dictionary"])
@pytest.mark.parametrize(("encoding", "line"), [("gbk", 2), ("cp1251", 2), ("utf-16-le", 1)])
def test_a_word_file_in_another_encoding_is_refused(flag, encoding, line):
    Path("words.txt").write_bytes("cat\nкошка\n".encode(encoding))
    assert f"words.txt:{line}: not UTF-8" in error("tokens", "-", flag, "words.txt")


def test_a_huge_word_file_is_refused():
    Path("words.txt").write_bytes(b"word\n" * 4_000_000)
    assert "16 MiB" in error("tokens", "-", "--stop-words", "words.txt")


def test_neither_a_list_nor_a_file():
    message = error("tokens", "-", "--stop-words", "english")
    assert "'english' is neither a list (auto, none, en, ru, zh, hadoop) nor a file" in message


def test_other_formats_have_ids():
    Path("a.txt").write_text("One two")
    assert rows("tokens", "a.txt") == [{"id": "a.txt", "terms": "one two"}]
