from .context import setting_value


def is_stale(manifest, files, target, record):
    """Whether a target has to run, going by the files as they are now."""
    if record is None or record.signature != target.signature():
        return True
    if files.digest(target.output) != record.output:
        return True
    if any(setting_value(manifest, key) != value for key, value in record.settings.items()):
        return True
    return any(files.digest(path) != digest for path, digest in record.files.items())
