import json

from .access import Access


def dump(access):
    nodes = list(access.tree.root.walk())
    rules = [rule for node in nodes for rule in access.rules.on(node)]
    return json.dumps(
        {
            "principals": access.directory.principals(),
            "memberships": access.directory.memberships(),
            "resources": [node.path for node in nodes if node.parent],
            "sealed": [node.path for node in nodes if node.sealed],
            "guarded": [node.path for node in nodes if node in access.guards],
            "rules": [[rule.principal, rule.action, rule.path] for rule in rules if rule.effect == "allow"],
            "denies": [[rule.principal, rule.action, rule.path] for rule in rules if rule.effect == "deny"],
        }
    )


def load(text):
    data = json.loads(text)
    access = Access()
    for principal in data["principals"]:
        access.create_principal(principal)
    for group, member in data["memberships"]:
        access.add_member(group, member)
    for path in data["resources"]:
        access.create_resource(path)
    for path in data["sealed"]:
        access.seal(path)
    for principal, action, path in data["rules"]:
        access.allow(principal, action, path)
    for principal, action, path in data.get("denies", []):
        access.deny(principal, action, path)
    for path in data.get("guarded", []):
        access.guard(path)
    return access
