import pytest
from helpdesk.views import ticket_list


def tickets(count, status="open"):
    return [{"id": n, "status": status} for n in range(1, count + 1)]


@pytest.mark.parametrize(
    ("count", "pages", "footer"),
    [(1, 1, "1-1"), (20, 1, "1-20"), (39, 2, "21-39"), (40, 2, "21-40"), (41, 3, "41-41"), (45, 3, "41-45")],
)
def test_last_page(count, pages, footer):
    status, body = ticket_list(tickets(count), {"page": "last"})
    assert status == 200
    assert body["position"] == f"Page {pages} of {pages}"
    assert body["footer"] == f"Showing {footer} of {count}"
    assert body["links"]["last"] == f"/tickets?page={pages}"
    assert "next" not in body["links"]


@pytest.mark.parametrize("page", ["0", "-1", "3"])
def test_missing_page(page):
    assert ticket_list(tickets(40), {"page": page})[0] == 404


@pytest.mark.parametrize("page", ["1", "last"])
def test_empty_list(page):
    status, body = ticket_list([], {"page": page})
    assert status == 200
    assert (body["position"], body["footer"]) == ("Page 1 of 1", "No tickets")
    assert set(body["links"]) == {"first", "last"}


def test_middle_page_of_a_filtered_list():
    _, body = ticket_list(tickets(4, "closed") + tickets(9), {"status": "open", "per_page": "3", "page": "2"})
    assert [t["id"] for t in body["tickets"]] == [4, 5, 6]
    assert (body["position"], body["footer"]) == ("Page 2 of 3", "Showing 4-6 of 9")
    assert body["links"]["prev"] == "/tickets?page=1&per_page=3&status=open"
    assert body["links"]["next"] == "/tickets?page=3&per_page=3&status=open"


def test_one_ticket_left_for_the_next_page():
    assert ticket_list(tickets(21), {})[1]["links"]["next"] == "/tickets?page=2"
