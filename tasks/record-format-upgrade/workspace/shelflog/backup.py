from pathlib import Path

from .store import Store


def copy(store, path):
    if any(Path(path).glob("*.seg")):
        raise ValueError("there is a store there already")
    target = Store(path, clock=store.clock)
    for key in store.keys():
        target.put(key, store.get(key))
    return target
