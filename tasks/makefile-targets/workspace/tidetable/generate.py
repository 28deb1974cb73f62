"""Print the station table as JSON."""

import csv
import json
import sys


def table(lines):
    return {row["code"]: [row["name"], int(row["offset_minutes"])] for row in csv.DictReader(lines)}


if __name__ == "__main__":
    with open(sys.argv[1], newline="", encoding="utf-8") as source:
        json.dump(table(source), sys.stdout)
