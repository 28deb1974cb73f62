import json
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"


def read(path):
    return (DATA / path).read_text(encoding="utf-8")


def render(number, language="en", layout="plain"):
    classes = dict(line.split(",") for line in read("classes.csv").splitlines())
    words = json.loads(read(f"languages/{language}.json"))
    return read(f"layouts/{layout}.txt").format(number=number, subject=words[classes[number[:1]]])
