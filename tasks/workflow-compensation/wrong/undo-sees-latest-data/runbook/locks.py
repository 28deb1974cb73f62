from .errors import ResourceBusy
from .state import UNFINISHED


def check_free(runs, resource):
    if resource is None:
        return
    for run in runs.values():
        if run.resource == resource and run.status in UNFINISHED:
            raise ResourceBusy(f"{resource} is held by {run.id}")
