class UploadError(Exception):
    status = 400


class Malformed(UploadError):
    """The request does not follow the format."""


class TooLarge(UploadError):
    """The request is over one of the limits."""

    status = 413
