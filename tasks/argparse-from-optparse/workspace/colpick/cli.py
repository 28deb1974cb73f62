import sys
from pathlib import Path

from . import __version__
from .options import Option, Parser
from .rows import pick


def build_parser():
    parser = Parser(prog="colpick", usage="%prog [options] FILE...", version=f"%prog {__version__}", option_class=Option)
    add = parser.add_option
    add("-c", "--columns", type="columns", action="append", help="columns to print, such as 1,3")
    add("-d", "--delimiter", default=",", help="cell separator (default: %default)")
    add("--tab", dest="delimiter", action="store_const", const="\t", help="cells are separated by tabs")
    add("--no-header", dest="header", action="store_false", help="drop the first line")
    add("--header", action="store_true", default=True, help="print the first line")
    add("-s", "--sample", type="int", default=100, help="keep this % of the rows (default: %default)")
    add("-v", dest="verbosity", action="count", default=0, help="say more")
    add("-q", dest="verbosity", action="store_const", const=0, help="say nothing")
    return parser


def main(argv=None):
    parser = build_parser()
    options, files = parser.parse_args(argv)
    if not files:
        parser.error("no input files")
    if len(options.delimiter) != 1:
        parser.error("the delimiter must be one character")
    if not 1 <= options.sample <= 100:
        parser.error("the sample must be from 1 to 100")
    columns = [column for group in options.columns or [] for column in group]
    for name in files:
        try:
            lines = Path(name).read_text(encoding="utf-8").splitlines()
        except OSError:
            print(f"colpick: cannot read {name}", file=sys.stderr)
            return 1
        rows = list(pick(lines if options.header else lines[1:], options.delimiter, columns, options.sample))
        if options.verbosity:
            print(name if options.verbosity == 1 else f"{name}: {len(rows)} rows", file=sys.stderr)
        for row in rows:
            print(row)
    return 0
