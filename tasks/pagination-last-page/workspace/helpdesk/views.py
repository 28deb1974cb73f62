from urllib.parse import urlencode

from .paging import NoSuchPage, get_page, page_count

DEFAULT_PER_PAGE = 20
MAX_PER_PAGE = 100


def _link(query, number):
    return "/tickets?" + urlencode(sorted({**query, "page": number}.items()))


def _footer(page):
    if not page.total:
        return "No tickets"
    return f"Showing {page.first_position}-{page.last_position} of {page.total}"


def ticket_list(tickets, query):
    """Return (status, body) for GET /tickets."""
    rows = [t for t in tickets if query.get("status") in (None, t["status"])]
    try:
        per_page = max(1, min(int(query.get("per_page", DEFAULT_PER_PAGE)), MAX_PER_PAGE))
        pages = page_count(len(rows), per_page)
        wanted = query.get("page", "1")
        page = get_page(rows, pages if wanted == "last" else int(wanted), per_page)
    except ValueError:
        return 400, {"error": "page and per_page must be numbers"}
    except NoSuchPage:
        return 404, {"error": "no such page"}

    links = {"first": _link(query, 1), "last": _link(query, pages)}
    if page.has_previous:
        links["prev"] = _link(query, page.number - 1)
    if page.has_next:
        links["next"] = _link(query, page.number + 1)
    return 200, {
        "tickets": page.items,
        "position": f"Page {page.number} of {pages}",
        "footer": _footer(page),
        "links": links,
    }
