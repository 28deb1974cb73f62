import pytest

from docshelf import DuplicateKey, Store, export_lines, import_lines


@pytest.fixture
def users():
    return Store().collection("users")


def test_update_and_history(users):
    user_id = users.insert({"logins": 0})
    users.update(user_id, {"$inc": {"logins": 1}})
    assert users.find({"logins": {"$gte": 1}}) == [{"_id": 1, "logins": 1}]
    assert users.history(user_id) == [{"_id": 1, "logins": 0}]


def test_unique_index(users):
    users.create_unique_index("email")
    users.insert({"email": "one@example.com"})
    with pytest.raises(DuplicateKey):
        users.insert({"email": "one@example.com"})


def test_transfer(users):
    users.insert_many([{"n": 1}, {"n": 2}])
    copy = Store().collection("copy")
    assert import_lines(copy, export_lines(users)) == 2
    assert copy.find() == users.find()
