from .actions import includes


def deciding_rule(rules, identities, action, node):
    for ancestor in node.lineage():
        for rule in rules.on(ancestor):
            if rule.principal in identities and includes(rule.action, action):
                return rule
        if ancestor.sealed:
            break
    return None


def permits(rules, identities, action, node):
    return deciding_rule(rules, identities, action, node) is not None
