class ReleaseError(Exception):
    """The request or the repository is not fit for a release."""
