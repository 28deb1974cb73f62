"""Bulk questions. These bypass the cache so that one big listing does not flood it."""

from .actions import includes
from .policy import permits


def visible(rules, identities, action, top):
    paths = []

    def visit(node, inherited):
        allowed = (inherited and not node.sealed) or permits(rules, identities, action, node)
        if allowed:
            paths.append(node.path)
        for child in node.children.values():
            visit(child, allowed)

    visit(top, False)
    return sorted(paths)


def who_can(rules, directory, action, node):
    users = set()
    for ancestor in node.lineage():
        for rule in rules.on(ancestor):
            if includes(rule.action, action):
                users |= directory.users_in(rule.principal)
        if ancestor.sealed:
            break
    return sorted(users)
