from contextlib import contextmanager
from functools import wraps

from . import listing, policy
from .actions import require_action
from .cache import DecisionCache
from .directory import Directory
from .errors import LockoutError
from .rules import Rule, Rules
from .tree import Tree


def _guarded(change):
    @wraps(change)
    def checked(self, *args, **kwargs):
        if self._depth or not self.guards:
            return change(self, *args, **kwargs)
        with self.batch():
            return change(self, *args, **kwargs)

    return checked


class Access:
    def __init__(self):
        self.directory = Directory()
        self.tree = Tree()
        self.rules = Rules()
        self._cache = DecisionCache()
        self.guards = set()
        self._depth = 0

    @contextmanager
    def batch(self):
        # Restored in place, because rules and cached answers refer to nodes by identity.
        tables = [self.directory._groups_of, self.directory._members, self.rules._by_node, self._cache._by_user]
        saved = [{key: value.copy() for key, value in table.items()} for table in tables]
        nodes = [(node, node.parent, dict(node.children), node.sealed) for node in self.tree.root.walk()]
        guards = set(self.guards)
        self._depth += 1
        try:
            yield
            if self._depth == 1:
                for node in {node for top in self.guards for node in top.walk()}:
                    if not listing.who_can(self.rules, self.directory, "admin", node):
                        raise LockoutError(node.path)
        except BaseException:
            for table, contents in zip(tables, saved):
                table.clear()
                table.update(contents)
            for node, *state in nodes:
                node.parent, node.children, node.sealed = state
            self.guards = guards
            self._cache._by_user.clear()
            raise
        finally:
            self._depth -= 1

    # Principals

    def create_principal(self, principal):
        self.directory.create(principal)

    @_guarded
    def delete_principal(self, principal):
        self.directory.require(principal)
        self._cache.forget_users(self.directory.users_in(principal))
        self.rules.remove_principal(principal)
        self.directory.delete(principal)

    @_guarded
    def add_member(self, group, member):
        self.directory.add_member(group, member)
        self._cache.forget_users(self.directory.users_in(member))

    @_guarded
    def remove_member(self, group, member):
        self.directory.remove_member(group, member)
        self._cache.forget_users(self.directory.users_in(member))

    # Resources

    def create_resource(self, path):
        self.tree.create(path)

    @_guarded
    def move(self, path, new_parent):
        node = self.tree.find(path)
        self.tree.move(node, self.tree.find(new_parent))
        self._cache.forget_subtree(node)

    @_guarded
    def seal(self, path, sealed=True):
        node = self.tree.find(path)
        node.sealed = sealed
        self._cache.forget_subtree(node)

    def guard(self, path, guarded=True):
        node = self.tree.find(path)
        with self.batch():
            (self.guards.add if guarded else self.guards.discard)(node)

    # Rules

    def allow(self, principal, action, path):
        self.rules.add(Rule(principal, action, self._target(principal, action, path)))
        self._cache.gained(self.directory.users_in(principal))

    @_guarded
    def deny(self, principal, action, path):
        self.rules.add(Rule(principal, action, self._target(principal, action, path), "deny"))
        self._cache.lost(self.directory.users_in(principal))

    @_guarded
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
