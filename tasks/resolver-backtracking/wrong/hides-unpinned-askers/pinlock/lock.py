from dataclasses import dataclass

from .state import ROOT


@dataclass(frozen=True)
class Entry:
    version: str
    via: list
    extras: dict


@dataclass(frozen=True)
class Lock:
    entries: dict

    def versions(self):
        """In the form that `Resolver.resolve` takes as `previous`."""
        return {name: entry.version for name, entry in self.entries.items()}

    def render(self):
        lines = []
        for name, entry in self.entries.items():
            extras = f"[{','.join(sorted(entry.extras))}]" if entry.extras else ""
            lines.append(f"{name}{extras}=={entry.version}  # via {', '.join(entry.via)}\n")
        return "".join(lines)


def build_lock(state):
    entries = {}
    for name in sorted(state.pins):
        extras = {extra: _labels(state, askers) for extra, askers in state.extras_of(name).items()}
        entries[name] = Entry(str(state.pins[name].version), _labels(state, state.origins_of(name)), extras)
    return Lock(entries)


def _labels(state, names):
    return sorted(ROOT if name == ROOT else f"{name}=={state.pins[name].version}" for name in names if name == ROOT or name in state.pins)
