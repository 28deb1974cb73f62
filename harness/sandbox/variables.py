"""Environment variables that point the package managers at a built environment."""

from harness.sandbox.workspace import Runtime


def prefix_variables(runtime: Runtime, prefix: str) -> dict[str, str]:
    """They make the package managers install into the built environment, and afterwards leave it alone."""
    variables = {"npm_config_prefix": prefix, "npm_config_update_notifier": "false", "CI": "true"}
    if runtime.has_python:
        variables |= {"VIRTUAL_ENV": prefix, "UV_PROJECT_ENVIRONMENT": prefix, "UV_PYTHON": f"{prefix}/bin/python"}
    if not runtime.downloads:
        variables |= {"UV_NO_SYNC": "1", "UV_OFFLINE": "1", "PIP_NO_INDEX": "1", "npm_config_offline": "true"}
    return variables


def download_variables(downloads: str) -> dict[str, str]:
    """Builds share their downloads. They install copies, as a link would let one build's edit reach another."""
    return {
        "UV_CACHE_DIR": f"{downloads}/uv",
        "UV_LINK_MODE": "copy",
        "UV_PYTHON_DOWNLOADS": "never",
        "PIP_CACHE_DIR": f"{downloads}/pip",
        "PIP_COMPILE": "false",
        "YARN_CACHE_FOLDER": f"{downloads}/yarn",
        "npm_config_cache": f"{downloads}/npm",
        "XDG_CACHE_HOME": f"{downloads}/cache",
        "XDG_DATA_HOME": f"{downloads}/data",
        "npm_config_store_dir": f"{downloads}/pnpm",
        "npm_config_package_import_method": "copy",
        "pnpm_config_store_dir": f"{downloads}/pnpm",
        "pnpm_config_package_import_method": "copy",
    }
