"""From a request's body to its address, headers and bytes, as the SDK's client for that cloud would send them."""

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import httpx2

from harness.config import EndpointConfig
from harness.endpoints.cloud.sign_in import Credentials, key_variable, sign_in
from harness.endpoints.errors import EndpointError
from harness.endpoints.masking import Masker
from harness.endpoints.reply import Json
from harness.endpoints.transport.http import PATHS, import_sdk, without_sdk_variables
from harness.errors import UsageError


class Signer:
    """Its client talks to no one. Only one thread may use it at a time."""

    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str], masker: Masker) -> None:
        self._config, self._secrets, self._masker = config, secrets, masker
        self._sdk = import_sdk(config)
        self._sdk_error = self._sdk.AnthropicError if config.api == "anthropic" else self._sdk.OpenAIError
        self._refresh: Callable[[], Credentials] | None = None
        self._credentials: Credentials = ()
        self._key_variable = key_variable(config, secrets)
        headers = {**config.headers, **{name: secrets[variable] for name, variable in config.headers_env.items()}}
        nowhere = httpx2.MockTransport(lambda request: httpx2.Response(200))
        try:
            with without_sdk_variables(keep=False):
                self._client = self._open_client(
                    http_client=httpx2.Client(transport=nowhere, trust_env=False),
                    default_headers={"Accept-Encoding": "identity", **headers},  # compression holds tokens back
                    max_retries=0,
                )
        except self._sdk_error as error:
            raise UsageError(f"`region` or `base_url` does not suit {config.provider}. {error}") from None

    def _open_client(self, **options: Any) -> Any:
        config, sdk = self._config, self._sdk
        if config.api == "anthropic" and config.provider == "bedrock":
            return sdk.AnthropicBedrock(base_url=config.url, aws_region=config.region, **options)
        if config.api == "anthropic":
            return sdk.AnthropicVertex(base_url=config.url, region=config.region, project_id=config.project, **options)
        if config.provider == "azure":
            return self._open_azure(**options)
        from openai.providers import bedrock, vertex

        if config.provider == "vertex":
            return sdk.OpenAI(provider=vertex(base_url=config.url, token_provider=self._token), **options)
        how: Any = {"token_provider": self._token} if self._key_variable else {"credential_provider": self._aws_keys}
        provider = bedrock(endpoint="runtime", region=config.region, base_url=config.url, **how)
        return sdk.OpenAI(provider=provider, **options)

    def _open_azure(self, **options: Any) -> Any:
        url, version = self._config.url, self._config.api_version
        if url.endswith("/v1") or not version:  # OpenAI's own paths, where a key and a token are sent alike
            query = {"api-version": version} if version else None
            return self._sdk.OpenAI(base_url=url, api_key=self._token, default_query=query, **options)
        is_token = self._key_variable in (None, "AZURE_OPENAI_AD_TOKEN")
        how = {"azure_ad_token_provider" if is_token else "api_key": self._token}
        return self._sdk.AzureOpenAI(base_url=url, api_version=version, **how, **options)

    def _token(self) -> str:
        return self._credentials[0]

    def _aws_keys(self) -> SimpleNamespace:
        access_key, secret_key, token = self._credentials
        return SimpleNamespace(access_key=access_key, secret_key=secret_key, token=token or None)

    def sign(self, body: Json, headers: Mapping[str, str]) -> httpx2.Request:
        config = self._config
        self._renew_credentials()
        if config.api == "anthropic":
            self._give_to_anthropic()
        body = {**body, "model": config.deployment or config.model}
        try:
            sent = self._client.post(
                PATHS[config.api], body=body, options={"headers": headers}, cast_to=httpx2.Response
            )
        except (self._sdk_error, ValueError) as error:
            message = self._masker.mask(f"The client for {config.provider} cannot make this request: {error}")
            raise EndpointError("unsendable", message, retry=False) from None
        request: httpx2.Request = sent.request
        return request

    def _give_to_anthropic(self) -> None:
        """Its clients take no function."""
        client = self._client
        if self._config.provider == "vertex":
            client.access_token = self._token()
        elif self._key_variable:
            client.api_key = self._token()
        else:
            keys, client.api_key = self._aws_keys(), None
            client.aws_access_key, client.aws_secret_key = keys.access_key, keys.secret_key
            client.aws_session_token = keys.token

    def _renew_credentials(self) -> None:
        config = self._config
        assert config.cloud
        try:
            self._refresh = self._refresh or sign_in(config, self._secrets)
            self._credentials = self._refresh()
        except Exception as error:  # each library has many, and their texts may quote a private key
            message = f"Cannot sign in to {config.provider} ({type(error).__name__}). {config.cloud.sign_in_advice}"
            raise EndpointError("sign_in", message) from None
        for secret in self._credentials:
            self._masker.add(secret)
