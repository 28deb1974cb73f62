"""Saving and restoring the stages of an upload."""


class Stage:
    """A step of the pipeline. `saved` names the attributes that go into a checkpoint."""

    saved = ()

    def dump(self):
        return {name: _pack(getattr(self, name)) for name in self.saved}

    def load(self, state):
        for name in self.saved:
            if name in state:  # checkpoints of the previous release lack newer attributes
                setattr(self, name, _unpack(state[name]))
        return self


def _pack(value):
    return {"hex": value.hex()} if isinstance(value, bytes) else value


def _unpack(value):
    return bytes.fromhex(value["hex"]) if isinstance(value, dict) else value
