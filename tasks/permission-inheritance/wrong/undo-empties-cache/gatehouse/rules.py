from collections import defaultdict
from dataclasses import dataclass

from .tree import Node


@dataclass(frozen=True)
class Rule:
    principal: str
    action: str
    node: Node
    effect: str = "allow"

    @property
    def path(self):
        return self.node.path


class Rules:
    def __init__(self):
        self._by_node = defaultdict(dict)

    def on(self, node):
        rules = self._by_node.get(node, {})
        return [rules[key] for key in sorted(rules)]

    def add(self, rule):
        self._by_node[rule.node][rule.principal, rule.action, rule.effect] = rule

    def remove(self, principal, action, node):
        for effect in ("allow", "deny"):
            self._by_node[node].pop((principal, action, effect), None)

    def remove_principal(self, principal):
        for rules in self._by_node.values():
            for key in [key for key in rules if key[0] == principal]:
                del rules[key]
