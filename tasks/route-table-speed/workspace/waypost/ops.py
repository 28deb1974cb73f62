"""What the operations console can do to a running gateway."""

from .entries import Mount


def find(router, name):
    *mounts, last = name.split(":")
    for mount in mounts:
        router = router.entry(mount).router
    return router.entry(last)


def promote(router, name, by=1):
    find(router, name).priority += by


def switch(router, name, enabled):
    find(router, name).enabled = enabled


def make_read_only(router, name):
    find(router, name).methods &= {"GET", "HEAD"}


def listing(router, prefix=""):
    lines = []
    for entry in router.entries():
        template = prefix + entry.pattern.template
        if isinstance(entry, Mount):
            lines.extend(listing(entry.router, template))
        else:
            lines.append(f"{','.join(sorted(entry.methods))} {template}")
    return lines
