from .errors import ConfigError


def lineage(documents, profile):
    """The profile's own document and those it extends, furthest ancestor first."""
    seen, chain = [], []
    while profile is not None:
        if profile in seen:
            raise ConfigError("profiles extend each other: " + " -> ".join([*seen, profile]))
        seen.append(profile)
        chain.insert(0, documents.get(f"profiles/{profile}/profile.toml"))
        profile = chain[0].extends
    return chain


def file_layers(documents, profile):
    layers = []
    for document in [documents.get("base.toml"), *lineage(documents, profile)]:
        layers += documents.with_includes(document)
    return layers
