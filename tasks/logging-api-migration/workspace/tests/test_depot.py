from depot.parcels import Parcel
from depot.site import Depot


def test_unloading_marks_the_bay():
    parcel = Parcel("p1", "north", "south")
    assert Depot({"bays": {"north": 4}}, [].append, []).dock.unload(parcel)
    assert parcel.marks == {"bay": 4}
