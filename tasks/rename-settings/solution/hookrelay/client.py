class Client:
    """`transport` takes a request dict and returns an HTTP status code."""

    def __init__(self, settings, transport):
        self.settings = settings
        self.transport = transport

    def ping(self):
        request = {"method": "GET"}
        request["url"] = self.settings.base_url + "/health"
        request["timeout"] = self.settings.timeout_seconds
        return self._send(request)

    def deliver(self, events):
        request = {"method": "POST", "json": {"batch": events}}
        request["url"] = self.settings.base_url + "/events"
        request["timeout"] = self.settings.timeout_seconds
        return self._send(request)

    def retract(self, event_id):
        request = {"method": "DELETE", "params": {"id": event_id}}
        request["url"] = self.settings.base_url + "/events"
        request["timeout"] = self.settings.timeout_seconds
        return self._send(request)

    def _send(self, request):
        for _ in range(self.settings.max_retries + 1):
            status = self.transport(request)
            if status < 500:
                return status < 300
        return False
