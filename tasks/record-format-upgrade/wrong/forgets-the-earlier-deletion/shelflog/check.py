import time
from dataclasses import dataclass, field
from pathlib import Path

from . import segments
from .errors import Corrupt


@dataclass
class Findings:
    keys: int = 0  # what len(Store(path)) would be, if nothing is corrupt
    torn: bool = False
    corrupt: list[int] = field(default_factory=list)  # segment ids


def inspect(path, clock=time.time):
    findings, present = Findings(), {}
    now = clock()
    found = segments.find(Path(path))
    for segment in found:
        newest = segment is found[-1]
        if newest and segment.size < segments.HEADER_SIZE:
            findings.torn = True
            continue
        try:
            changes, end = segment.scan(sealed=not newest)
        except Corrupt:
            findings.corrupt.append(segment.id)
            continue
        findings.torn |= end < segment.size
        present.update((change.key, place.live(now)) for change, place in changes)
    findings.keys = sum(present.values())
    return findings
