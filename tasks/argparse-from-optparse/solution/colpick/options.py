import argparse

EX_USAGE = 64


def column_list(value):
    try:
        columns = [int(item) for item in value.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"not a column list: {value}") from None
    if min(columns) < 1:
        raise argparse.ArgumentTypeError("columns are counted from 1")
    return columns


class Parser(argparse.ArgumentParser):
    def error(self, message):
        self.exit(EX_USAGE, f"colpick: {message.removeprefix('argument -c/--columns: ')}\n")
