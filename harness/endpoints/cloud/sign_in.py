"""A cloud's credentials: a key from the environment, or else whatever its own library finds, kept fresh."""

import logging
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from harness.config import EndpointConfig
from harness.errors import UsageError

Credentials = tuple[str, ...]
"""A key or a token alone, or AWS's key id, secret key and session token."""

_MODULES = {
    "azure": ["azure.identity"],
    "bedrock": ["boto3", "harness.endpoints.cloud.event_stream"],
    "vertex": ["google.auth.transport.requests"],
}


def key_variable(config: EndpointConfig, secrets: Mapping[str, str]) -> str | None:
    """None where the cloud's own sign-in is used."""
    usual = config.cloud.key_variables if config.cloud else ()
    return config.api_key_env or next((variable for variable in usual if variable in secrets), None)


def require_extra(name: str, config: EndpointConfig, secrets: Mapping[str, str]) -> None:
    # With a key, only Bedrock's event stream needs one.
    if config.provider == "bedrock" or not key_variable(config, secrets):
        try:
            for module in _MODULES.get(config.provider or "", ()):
                import_module(module)
        except ImportError:
            raise UsageError(
                f"Configuration `{name}` needs the libraries for {config.provider}. "
                f"Install breakeven with its extra: breakeven[{config.provider}]."
            ) from None


def sign_in(config: EndpointConfig, secrets: Mapping[str, str]) -> Callable[[], Credentials]:
    """This, and the function that it returns, may wait for the network."""
    if variable := key_variable(config, secrets):
        return lambda: (secrets[variable],)
    return {"azure": _azure, "bedrock": _aws, "vertex": _google}[config.provider or ""]()


def _azure() -> Callable[[], Credentials]:
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    logging.getLogger("azure").addHandler(logging.NullHandler())  # or it prints a page for each failure
    token = get_bearer_token_provider(DefaultAzureCredential(), "https://cognitiveservices.azure.com/.default")
    return lambda: (token(),)


def _aws() -> Callable[[], Credentials]:
    from botocore.exceptions import NoCredentialsError
    from botocore.session import Session

    if (found := Session().get_credentials()) is None:
        raise NoCredentialsError

    def current() -> Credentials:
        frozen = found.get_frozen_credentials()
        return frozen.access_key, frozen.secret_key, frozen.token or ""

    return current


def _google() -> Callable[[], Credentials]:
    import google.auth
    from google.auth.transport.requests import Request

    found: Any = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])[0]

    def current() -> Credentials:
        if not found.valid:
            found.refresh(Request())
        return (found.token,)

    return current
