class RunbookError(Exception):
    pass


class UnknownRun(RunbookError):
    pass


class InvalidState(RunbookError):
    """The command does not apply to the run as it is now."""


class ResourceBusy(RunbookError):
    pass
