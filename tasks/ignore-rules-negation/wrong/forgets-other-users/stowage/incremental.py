"""Keeps a manifest current between full scans.

The watcher reports, in no particular order, every file that was created, changed or deleted. For a directory that was
moved in or out it reports only the directory. Afterwards the manifest must be what a full scan would give, and no
directory may have been listed that is outside the reported paths and the directories of reported rule files.
"""

from .paths import basename, parent, within
from .rules import RULE_FILE
from .scan import digest, scan


def apply_changes(tree, matcher, manifest, uses, paths):
    """The new manifest, and the new record of which directory's rules use which paths."""
    manifest, paths = dict(manifest), list(paths)
    roots = {parent(path) if basename(path) == RULE_FILE else path for path in paths}
    roots |= {base for base, used in uses.items() if any(within(name, path) for name in used for path in paths)}
    for path in sorted(roots):
        uses = {base: used for base, used in uses.items() if not within(base, path)}
        for known in [known for known in manifest if within(known, path)]:
            del manifest[known]
        if tree.is_file(path):
            if not matcher.ignored(path, False):
                manifest[path] = digest(tree.read(path))
        elif tree.is_dir(path):
            manifest.update(scan(tree, matcher, path))
    return manifest, matcher.uses
