from collections import Counter
from dataclasses import dataclass, field

from .fields import MalformedLine
from .parser import parse_line


@dataclass
class Summary:
    requests: int = 0
    bytes_sent: int = 0
    server_errors: int = 0
    paths: Counter = field(default_factory=Counter)
    unreadable: list = field(default_factory=list)


def summarize(lines):
    summary = Summary()
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            entry = parse_line(line)
        except (MalformedLine, ValueError):
            summary.unreadable.append(number)
            continue
        summary.requests += 1
        summary.bytes_sent += entry.size
        summary.server_errors += entry.status >= 500
        summary.paths[entry.path] += 1
    return summary


def render(summary):
    lines = [f"{summary.requests} requests, {summary.bytes_sent} bytes, {summary.server_errors} server errors"]
    lines += [f"{count:>6}  {path}" for path, count in summary.paths.most_common(10)]
    if summary.unreadable:
        lines.append("unreadable lines: " + ", ".join(map(str, summary.unreadable)))
    return "\n".join(lines)
