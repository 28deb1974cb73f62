"""The user's settings for reaching package indexes. A build gets these, and nothing else of the user's."""

import os
import re
import shutil
from pathlib import Path

_VARIABLE = re.compile(
    r"(https?|all|no)_proxy|ssl_cert_(file|dir)|(requests|curl)_ca_bundle|node_extra_ca_certs|git_ssl_cainfo"
    r"|(uv|pip)_\w*(index|find_links|cert|tls|trusted_host|insecure_host|timeout|proxy|retries|offline)\w*"
    r"|p?npm_config_\S*(registry|proxy|cafile|strict.ssl|fetch.|_auth)\S*|(corepack|yarn)_\w*registry\w*",
    re.IGNORECASE,
)
_HOME_FILES = (".config/uv/uv.toml", ".config/pip/pip.conf", ".pip/pip.conf", ".npmrc", ".config/pnpm/rc", ".yarnrc")
_CERTIFICATES = (
    "/etc/ssl/certs",
    "/etc/ssl/cert.pem",
    "/etc/pki/tls/certs",
    "/etc/pki/ca-trust",
    "/etc/ca-certificates",
)
_SYSTEM_FILES = ("/etc/resolv.conf", *_CERTIFICATES, "/etc/uv", "/etc/pip.conf", "/etc/npmrc")


def index_variables() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if _VARIABLE.fullmatch(name)}
    if "PIP_INDEX_URL" in variables and not variables.keys() & {"UV_DEFAULT_INDEX", "UV_INDEX_URL"}:
        variables["UV_DEFAULT_INDEX"] = variables["PIP_INDEX_URL"]  # uv reads none of pip's settings
    return variables


def index_files() -> list[Path]:
    """What a build must be able to read: certificates, and local folders of packages that a variable names."""
    words = [word.removeprefix("file://") for value in index_variables().values() for word in re.split(r"[,\s]", value)]
    return [Path(path) for path in (*_SYSTEM_FILES, *words) if os.path.isabs(path) and os.path.exists(path)]


def copy_index_settings(home: Path) -> None:
    for name in _HOME_FILES:
        if os.path.isfile(Path.home() / name):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path.home() / name, home / name)


def micromamba_variables() -> dict[str, str]:
    own = {name: value for name, value in os.environ.items() if re.fullmatch(r"HOME|PATH|(CONDA|MAMBA)\w*", name)}
    return own | index_variables()
