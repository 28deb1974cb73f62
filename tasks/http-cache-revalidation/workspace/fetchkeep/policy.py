def directives(message):
    found = {}
    for part in message.headers.get("Cache-Control", "").split(","):
        name, _, value = part.partition("=")
        found[name.strip().lower()] = value.strip().strip('"')
    return found


def seconds(text):
    return int(text) if text and text.isdecimal() else 0


def lifetime(response):
    found = directives(response)
    return 0 if "no-cache" in found else seconds(found.get("max-age"))


def initial_age(response):
    return seconds(response.headers.get("Age"))


def bypasses(request):
    """Whether a GET goes straight to the origin, neither reading nor changing the cache."""
    return "no-store" in directives(request)


def storable(response):
    if "no-store" in directives(response) or "Vary" in response.headers:
        return False
    return initial_age(response) < lifetime(response)
