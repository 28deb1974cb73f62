import json
from dataclasses import asdict, dataclass, field


@dataclass
class State:
    """Everything a tablet keeps on disk."""

    device_id: str
    cursor: int = 0
    sequence: int = 0
    records: dict = field(default_factory=dict)  # id -> fields, as the inspector sees them
    bases: dict = field(default_factory=dict)  # id -> {"rev": ..., "fields": ...}
    conflicts: list = field(default_factory=list)  # [id, field]
    outbox: list = field(default_factory=list)  # operations sent and not yet answered

    def base_fields(self, record_id):
        return self.bases[record_id]["fields"] if record_id in self.bases else None

    def base_rev(self, record_id):
        return self.bases[record_id]["rev"] if record_id in self.bases else 0

    def set_base(self, record_id, rev, fields):
        if fields is None:
            self.bases.pop(record_id, None)
        else:
            self.bases[record_id] = {"rev": rev, "fields": fields}

    def unsent(self):
        ids = sorted(self.records.keys() | self.bases.keys())
        return [record_id for record_id in ids if self.records.get(record_id) != self.base_fields(record_id)]

    def next_operation_id(self):
        self.sequence += 1
        return f"{self.device_id}:{self.sequence}"

    def dump(self):
        return json.dumps(asdict(self))

    @classmethod
    def load(cls, text):
        saved = json.loads(text)
        if "outbox" not in saved:
            # Earlier releases could move the cursor past changes that they had not seen, so ask for a snapshot.
            saved["cursor"] = -1
        return cls(**saved)
