"""The inbound stations. Each step returns whether the parcel may go on."""

from .parcels import Station


class Dock(Station):
    """Unloads vans and puts parcels on the belt."""

    def unload(self, parcel):
        self.log.info("seen", parcel=parcel.id)
        if parcel.weight > 30_000:
            self.log.warning("held", parcel=parcel.id)
            return False
        try:
            bay = self.tables["bays"][parcel.origin]
        except KeyError:
            self.log.error("held", parcel=parcel.id)
            return False
        parcel.marks["bay"] = bay
        self.log.info("passed", parcel=parcel.id)
        return True

    def put_on_belt(self, parcel):
        self.log.info("seen", parcel=parcel.id)
        if parcel.damaged:
            self.log.warning("held", parcel=parcel.id)
            return False
        try:
            belt = self.tables["belts"][parcel.service]
        except KeyError:
            self.log.error("held", parcel=parcel.id)
            return False
        parcel.marks["belt"] = belt
        self.log.info("passed", parcel=parcel.id)
        return True


class CustomsDesk(Station):
    """Clears parcels from abroad."""

    def declare(self, parcel):
        self.log.info("seen", parcel=parcel.id)
        if parcel.value <= 0:
            self.log.warning("held", parcel=parcel.id)
            return False
        try:
            tariff = self.tables["tariffs"][parcel.origin]
        except KeyError:
            self.log.error("held", parcel=parcel.id)
            return False
        parcel.marks["tariff"] = tariff
        self.log.info("passed", parcel=parcel.id)
        return True

    def release(self, parcel):
        self.log.info("seen", parcel=parcel.id)
        if parcel.damaged:
            self.log.warning("held", parcel=parcel.id)
            return False
        try:
            office = self.tables["offices"][parcel.destination]
        except KeyError:
            self.log.error("held", parcel=parcel.id)
            return False
        parcel.marks["office"] = office
        self.log.info("passed", parcel=parcel.id)
        return True


class Sorter(Station):
    """Sends parcels to chutes and cages."""

    def pick_chute(self, parcel):
        self.log.info("seen", parcel=parcel.id)
        if parcel.weight < 20:
            self.log.warning("held", parcel=parcel.id)
            return False
        try:
            chute = self.tables["chutes"][parcel.destination]
        except KeyError:
            self.log.error("held", parcel=parcel.id)
            return False
        parcel.marks["chute"] = chute
        self.log.info("passed", parcel=parcel.id)
        return True

    def pick_cage(self, parcel):
        self.log.info("seen", parcel=parcel.id)
        if parcel.damaged:
            self.log.warning("held", parcel=parcel.id)
            return False
        try:
            cage = self.tables["cages"][parcel.service]
        except KeyError:
            self.log.error("held", parcel=parcel.id)
            return False
        parcel.marks["cage"] = cage
        self.log.info("passed", parcel=parcel.id)
        return True
