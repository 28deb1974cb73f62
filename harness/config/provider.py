"""Named providers, which are data in providers.toml, and the addresses of the three clouds."""

import os
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, WithJsonSchema

from harness.config.parsing import Settings, key_name
from harness.text import excerpt

Api = Literal["anthropic", "openai-responses", "openai-chat"]


class Cloud(Settings):
    """A host whose requests must be addressed and signed by a client of its own."""

    needs: tuple[str, ...]
    takes: tuple[str, ...] = ()
    """The keys of a configuration that it must have, and those that it may."""
    key_variables: tuple[str, ...] = ()
    """With no `api_key_env`, the first of these that is set. With none set, the cloud's own sign-in is used."""
    sign_in_variables: tuple[str, ...]
    """Those that choose an account for that sign-in, which reads no .env."""
    sign_in_files: tuple[str, ...]
    """Where it may keep credentials."""
    sign_in_advice: str

    @property
    def keys(self) -> tuple[str, ...]:
        return self.needs + self.takes


class Provider(Settings):
    api: Api = "openai-chat"
    base_url: str | None = None
    api_key_env: str | None = None
    price_list: str | None = None
    openai_only: bool = False
    """It serves OpenAI's two APIs, and no other."""
    cloud: Cloud | None = None

    @property
    def has_address_and_key(self) -> bool:
        return "base_url" not in self.cloud.needs if self.cloud else bool(self.api_key_env)


_TABLES = tomllib.loads(files("harness.config").joinpath("providers.toml").read_text(encoding="utf-8"))
PROVIDERS = {name: Provider(**table) for name, table in _TABLES.items()}
NO_PROVIDER = Provider()
CLOUD_KEYS = {
    "region": (r"[a-z][a-z0-9-]*", "us-east-1"),
    "project": (r"[a-z0-9][a-z0-9.:-]*", "my-project"),
    "api_version": (r"[a-z0-9-]+", "2024-10-21"),
    "deployment": (r"[A-Za-z0-9][A-Za-z0-9._-]*", "my-deployment"),
}
"""A pattern and an example for each, since they become part of a URL."""


def provider_name(written: object) -> str:
    return key_name(str(written)).replace("_", "-")


def _check_name(written: str) -> str:
    if (name := provider_name(written)) not in PROVIDERS:
        raise ValueError(
            f"`{excerpt(written, 40)}` is no provider. Choose from: {', '.join(sorted(PROVIDERS))}. "
            "For any other, set `api`, `base_url` and `api_key_env`."
        )
    return name


ProviderName = Annotated[str, AfterValidator(_check_name), WithJsonSchema({"enum": sorted(PROVIDERS)})]


def credential_files() -> list[Path]:
    """Those of every cloud, whether or not a run uses it."""
    named = [name for provider in PROVIDERS.values() if provider.cloud for name in provider.cloud.sign_in_files]
    paths = [os.environ.get(name[1:]) if name.startswith("$") else name for name in named]
    found = [os.path.abspath(os.path.expanduser(path)) for path in paths if path]
    return [Path(path) for path in found if os.path.isfile(path) or os.path.isdir(path)]  # not /dev/null


def azure_url(base_url: str, api_version: str | None) -> str:
    """The portal shows a resource's address without a path. Only a version that is a date means the older API."""
    url = base_url if urlsplit(base_url).path else f"{base_url}/openai"
    return f"{url}/v1" if url.endswith("/openai") and not (api_version or "")[:1].isdigit() else url


def bedrock_url(base_url: str | None, api: Api, region: str) -> str:
    root = (base_url or f"https://bedrock-runtime.{region}.amazonaws.com").removesuffix("/openai/v1")
    return root if api == "anthropic" else f"{root}/openai/v1"


def vertex_url(base_url: str | None, api: Api, region: str, project: str) -> str:
    if base_url:
        root = base_url.removesuffix("/v1")
    elif region in ("us", "eu"):
        root = f"https://aiplatform.{region}.rep.googleapis.com"
    else:
        root = f"https://{'' if region == 'global' else f'{region}-'}aiplatform.googleapis.com"
    if api == "anthropic":  # that SDK adds the rest
        return f"{root}/v1"
    service = "endpoints/openapi" if api == "openai-chat" else "publishers/openai/v1"
    return f"{root}/v1/projects/{project}/locations/{region}/{service}"
