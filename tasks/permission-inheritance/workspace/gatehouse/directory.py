from .errors import AccessError, AlreadyExists, NotFound


def is_user(principal):
    return principal.startswith("user:")


def is_group(principal):
    return principal.startswith("group:")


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
        if is_user(principal):
            for group in self._groups_of[principal]:
                self._members[group].discard(principal)
        else:
            for member in self._members[principal]:
                self._groups_of[member].discard(principal)
        del self._groups_of[principal]
        del self._members[principal]

    def add_member(self, group, member):
        self.require_group(group)
        self.require_user(member)
        self._members[group].add(member)
        self._groups_of[member].add(group)

    def remove_member(self, group, member):
        self.require_group(group)
        self.require_user(member)
        self._members[group].discard(member)
        self._groups_of[member].discard(group)

    def identities(self, user):
        """The principals whose rules apply to a user."""
        return {user} | self._groups_of[user]

    def users_in(self, principal):
        return {principal} if is_user(principal) else set(self._members[principal])

    def memberships(self):
        return [
            (group, user)
            for group in self.principals()
            if is_group(group)
            for user in sorted(self.users_in(group))
        ]
