"""Lines for a terminal of any width, or for a pipe, which gets them whole."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text

from harness.report.formats.terminal import console, plain
from harness.report.tables import Table
from harness.text import one_line

BAR = "| "
GAP = "  "


class Screen:
    def __init__(self) -> None:
        self._console = console()

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        self._print(" " * indent, [plain(text, style)])

    def command(self, text: str) -> None:
        """Never broken, so that it can be copied."""
        self._console.print(plain(f"  {text}"), soft_wrap=True)

    def quote(self, lines: Iterable[tuple[str, str]], indent: int) -> None:
        """Each line with its style. The bar keeps what a model wrote from passing for one of our headings."""
        self._print(" " * indent + BAR, [plain(line.expandtabs(4), style) for line, style in lines])

    def table(self, table: Table) -> None:
        """Rich's tables take seconds for a large run, and fold names until they cannot be copied."""
        rows = [list(map(one_line, row)) for row in (table.header, *table.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        if self._console.is_terminal and sum(widths) + len(GAP) * (len(widths) - 1) > self._console.width:
            self._stacked(table)
            return

        def padded(at: int, cell: str) -> str:
            padding = " " * (widths[at] - cell_len(cell))
            return cell + padding if at in table.words else padding + cell

        header, *lines = (GAP.join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)
        self._console.print(Text(header, "bold"), Text("\n".join(lines)), sep="\n", soft_wrap=True)

    def _stacked(self, table: Table) -> None:
        for row in table.rows:
            cells = list(enumerate(zip(table.header, row, strict=True)))
            self.say(GAP.join(cell for at, (_, cell) in cells if at in table.words), "bold")
            self.say(", ".join(f"{name.lower()} {cell}" for at, (name, cell) in cells if at not in table.words), "", 2)

    def _print(self, margin: str, lines: list[Text]) -> None:
        if self._console.is_terminal:
            width = max(self._console.width - len(margin), 10)
            lines = [part for line in lines for part in line.wrap(self._console, width, overflow="fold")]
        self._console.print(Text("\n").join(Text.assemble((margin, "dim"), line) for line in lines), soft_wrap=True)
