from .inbound import CustomsDesk, Dock, Sorter
from .logs import EventLog, Journal
from .outbound import ExportDesk, Loader, Returns, Vault


class Depot:
    def __init__(self, tables, sink, book):
        self.dock = Dock(tables, EventLog("dock", sink=sink))
        self.customs = CustomsDesk(tables, Journal(book, "customs"))
        self.sorter = Sorter(tables, EventLog("sorter", sink=sink))
        self.vault = Vault(tables, Journal(book, "vault"))
        self.loader = Loader(tables, EventLog("loader", sink=sink))
        self.exports = ExportDesk(tables, Journal(book, "exports"))
        self.returns = Returns(tables, EventLog("returns", sink=sink))

    def recall(self, parcel):
        """Pull a parcel out at the sender's request."""
        if "shelf" in parcel.marks:
            self.vault.log.write("recalled", parcel.id)
        else:
            self.sorter.log.info("recalled", parcel=parcel.id)
        parcel.marks.clear()
