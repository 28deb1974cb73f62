import optparse

EX_USAGE = 64


def check_columns(option, flag, value):
    try:
        columns = [int(item) for item in value.split(",")]
    except ValueError:
        raise optparse.OptionValueError(f"not a column list: {value}") from None
    if min(columns) < 1:
        raise optparse.OptionValueError("columns are counted from 1")
    return columns


class Option(optparse.Option):
    TYPES = optparse.Option.TYPES + ("columns",)
    TYPE_CHECKER = dict(optparse.Option.TYPE_CHECKER, columns=check_columns)


class Parser(optparse.OptionParser):
    def error(self, message):
        self.exit(EX_USAGE, f"colpick: {message}\n")
