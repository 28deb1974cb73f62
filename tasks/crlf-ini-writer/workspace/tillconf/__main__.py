import argparse

from .files import set_option

parser = argparse.ArgumentParser(prog="tillconf", description="Set one option in a till's INI file.")
for name in ("path", "section", "key", "value"):
    parser.add_argument(name)

if __name__ == "__main__":
    set_option(**vars(parser.parse_args()))
