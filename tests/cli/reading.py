"""Shows the records that the binary reads, for the tests of input."""

from pathlib import Path

from harness import error, rows


def write(name, contents):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return name


def records(*args, tokenizer="whitespace", **options):
    """Each record's id, and its text with single spaces."""
    listing = rows("tokens", "--tokenizer", tokenizer, *args, **options)
    return [(row["id"], row["terms"]) for row in listing]


def read(name, contents, *args, **options):
    return records(write(name, contents), *args, **options)


def texts(name, contents, *args, **options):
    return [text for _, text in read(name, contents, *args, **options)]


def refusal(name, contents, *args):
    return error("tokens", write(name, contents), *args)


def expected(dictionaries):
    return [(str(record["id"]), " ".join(record["text"].split())) for record in dictionaries]


def corpus(count):
    """Records whose texts hold what is special in some format."""
    words = ["tea", '"jam"', "a,b;c", "чай", "茶\n", "\\", "{[", "\t", "🍵", "x" * 90]
    return [
        {"id": f"d{number}", "text": " ".join(words[number % 7 : number % 11]) + f" n{number}"}
        for number in range(count)
    ]
