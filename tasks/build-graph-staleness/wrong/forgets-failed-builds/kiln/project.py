from . import state
from .actions import ACTIONS
from .context import Context
from .files import Files, digest_of
from .graph import build_order, upstream
from .manifest import load_manifest
from .staleness import is_stale


class Project:
    def __init__(self, root):
        self.root = root

    def _open(self):
        files = Files(self.root)
        return files, load_manifest(files), state.load_state(files)

    def build(self, outputs=None):
        """Bring outputs up to date. Returns the outputs of the targets that ran, in order."""
        files, manifest, records = self._open()
        ran = []
        try:
            for target in build_order(manifest, outputs):
                if not is_stale(manifest, files, target, records.get(target.output)):
                    continue
                context = Context(manifest, files, target)
                text = ACTIONS[target.action](context)
                files.write(target.output, text)
                record = state.Record(target.signature(), digest_of(text), context.used_files, context.used_settings)
                records[target.output] = record
                ran.append(target.output)
        except Exception:
            records.clear()
            raise
        finally:
            state.save_state(files, records)
        return ran

    def status(self, outputs=None):
        """The outputs of the targets that a build might run, in order."""
        files, manifest, records = self._open()
        pending = []
        for target in build_order(manifest, outputs):
            waiting = any(path in pending for path in upstream(manifest, target))
            if waiting or is_stale(manifest, files, target, records.get(target.output)):
                pending.append(target.output)
        return pending

    def clean(self):
        files, manifest, _ = self._open()
        for output in manifest.targets:
            files.remove(output)
        files.remove(state.PATH)
