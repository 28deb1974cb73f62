from .context import setting_value
from .graph import upstream


def is_stale(manifest, files, target, record, changed):
    """Whether a target has to run. `changed` holds the outputs with new content."""
    if record is None or record.signature != target.signature():
        return True
    if files.digest(target.output) != record.output:
        return True
    if any(path in changed for path in upstream(manifest, target)):
        return True
    if any(setting_value(manifest, key) != value for key, value in record.settings.items()):
        return True
    return any(files.digest(path) != digest for path, digest in record.files.items())
