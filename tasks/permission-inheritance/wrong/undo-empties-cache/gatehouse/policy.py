from .actions import includes
from .directory import is_group


def deciding_rule(rules, identities, action, node):
    sealed = False

    def applies(rule):
        if rule.effect == "deny":
            return includes(action, rule.action)
        return not sealed and includes(rule.action, action)

    for ancestor in node.lineage():
        found = [rule for rule in rules.on(ancestor) if rule.principal in identities and applies(rule)]
        if found:
            return min(found, key=lambda rule: (is_group(rule.principal), rule.effect == "allow"))
        sealed = sealed or ancestor.sealed
    return None


def permits(rules, identities, action, node):
    rule = deciding_rule(rules, identities, action, node)
    return rule is not None and rule.effect == "allow"
