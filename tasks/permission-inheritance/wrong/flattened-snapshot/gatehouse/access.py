from . import listing, policy
from .actions import require_action
from .cache import DecisionCache
from .directory import Directory
from .rules import Rule, Rules
from .tree import Tree


class Access:
    def __init__(self):
        self.directory = Directory()
        self.tree = Tree()
        self.rules = Rules()
        self._cache = DecisionCache()

    # Principals

    def create_principal(self, principal):
        self.directory.create(principal)

    def delete_principal(self, principal):
        self.directory.require(principal)
        self._cache.forget_users(self.directory.users_in(principal))
        self.rules.remove_principal(principal)
        self.directory.delete(principal)

    def add_member(self, group, member):
        self.directory.add_member(group, member)
        self._cache.forget_users(self.directory.users_in(member))

    def remove_member(self, group, member):
        self.directory.remove_member(group, member)
        self._cache.forget_users(self.directory.users_in(member))

    # Resources

    def create_resource(self, path):
        self.tree.create(path)

    def move(self, path, new_parent):
        node = self.tree.find(path)
        self.tree.move(node, self.tree.find(new_parent))
        self._cache.forget_subtree(node)

    def seal(self, path, sealed=True):
        node = self.tree.find(path)
        node.sealed = sealed
        self._cache.forget_subtree(node)

    # Rules

    def allow(self, principal, action, path):
        self.rules.add(Rule(principal, action, self._target(principal, action, path)))
        self._cache.gained(self.directory.users_in(principal))

    def deny(self, principal, action, path):
        self.rules.add(Rule(principal, action, self._target(principal, action, path), "deny"))
        self._cache.lost(self.directory.users_in(principal))

    def revoke(self, principal, action, path):
        self.rules.remove(principal, action, self._target(principal, action, path))
        self._cache.forget_users(self.directory.users_in(principal))

    # Questions

    def check(self, user, action, path):
        self.directory.require_user(user)
        node = self._target(user, action, path)
        return self._cache.lookup(
            user, action, node, lambda: policy.permits(self.rules, self.directory.identities(user), action, node)
        )

    def explain(self, user, action, path):
        self.directory.require_user(user)
        node = self._target(user, action, path)
        return policy.deciding_rule(self.rules, self.directory.identities(user), action, node)

    def visible(self, user, action="read", under="/"):
        """The sorted paths at or below `under` on which the user may do the action."""
        self.directory.require_user(user)
        node = self._target(user, action, under)
        return listing.visible(self.rules, self.directory.identities(user), action, node)

    def who_can(self, action, path):
        """The sorted users who may do the action."""
        require_action(action)
        return listing.who_can(self.rules, self.directory, action, self.tree.find(path))

    def cache_stats(self):
        return {"hits": self._cache.hits, "misses": self._cache.misses}

    def _target(self, principal, action, path):
        self.directory.require(principal)
        require_action(action)
        return self.tree.find(path)
