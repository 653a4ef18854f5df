"""The files that the examples in the manual and in --help take for the user's own."""

import shutil
from pathlib import Path

from harness import ROOT
from input_files import avro, jsonl, sequence_file, table
from messages import make_messages, write_tsv
from reading import write


def write_example_files():
    shutil.copytree(ROOT / "examples", "examples")
    for folder in ("articles", "archive", "plays"):
        shutil.copytree("examples/texts", folder)
    write("articles/draft.txt", "The harvest of winter wheat")
    write("today.txt", "Bees fly at night")
    write("stop.txt", "the\nof\n")
    write("topics.tsv", "1\thoney\n2\tnight train\n")

    texts = {path.name: path.read_text() for path in sorted(Path("articles").iterdir())}
    documents = [{"id": name, "text": text} for name, text in texts.items()]
    for name in ("docs", "train", "new", "news", "today", "inbox"):
        write(f"{name}.jsonl", jsonl(documents))
    write("tickets.csv", table(documents))
    packed = [{"filename": name, "contents": text.encode()} for name, text in texts.items()]
    write("corpus.avro", avro(packed, types={"contents": "bytes"}))
    thread = {"subject": "Tea", "posts": [{"body": "green"}], "meta": {"key": 1}}
    write("threads.jsonl", jsonl([thread]))

    messages = make_messages(2000)
    for name, part in {"messages": messages, "mail": messages[:50], "test": messages[:99]}.items():
        write_tsv(f"{name}.tsv", part)
    write_tsv("reported.tsv", messages[50:60])
    write("inbox.txt", "".join(f"{text}\n" for _, text in messages[:5]))
    for label in ("spam", "ham"):
        own = [{"id": "", "text": text} for name, text in messages[:50] if name == label]
        write(f"{label}.seq", sequence_file(own))
        write(f"mail/{label}/1.txt", own[0]["text"])

    shop = Path("examples/baskets/shop.csv").read_text()
    for name in ("baskets.csv", "history.csv"):
        write(name, shop)
    write("sales.csv", "InvoiceNo,Description\n" + shop.partition("\n")[2])
