import argparse
import sys
from datetime import date

from . import query, store


class UsageError(Exception):
    pass


def build_parser():
    parser = argparse.ArgumentParser(prog="jot")
    parser.add_argument("--file", default="jot.json")
    commands = parser.add_subparsers(required=True)

    add = commands.add_parser("add")
    add.add_argument("title")
    add.add_argument("--due")
    add.add_argument("--tag", action="append", default=[])
    add.add_argument("--priority", type=int, choices=[1, 2, 3], default=2)
    add.set_defaults(run=run_add)

    listing = commands.add_parser("list")
    listing.add_argument("--tag")
    listing.add_argument("--due", metavar="WHEN", help="overdue, today, week, none, DATE or DATE..DATE")
    listing.add_argument("--all", action="store_true", help="include finished items")
    listing.set_defaults(run=run_list)

    done = commands.add_parser("done")
    done.add_argument("id", type=int)
    done.set_defaults(run=run_done)
    return parser


def format_item(item, today):
    line = f"{item.id} [{'x' if item.done else ' '}] {item.title}"
    if item.due:
        line += " (due today)" if item.due == today else f" (due {item.due})"
    return line + "".join(f" #{tag}" for tag in item.tags)


def run_add(args, items, today):
    try:
        due = date.fromisoformat(args.due) if args.due else None
    except ValueError:
        raise UsageError(f"not a date: {args.due}") from None
    item = store.Item(max((item.id for item in items), default=0) + 1, args.title, args.priority, due, args.tag)
    store.save(args.file, [*items, item])
    print(format_item(item, today))


def run_list(args, items, today):
    chosen = query.select(items, tag=args.tag, include_done=args.all)
    if args.due is not None:
        try:
            matches = query.due_filter(args.due, today)
        except ValueError:
            raise UsageError(f"invalid --due value: {args.due}") from None
        chosen = sorted(filter(matches, chosen), key=lambda item: item.due or date.max)
    print("\n".join(format_item(item, today) for item in chosen) or "Nothing to do.")


def run_done(args, items, today):
    for item in items:
        if item.id == args.id:
            item.done = True
            store.save(args.file, items)
            return
    raise UsageError(f"no item {args.id}")


def main(argv=None, today=None):
    args = build_parser().parse_args(argv)
    try:
        args.run(args, store.load(args.file), today or date.today())
    except UsageError as error:
        print(f"jot: {error}", file=sys.stderr)
        return 2
    return 0
