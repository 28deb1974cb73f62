"""The outbound stations. Each step returns whether the parcel may go on."""

from .parcels import Station


class Vault(Station):
    """Holds insured parcels until they are collected."""

    def deposit(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.damaged:
            self.log.write("held", parcel.id)
            return False
        try:
            shelf = self.tables["shelves"][parcel.service]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["shelf"] = shelf
        self.log.write("passed", parcel.id)
        return True

    def hand_over(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.value <= 0:
            self.log.write("held", parcel.id)
            return False
        try:
            courier = self.tables["couriers"][parcel.destination]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["courier"] = courier
        self.log.write("passed", parcel.id)
        return True


class Loader(Station):
    """Fills the outgoing vans."""

    def pick_van(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.weight > 30_000:
            self.log.write("held", parcel.id)
            return False
        try:
            van = self.tables["vans"][parcel.destination]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["van"] = van
        self.log.write("passed", parcel.id)
        return True

    def pick_wave(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.damaged:
            self.log.write("held", parcel.id)
            return False
        try:
            wave = self.tables["waves"][parcel.service]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["wave"] = wave
        self.log.write("passed", parcel.id)
        return True


class ExportDesk(Station):
    """Files the papers for parcels going abroad."""

    def license(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.value > 100_000:
            self.log.write("held", parcel.id)
            return False
        try:
            licence = self.tables["licences"][parcel.destination]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["licence"] = licence
        self.log.write("passed", parcel.id)
        return True

    def seal(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.damaged:
            self.log.write("held", parcel.id)
            return False
        try:
            seal = self.tables["seals"][parcel.service]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["seal"] = seal
        self.log.write("passed", parcel.id)
        return True


class Returns(Station):
    """Sends undeliverable parcels back."""

    def relabel(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.damaged:
            self.log.write("held", parcel.id)
            return False
        try:
            return_label = self.tables["senders"][parcel.origin]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["return_label"] = return_label
        self.log.write("passed", parcel.id)
        return True

    def book(self, parcel):
        self.log.write("seen", parcel.id)
        if parcel.weight > 30_000:
            self.log.write("held", parcel.id)
            return False
        try:
            carrier = self.tables["carriers"][parcel.service]
        except KeyError:
            self.log.write("held", parcel.id)
            return False
        parcel.marks["carrier"] = carrier
        self.log.write("passed", parcel.id)
        return True
