class DeskError(ValueError):
    """The request makes no sense for this desk."""


def require_aware(moment):
    if moment.utcoffset() is None:
        raise DeskError("datetimes must be aware")
    return moment
