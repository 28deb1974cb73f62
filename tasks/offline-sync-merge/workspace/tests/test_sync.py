from fieldsync import Device, Hub, Link


def test_edits_to_different_fields_are_combined():
    link, a, b = Link(Hub()), Device("a"), Device("b")
    a.create("r1", {"site": "depot", "grade": 1})
    a.sync(link)
    b.sync(link)
    a.update("r1", {"site": "yard"})
    b.update("r1", {"grade": 2})
    for device in (a, b, a):
        device.sync(link)
    assert a.records() == b.records() == {"r1": {"site": "yard", "grade": 2}}
