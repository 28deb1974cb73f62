class SeenDeliveries:
    """Remembers a delivery until its timestamp would be refused anyway."""

    def __init__(self):
        self._until = {}

    def first_time(self, key, now, until):
        self._until = {k: t for k, t in self._until.items() if t >= now}
        if key in self._until:
            return False
        self._until[key] = until
        return True
