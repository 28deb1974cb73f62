import argparse
import sys

from . import ReleaseError, plan, release


def main():
    parser = argparse.ArgumentParser(prog="shipit")
    parser.add_argument("bumps", nargs="+", metavar="NAME=LEVEL")
    parser.add_argument("--root", default=".")
    parser.add_argument("--plan", action="store_true", help="show the versions and write nothing")
    args = parser.parse_args()
    requested = dict(bump.partition("=")[::2] for bump in args.bumps)
    try:
        versions = (plan if args.plan else release)(args.root, requested)
    except ReleaseError as error:
        sys.exit(f"shipit: {error}")
    for name, version in sorted(versions.items()):
        print(name, version)


if __name__ == "__main__":
    main()
