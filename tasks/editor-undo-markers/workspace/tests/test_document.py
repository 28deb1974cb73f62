from draftpad import Document


def test_a_group_is_one_step():
    doc = Document("abc")
    with doc.group():
        doc.insert(0, "x")
        doc.delete(2, 4)
    assert doc.text == "xa"
    assert doc.undo()
    assert doc.text == "abc"


def test_markers_follow_their_text():
    doc = Document("abc")
    doc.markers.add("m", 2)
    doc.insert(0, "xy")
    assert doc.markers.position("m") == 4
