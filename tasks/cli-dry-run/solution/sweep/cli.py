import argparse
import sys
import time
from pathlib import Path

from .clean import clean

DAY = 86400


def build_parser():
    parser = argparse.ArgumentParser(prog="sweep", description="Remove old build artefacts.")
    parser.add_argument("root", type=Path)
    parser.add_argument("--older-than", type=int, required=True, metavar="DAYS")
    parser.add_argument("--keep", action="append", default=[], metavar="GLOB", help="file names to leave alone")
    parser.add_argument("--prune", action="store_true", help="also remove empty directories")
    parser.add_argument("--log", type=Path, help="append the removed paths to this file")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only the summary")
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would be removed and change nothing")
    return parser


def main(argv=None, now=None):
    args = build_parser().parse_args(argv)
    if not args.root.is_dir():
        print(f"sweep: not a directory: {args.root}", file=sys.stderr)
        return 2
    now = time.time() if now is None else now
    result = clean(args.root, now - args.older_than * DAY, args.keep, args.prune, args.dry_run)
    names = result.names(args.root)
    if args.log and not args.dry_run:
        args.log.parent.mkdir(parents=True, exist_ok=True)
        with args.log.open("a", encoding="utf-8") as log:
            log.writelines(f"{int(now)} {name}\n" for name in names)
    if not args.quiet:
        for name in names:
            print(f"would remove {name}" if args.dry_run else f"removed {name}")
    counts = f"{len(result.files)} files, {len(result.directories)} directories, {result.freed} bytes"
    print(f"dry run: {counts} would be freed" if args.dry_run else f"{counts} freed")
    return 0
