import heapq
import itertools


class Schedule:
    """Job ids in order of due time."""

    def __init__(self):
        self._heap = []
        self._order = itertools.count()

    def add(self, job_id, due):
        heapq.heappush(self._heap, (due, next(self._order), job_id))

    def remove(self, job_id):
        self._heap = [item for item in self._heap if item[2] != job_id]
        heapq.heapify(self._heap)

    def take(self, now, eligible):
        """Remove and return the first due id that is eligible. Those passed over keep their places."""
        passed = []
        found = None
        while self._heap and self._heap[0][0] <= now:
            item = heapq.heappop(self._heap)
            if eligible(item[2]):
                found = item[2]
                break
            passed.append(item)
        for item in passed:
            heapq.heappush(self._heap, item)
        return found

    def next_due(self):
        return self._heap[0][0] if self._heap else None
