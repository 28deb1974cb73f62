from .errors import AccessError, AlreadyExists, CycleError, NotFound


def is_user(principal):
    return principal.startswith("user:")


def is_group(principal):
    return principal.startswith("group:")


def _reachable(start, edges):
    seen, todo = {start}, [start]
    while todo:
        found = edges[todo.pop()] - seen
        seen |= found
        todo.extend(found)
    return seen


class Directory:
    """Users, groups and who belongs to what."""

    def __init__(self):
        self._groups_of = {}
        self._members = {}

    def principals(self):
        return sorted(self._groups_of)

    def require(self, principal):
        if principal not in self._groups_of:
            raise NotFound(principal)

    def require_user(self, principal):
        self.require(principal)
        if not is_user(principal):
            raise AccessError(f"not a user: {principal}")

    def require_group(self, principal):
        self.require(principal)
        if not is_group(principal):
            raise AccessError(f"not a group: {principal}")

    def create(self, principal):
        if not (is_user(principal) or is_group(principal)):
            raise AccessError(f"not a principal: {principal}")
        if principal in self._groups_of:
            raise AlreadyExists(principal)
        self._groups_of[principal] = set()
        self._members[principal] = set()

    def delete(self, principal):
        for group in self._groups_of[principal]:
            self._members[group].discard(principal)
        for member in self._members[principal]:
            self._groups_of[member].discard(principal)
        del self._groups_of[principal]
        del self._members[principal]

    def add_member(self, group, member):
        self.require_group(group)
        self.require(member)
        if member in _reachable(group, self._groups_of):
            raise CycleError(f"{member} cannot be a member of {group}")
        self._members[group].add(member)
        self._groups_of[member].add(group)

    def remove_member(self, group, member):
        self.require_group(group)
        self.require(member)
        self._members[group].discard(member)
        self._groups_of[member].discard(group)

    def identities(self, user):
        """The principals whose rules apply to a user."""
        return _reachable(user, self._groups_of)

    def users_in(self, principal):
        return set(filter(is_user, _reachable(principal, self._members)))

    def memberships(self):
        return [
            (group, member)
            for group in self.principals()
            if is_group(group)
            for member in sorted(self._members[group])
        ]
