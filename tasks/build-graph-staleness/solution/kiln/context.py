from .errors import BuildError


def setting_value(manifest, key):
    """A project-wide setting (`include_path` or `vars.NAME`) in the form in which it is recorded."""
    if key == "include_path":
        return manifest.include_path
    value = manifest.vars.get(key.removeprefix("vars."))
    return None if value is None else str(value)


class Context:
    """An action's window on the project. It notes what the action uses."""

    def __init__(self, manifest, files, target):
        self.target = target
        self.used_files = {}
        self.used_settings = {}
        self._manifest = manifest
        self._files = files

    def fail(self, message):
        raise BuildError(f"{self.target.output}: {message}")

    def _check_declared(self, path):
        if path in self._manifest.targets and path not in self.target.inputs:
            self.fail(f"{path} is generated and has to be listed in inputs")

    def exists(self, path):
        self._check_declared(path)
        # A file that was looked for and not found counts too: creating it changes the result.
        self.used_files[path] = self._files.digest(path)
        return self.used_files[path] is not None

    def read(self, path):
        if not self.exists(path):
            self.fail(f"{path} does not exist")
        return self._files.read(path)

    def setting(self, key):
        value = self.used_settings[key] = setting_value(self._manifest, key)
        return value
