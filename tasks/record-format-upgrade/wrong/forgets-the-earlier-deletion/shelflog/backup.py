from pathlib import Path

from .store import Store


def copy(store, path):
    if any(Path(path).glob("*.seg")):
        raise ValueError("there is a store there already")
    target = Store(path, clock=store.clock)
    for key in store.keys():
        change = store.lookup(key)
        if change:
            target.write([change])
    return target
