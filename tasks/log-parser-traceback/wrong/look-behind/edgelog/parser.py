"""One log line in, one Entry out."""

from dataclasses import dataclass
from datetime import datetime

from .fields import MalformedLine, split_fields


@dataclass(frozen=True)
class Entry:
    client: str
    time: datetime
    method: str
    target: str
    status: int
    size: int
    agent: str

    @property
    def path(self):
        return self.target.partition("?")[0]


def parse_line(line):
    fields = split_fields(line.rstrip("\r\n"))
    if len(fields) != 6:
        raise MalformedLine(f"expected 6 fields, found {len(fields)}")
    client, stamp, request, status, size, agent = fields
    try:
        time = datetime.fromisoformat(stamp)
        status = int(status)
        size = 0 if size == "-" else int(size)
    except ValueError as error:
        raise MalformedLine(str(error)) from error
    method, _, rest = request.partition(" ")
    return Entry(
        client=client,
        time=time,
        method=method,
        target=rest.rpartition(" ")[0],
        status=status,
        size=size,
        agent=agent,
    )
