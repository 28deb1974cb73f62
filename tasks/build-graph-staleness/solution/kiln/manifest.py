import json
import tomllib
from dataclasses import dataclass

from .actions import ACTIONS
from .errors import ManifestError
from .files import digest_of


@dataclass(frozen=True)
class Target:
    output: str
    action: str
    inputs: tuple
    options: dict

    def signature(self):
        """A stable fingerprint of the definition."""
        return digest_of(json.dumps([self.action, self.inputs, self.options], sort_keys=True))


@dataclass(frozen=True)
class Manifest:
    targets: dict
    include_path: list
    vars: dict


def _expand(files, patterns, outputs):
    inputs = []
    for pattern in patterns:
        if "*" in pattern:
            inputs += [path for path in files.glob(pattern) if path not in outputs]
        else:
            inputs.append(pattern)
    return tuple(inputs)


def load_manifest(files):
    try:
        data = tomllib.loads(files.read("kiln.toml"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ManifestError(f"cannot read kiln.toml: {error}") from error

    entries = data.get("target", [])
    if not all("output" in entry and "action" in entry for entry in entries):
        raise ManifestError("every target needs an output and an action")
    outputs = {entry["output"] for entry in entries}
    targets = {}
    for entry in entries:
        output = entry["output"]
        if output in targets:
            raise ManifestError(f"two targets write {output}")
        if entry["action"] not in ACTIONS:
            raise ManifestError(f"{output}: no action called {entry['action']}")
        inputs = _expand(files, entry.get("inputs", []), outputs)
        targets[output] = Target(output, entry["action"], inputs, entry.get("options", {}))
    return Manifest(targets, data.get("include_path", []), data.get("vars", {}))
