from .errors import ManifestError


def upstream(manifest, target):
    """The inputs of a target that other targets produce."""
    return [path for path in target.inputs if path in manifest.targets]


def build_order(manifest, outputs=None):
    """The requested targets and those they need, each after its inputs, otherwise in manifest order."""
    ordered = {}

    def visit(output, trail):
        if output in trail:
            raise ManifestError("cycle: " + " -> ".join([*trail, output]))
        if output in ordered:
            return
        if output not in manifest.targets:
            raise ManifestError(f"no target writes {output}")
        target = manifest.targets[output]
        for path in upstream(manifest, target):
            visit(path, [*trail, output])
        ordered[output] = target

    for output in outputs or manifest.targets:
        visit(output, [])
    return list(ordered.values())
