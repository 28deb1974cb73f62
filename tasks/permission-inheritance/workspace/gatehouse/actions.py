from .errors import AccessError

ACTIONS = ("read", "write", "admin")


def require_action(action):
    if action not in ACTIONS:
        raise AccessError(f"unknown action: {action}")


def includes(held, wanted):
    """Whether someone who may do `held` may also do `wanted`."""
    return ACTIONS.index(held) >= ACTIONS.index(wanted)
