"""Chinese words, their parts of speech, and user dictionaries."""

import random
import subprocess
import unicodedata
from itertools import accumulate, pairwise
from pathlib import Path

import pytest
from harness import error, measures_memory, output, peak_memory

JIEBA = Path("/usr/lib/python3/dist-packages/jieba")


def terms(text, *options):
    return output("tokens", "-", *options, stdin=text).removesuffix("\n")


def terms_with(dictionary, text, *options):
    Path("words.txt").write_text(dictionary, encoding="utf-8")
    return terms(text, "--dictionary", "words.txt", *options)


def ends(words):
    return list(accumulate(map(len, words)))


@pytest.fixture(scope="module")
def listed():
    """The entries of jieba's dictionary that have only common, simplified characters."""
    entries = map(str.split, (JIEBA / "dict.txt").read_text(encoding="utf-8").splitlines())
    common = set(bytes(range(0xB0, 0xD8)).decode("latin1"))
    characters = {
        bytes([ord(row), cell]).decode("gb2312", "ignore")
        for row in common
        for cell in range(0xA1, 0xFF)
    }
    text = " ".join(characters)
    simplified = set(terms(text)) & characters
    return {word: (int(count), tag) for word, count, tag in entries if simplified >= set(word)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ｉＰｈｏｎｅ１５降价", "iphone15 降价"),
        ("圖書館開門", "图书馆 开门"),
        ("图\u200b书\ufe00馆⼤⻔", "图书馆 大门"),
        ("研究生命的起源", "研究 生命 的 起源"),
        ("他来到了网易杭研大厦", "他 来到 了 网易 杭研 大厦"),
        ("北京大学在北京市", "北京 大学 在 北京 市"),
        ("三个浏览器和信用卡", "三 个 浏览器 和 信用卡"),
        ("一心一意", "一心一意"),
        ("买T恤和U盘，不买shirt恤", "买 t恤 和 u盘 不 买 shirt 恤"),
        ("2008年Москва和école", "2008 年 москва 和 école"),
        ("𠀀𠀁的", "𠀀 𠀁 的"),
    ],
)
def test_words(text, expected):
    assert terms(text) == expected


def test_parts_of_speech():
    assert (
        terms("我买了2本Running杂志 кошка", "--pos", "--stem", "auto", "--stop-words", "zh")
        == "买/v 2/m 本/r run/eng 杂志/n кошк/x"
    )
    assert terms("邓骏彦", "--pos") == "邓骏彦/nr"


def test_tags_are_jiebas(listed):
    words = random.Random(1).sample(sorted(word for word in listed if len(word) == 2), 3000)
    found = [line.split("/") for line in terms("\n".join(words), "--pos").split("\n")]
    whole = [pair for pair in found if len(pair) == 2]
    assert len(whole) > 2500
    assert [tag for _, tag in whole] == [listed[word][1] for word, _ in whole]


def test_the_best_path_is_jiebas(listed):
    """Compounds are cut further and single characters may be joined, but its other cuts stay."""
    generator = random.Random(2)
    weights = list(accumulate(count**0.7 for count, _ in listed.values()))
    words = iter(generator.choices(list(listed), cum_weights=weights, k=30_000))
    lines = ["".join(next(words) for _ in range(10)) for _ in range(3000)]
    script = (
        "import jieba, sys\njieba.dt.tmp_dir = '.'\n"
        "for line in sys.stdin: print(*jieba.cut(line.strip(), HMM=False))"
    )
    text = "\n".join(lines)
    command = ["/usr/bin/python3", "-X", "utf8", "-c", script]
    oracle = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    different = 0
    for ours, theirs in zip(terms(text).split("\n"), oracle.stdout.splitlines(), strict=True):
        our_ends, parts = set(ends(ours.split())), theirs.split()
        assert "".join(ours.split()) == "".join(parts)
        cuts = zip(ends(parts), pairwise(parts), strict=False)
        kept = {end for end, pair in cuts if len("".join(pair)) > 2}
        pairs = {end - 1 for end, word in zip(ends(parts), parts, strict=True) if len(word) == 2}
        inside = {"".join(parts)[end - 1 : end + 1] for end in pairs & our_ends}
        different += not kept <= our_ends or any(listed[word][1][0] not in "mr" for word in inside)
    # Folding merges a few entries, and costs are rounded, which can turn a close call.
    assert different <= 15


def test_quality_on_a_treebank(data):
    def spans(line):
        words = unicodedata.normalize("NFKC", line).split()
        places = [0, *ends([c for c in word if c.isalnum()] for word in words)]
        return {(begin, end) for begin, end in pairwise(places) if begin < end}

    gold = (data / "segment/gsd-zh.txt").read_text(encoding="utf-8")
    pairs = zip(gold.splitlines(), terms(gold.replace(" ", "")).split("\n"), strict=True)
    pairs = [(spans(one), spans(other)) for one, other in pairs]
    assert 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs) > 0.845


def test_no_character_is_lost_in_a_long_phrase():
    generator = random.Random(3)
    text = "".join(generator.choices("的一是中国人民大学生物化学𠀀龘a7é", k=200_000))
    assert terms(text).replace(" ", "") == text


@pytest.mark.parametrize(
    ("dictionary", "text", "expected"),
    [
        ("Ⅳ期", "进入Ⅳ期试验", "进入 iv期 试验"),
        ("Ⅳ期", "进入XIV期试验", "进入 xiv 期 试验"),
        ("雲計算 500 n", "研究云计算", "研究 云计算"),
        ("北京大学", "北京大学图书馆", "北京大学 图书馆"),
        ("人民共和国", "中华人民共和国", "中华 人民共和国"),
        ("我的是在", "我的是在", "我的是在"),
        ("𠀀𠀁", "𠀀𠀁的", "𠀀𠀁 的"),
        ("图书馆 0", "图书馆", "图书 馆"),
        ("杭研 0", "网易杭研大厦", "网易 杭 研 大厦"),
        ("图书馆 0\n图书馆 900", "图书馆", "图书馆"),
        ("云计算 99999999999999999999", "云计算", "云计算"),
        ("# 注释\n\nC++ 3 nz\nEdu Trust认证 2000", "北京大学用C++", "北京 大学 用 c"),
    ],
)
def test_user_words(dictionary, text, expected):
    assert terms_with(dictionary, text) == expected


def test_user_tags():
    dictionary = "云计算 brand\n图书馆 2000\n杭研 10 nt\nLinux nz"
    assert (
        terms_with(dictionary, "云计算 图书馆 杭研 linux", "--pos")
        == "云计算/brand 图书馆/n 杭研/nt linux/nz"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", " \r\n\r\n", "\r", "\t\t\r\n", "\u3000\n"])
@pytest.mark.parametrize("between", [" ", "\t", "  ", "\u3000", "\u00a0"])
def test_a_dictionary_as_people_save_it(encoding, end, between):
    text = "云计算 500 nz\n杭研大厦\n".replace(" ", between).replace("\n", end)
    Path("words.txt").write_bytes(text.encode(encoding))
    assert terms("云计算杭研大厦", "--dictionary", "words.txt", "--pos") == "云计算/nz 杭研大厦/n"


@pytest.mark.parametrize(
    "line", ["云计算,5,n", "云计算 n 5", "云计算 0.5", "云计算 大数据", '"云计算"']
)
def test_a_line_of_another_form_is_refused(line):
    Path("words.txt").write_text(f"杭研\r\n{line}\r\n", encoding="utf-8")
    assert "words.txt: line 2: " in error("tokens", "-", "--dictionary", "words.txt")


def test_a_dictionary_needs_the_unicode_tokenizer():
    Path("words.txt").write_text("杭研", encoding="utf-8")
    message = error("tokens", "-", "--dictionary", "words.txt", "--preset", "sklearn")
    assert "--tokenizer unicode" in message


def test_every_word_of_a_large_dictionary_is_found():
    generator = random.Random(4)
    alphabet = sorted(set(terms(" ".join(map(chr, range(0x4E00, 0x6000))))) - {" "})
    words = ["".join(generator.choices(alphabet, k=generator.randint(2, 6))) for _ in range(50_000)]
    text = "\n".join(words)
    assert terms_with(text, text).split("\n") == words


@measures_memory
def test_jiebas_whole_dictionary_fits_as_a_users_in_the_least_memory():
    options = ("--dictionary", JIEBA / "dict.txt", "--memory", "128M", "--threads", 8)
    assert peak_memory("tokens", "-", *options, stdin="北京大学\n" * 500_000) < 128
