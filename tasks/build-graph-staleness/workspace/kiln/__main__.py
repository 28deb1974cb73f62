import argparse
import sys

from .errors import KilnError
from .project import Project


def main(argv=None):
    parser = argparse.ArgumentParser(prog="kiln")
    parser.add_argument("-C", dest="root", default=".")
    parser.add_argument("command", choices=["build", "status", "clean"])
    parser.add_argument("outputs", nargs="*")
    args = parser.parse_args(argv)
    project = Project(args.root)
    try:
        if args.command == "clean":
            project.clean()
        else:
            run = project.build if args.command == "build" else project.status
            print("\n".join(run(args.outputs)) or "up to date")
    except KilnError as error:
        print(f"kiln: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
