import argparse
import sys

from .labels import render


def run(argv):
    parser = argparse.ArgumentParser(prog="shelfmark")
    parser.add_argument("number")
    parser.add_argument("--language", default="en")
    parser.add_argument("--layout", default="plain")
    args = parser.parse_args(argv)
    try:
        print(render(args.number, args.language, args.layout), end="")
    except KeyError:
        print(f"unknown class number {args.number}", file=sys.stderr)
        return 2
    return 0


def main():
    return run(sys.argv[1:])
