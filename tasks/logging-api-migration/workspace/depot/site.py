from .inbound import CustomsDesk, Dock, Sorter
from .logs import Journal, TextLog
from .outbound import ExportDesk, Loader, Returns, Vault


class Depot:
    def __init__(self, tables, sink, book):
        self.dock = Dock(tables, TextLog(sink, "dock"))
        self.customs = CustomsDesk(tables, Journal(book, "customs"))
        self.sorter = Sorter(tables, TextLog(sink, "sorter"))
        self.vault = Vault(tables, Journal(book, "vault"))
        self.loader = Loader(tables, TextLog(sink, "loader"))
        self.exports = ExportDesk(tables, Journal(book, "exports"))
        self.returns = Returns(tables, TextLog(sink, "returns"))

    def recall(self, parcel):
        """Pull a parcel out at the sender's request."""
        station = self.vault if "shelf" in parcel.marks else self.sorter
        station.log.write("recalled", parcel.id)
        parcel.marks.clear()
