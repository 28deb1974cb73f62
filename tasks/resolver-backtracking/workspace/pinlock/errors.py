class PinlockError(Exception):
    pass


class InvalidVersion(PinlockError, ValueError):
    pass


class InvalidRequirement(PinlockError, ValueError):
    pass


class Unresolvable(PinlockError):
    """No set of releases satisfies the project's requirements."""

    def __init__(self, requirements):
        self.requirements = list(requirements)
        super().__init__("cannot satisfy " + "; ".join(self.requirements))
