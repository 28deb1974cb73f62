class ExportError(Exception):
    pass


class Transient(ExportError):
    """A timeout or a 5xx."""


class NotFound(ExportError):
    pass


class BadManifest(ExportError):
    pass


class Cancelled(ExportError):
    pass
