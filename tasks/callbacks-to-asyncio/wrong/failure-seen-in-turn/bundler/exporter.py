from .hosts import HostGate
from .job import Job
from .retry import Retrying
from .sharing import Shared


class Exporter:
    def __init__(self, client, sleep, per_host=2, window=4):
        self._downloads = Shared(Retrying(HostGate(client, per_host), sleep))
        self._window = window

    async def export(self, entries, archive):
        return await Job(self._downloads, entries, archive, self._window).run()
