from .hosts import HostGate
from .job import Job
from .retry import Retrying
from .sharing import Shared


class Exporter:
    def __init__(self, client, timer, per_host=2, window=4):
        self._downloads = Shared(Retrying(HostGate(client, per_host), timer))
        self._window = window

    def export(self, entries, archive, done):
        """Calls done(error, report) once. Returns a function that cancels the export."""
        job = Job(self._downloads, entries, archive, self._window, done)
        job.start()
        return job.cancel
