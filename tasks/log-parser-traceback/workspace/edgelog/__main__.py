import argparse
import sys

from .report import render, summarize


def main(argv=None):
    parser = argparse.ArgumentParser(prog="edgelog")
    parser.add_argument("file")
    args = parser.parse_args(argv)

    with open(args.file, encoding="utf-8", errors="replace") as handle:
        summary = summarize(handle)
    print(render(summary))
    return 0


if __name__ == "__main__":
    sys.exit(main())
