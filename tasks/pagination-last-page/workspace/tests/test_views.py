from helpdesk.views import ticket_list

TICKETS = [{"id": n, "status": "open"} for n in range(1, 28)]


def test_first_page():
    status, body = ticket_list(TICKETS, {})
    assert status == 200
    assert body["footer"] == "Showing 1-20 of 27"
    assert body["links"]["next"] == "/tickets?page=2"


def test_page_must_be_a_number():
    assert ticket_list(TICKETS, {"page": "two"})[0] == 400
