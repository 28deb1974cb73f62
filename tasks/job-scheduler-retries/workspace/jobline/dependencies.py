from collections import defaultdict


class Dependencies:
    def __init__(self):
        self._dependants = defaultdict(list)
        self._unmet = {}

    def add(self, job_id, parent_ids):
        self._unmet[job_id] = len(parent_ids)
        for parent_id in parent_ids:
            self._dependants[parent_id].append(job_id)

    def satisfy(self, parent_id):
        """Note a success and return the jobs that have nothing more to wait for."""
        ready = []
        for job_id in self._dependants.get(parent_id, ()):
            self._unmet[job_id] -= 1
            if self._unmet[job_id] == 0:
                ready.append(job_id)
        return ready
