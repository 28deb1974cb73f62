"""Bulk questions. These bypass the cache so that one big listing does not flood it."""

from .actions import includes
from .policy import permits


def visible(rules, identities, action, top):
    return sorted(node.path for node in top.walk() if permits(rules, identities, action, node))


def who_can(rules, directory, action, node):
    users = set()
    for ancestor in node.lineage():
        for rule in rules.on(ancestor):
            if includes(rule.action, action):
                users |= directory.users_in(rule.principal)
        if ancestor.sealed:
            break
    return sorted(user for user in users if permits(rules, directory.identities(user), action, node))
