from dataclasses import dataclass

from . import policy
from .messages import Response


@dataclass(eq=False)
class Entry:
    url: str
    response: Response
    received: int
    selecting: dict
    serial: int

    def matches(self, request):
        return all(request.headers.get(name) == value for name, value in self.selecting.items())

    def refreshed(self, not_modified):
        updates = [line for line in not_modified.headers if line[0].lower() != "content-length"]
        replaced = {name.lower() for name, _ in updates}
        kept = [line for line in self.response.headers if line[0].lower() not in replaced]
        return Response(200, kept + updates, self.response.body)

    @property
    def size(self):
        return len(self.response.body) + sum(len(name) + len(value) for name, value in self.response.headers)

    def age(self, now):
        return policy.initial_age(self.response) + now - self.received

    def fresh_for(self, request, now):
        return "no-cache" not in policy.directives(request) and self.age(now) < policy.lifetime(self.response)

    def serve(self, now):
        response = self.response.copy()
        response.headers.set("Age", str(self.age(now)))
        return response
