"""What we remember between builds."""

import json
from dataclasses import asdict, dataclass

PATH = ".kiln/state.json"
FORMAT = 4


@dataclass
class Record:
    """The last successful run of a target."""

    signature: str
    output: str
    files: dict
    settings: dict


def load_state(files):
    try:
        data = json.loads(files.read(PATH))
    except (OSError, ValueError):
        return {}
    if data.get("format") != FORMAT:
        return {}
    return {output: Record(**fields) for output, fields in data["records"].items()}


def save_state(files, records):
    data = {"format": FORMAT, "records": {output: asdict(record) for output, record in records.items()}}
    files.write(PATH, json.dumps(data, indent=1, sort_keys=True))
