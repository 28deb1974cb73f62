import json
import os
from pathlib import Path


def _encode(record):
    return json.dumps(record, sort_keys=True) + "\n"


class Journal:
    def __init__(self, path):
        self._path = Path(path)

    def load(self):
        """All complete records. Half a line left by a crash is cut off."""
        if not self._path.exists():
            return []
        raw = self._path.read_bytes()
        end = raw.rfind(b"\n") + 1
        if end < len(raw):
            os.truncate(self._path, end)
        return [json.loads(line) for line in raw[:end].splitlines()]

    def append(self, record):
        """Returns the record as a later `load` will see it."""
        line = _encode(record)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(line)
        return json.loads(line)

    def replace(self, records):
        scratch = self._path.with_name(self._path.name + ".new")
        scratch.write_text("".join(map(_encode, records)), encoding="utf-8")
        os.replace(scratch, self._path)
