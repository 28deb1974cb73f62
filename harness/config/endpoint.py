"""[configs.NAME]: one model, served one way."""

import re
from datetime import date
from typing import Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from harness.config.agent import AgentCommand, AgentName, Preset, load_preset
from harness.config.mock import MockProfile
from harness.config.parsing import Settings
from harness.config.provider import (
    CLOUD_KEYS,
    NO_PROVIDER,
    PROVIDERS,
    Api,
    Cloud,
    Provider,
    ProviderName,
    azure_url,
    bedrock_url,
    vertex_url,
)
from harness.config.variables import ENVIRONMENT, Variables, with_stand_ins
from harness.errors import UsageError, suggest

_CREDENTIAL = re.compile(r"authorization|api[-_]?key|secret|password|cookie|(^|[-_])(key|token|auth)$", re.IGNORECASE)
_OWN_FIELDS = ("messages", "input", "stream", "model")
OF_OUR_LOOP = {"system_prompt", "strict_tools", "apply_patch", "replay_reasoning", "prompt_caching", "transport"}
NOT_FOR_MOCK = ("model", "provider", "base_url", "api_key_env", "headers_env")
# By host, subdomains included. The names are those that genai-prices uses.
_HOSTS = {
    "api.openai.com": "openai",
    "api.anthropic.com": "anthropic",
    "openrouter.ai": "openrouter",
    "api.groq.com": "groq",
    "api.cerebras.ai": "cerebras",
    "generativelanguage.googleapis.com": "google",
}
# What their SDKs list for `service_tier`, with the standard tier first.
_SERVICE_TIERS = {
    "groq": ("on_demand", "auto", "flex", "performance"),
    "cerebras": ("default", "auto", "flex", "priority"),
}


class Prices(Settings):
    """US dollars a million tokens. Cache prices default to the input price."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)


class Route(Settings):
    """Two other configurations, working as one."""

    by: Literal["label", "escalation", "delegation"]
    fast: str
    full: str
    fast_labels: list[str] = Field(["routine"], min_length=1)
    """By label: a task goes to the fast one if its difficulty, its kind or a tag is among these."""
    max_faults: int = Field(3, ge=1)
    """By escalation: the full one takes over after this many faulty calls."""


class EndpointConfig(Settings):
    provider: ProviderName | None = None
    """Gives `api`, `base_url`, `api_key_env` and a price list, where they are not set."""
    api: Api = "openai-chat"
    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    region: str | None = None
    project: str | None = None
    api_version: str | None = None
    deployment: str | None = None
    mock: MockProfile | None = None
    route: Route | None = None
    agent: AgentName | AgentCommand = "builtin"
    agent_path: str | None = None
    """A preset's program, where it is not the one on PATH."""
    same_model_as: str | None = None

    tier: str | None = None
    transport: Literal["http", "websocket"] = "http"
    system_prompt: str | None = Field(None, min_length=1)
    reasoning_effort: str | None = None
    max_output_tokens: int | None = Field(None, ge=1, le=10_000_000)
    strict_tools: bool = False
    prompt_caching: bool = True
    replay_reasoning: bool = True
    apply_patch: bool = False
    headers: dict[str, str] = Field(default_factory=dict)
    headers_env: dict[str, str] = Field(default_factory=dict)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    omit: list[str] = Field(default_factory=list)

    prices: Prices | None = None
    standard_prices: Prices | None = None
    price_provider: str | None = None

    concurrency: int | None = Field(None, ge=1)
    requests_per_minute: float | None = Field(None, gt=0)
    max_retries: int = Field(4, ge=0, le=100)
    max_retry_wait_seconds: float = Field(180, ge=0)
    connect_seconds: float = Field(10, gt=0)
    stall_seconds: float = Field(300, gt=0)
    max_turn_seconds: float = Field(900, gt=0)

    @classmethod
    def unknown_key(cls, key: str) -> str:
        if key in ("api_key", "key", "token"):
            return (
                f"`{key}` does not belong in a file. Put it in an environment variable, and name that in `api_key_env`."
            )
        return super().unknown_key(key)

    @field_validator("agent", mode="before")
    @classmethod
    def _read_agent(cls, agent: Any) -> Any:
        if isinstance(agent, dict):  # here, so that a mistake in it is not reported once for each member of the union
            return AgentCommand(**agent)
        if isinstance(agent, str) and (agent := agent.strip().lower()) not in get_args(AgentName):
            raise ValueError(f"it should be a preset, or a table with `command`. {suggest(agent, get_args(AgentName))}")
        return agent

    @model_validator(mode="before")
    @classmethod
    def _default_api(cls, table: Any) -> Any:
        """A preset's first API will do where it has no other, and for the mock."""
        name = str(table.get("agent")).strip().lower() if isinstance(table, dict) else ""
        if name in get_args(AgentName)[1:] and (len(load_preset(name).apis) == 1 or "mock" in table):
            return {"api": load_preset(name).apis[0], **table}
        return table

    @field_validator("api_version", mode="before")
    @classmethod
    def _read_version(cls, version: Any) -> Any:
        return str(version) if isinstance(version, date) else version  # as TOML reads it without quotes

    @model_validator(mode="after")
    def _apply_provider(self) -> Self:
        if self.provider and not (self.mock or self.route):
            self.take_defaults(self._provider.model_dump(include={"api", "base_url", "api_key_env"}))
            if self._provider.openai_only and self.api == "anthropic":
                raise ValueError(f"{self.provider} does not speak `anthropic`. Use openai-responses or openai-chat.")
            if self.host_provider not in (None, self._provider.price_list):  # it would get the other's key
                raise ValueError(f"`provider` is {self.provider}, but {self.host} is another's host. Remove one.")
        return self

    @model_validator(mode="after")
    def _check_cloud(self) -> Self:
        for key, (pattern, example) in CLOUD_KEYS.items():
            if (value := getattr(self, key)) is None:
                continue
            if not self.cloud or key not in self.cloud.keys:
                owners = [name for name, one in PROVIDERS.items() if one.cloud and key in one.cloud.keys]
                raise ValueError(f"`{key}` goes only with `provider` {' or '.join(owners)}. Set that, or remove it.")
            if not re.fullmatch(pattern, value):
                raise ValueError(f'`{key}` should look like "{example}".')
        if not self.cloud or self.mock or self.route:
            return self
        if missing := [key for key in self.cloud.needs if not getattr(self, key)]:
            example = CLOUD_KEYS.get(missing[0], ("", "https://RESOURCE.openai.azure.com"))[1]
            raise ValueError(f'{self.provider} needs `{missing[0]}`. Add it, as in `{missing[0]} = "{example}"`.')
        if self.has_outside_agent:
            raise ValueError(
                f"an outside agent cannot use the provider {self.provider}. Remove `agent`, or set `api`, `base_url` "
                "and `api_key_env` in place of `provider`, for an address that takes a plain key."
            )
        if self.transport == "websocket":
            raise ValueError(f"there is no WebSocket transport for {self.provider}. Remove `transport`.")
        is_deployment_url = self.provider == "azure" and "/deployments/" in self.url
        if is_deployment_url and (self.api != "openai-chat" or not self.api_version):
            raise ValueError(
                'a deployment\'s URL needs `api_version` and `api = "openai-chat"`. '
                "Set both, or end `base_url` at the host and set `deployment`."
            )
        if self.provider == "bedrock" and "bedrock-mantle." in self.url:
            raise ValueError("bedrock is for bedrock-runtime. For Mantle, set `api` and `api_key_env` in its place.")
        return self

    @model_validator(mode="after")
    def _check_agent(self) -> Self:
        if self.agent_path and not self.preset:
            raise ValueError("`agent_path` is the program of a preset. Set `agent` to one, or remove it.")
        if self.preset and self.api not in self.preset.apis:
            raise ValueError(f"{self.agent} does not speak `{self.api}`. Set `api` to {' or '.join(self.preset.apis)}.")
        if self.has_outside_agent and (own := list(self.model_dump(exclude_defaults=True, include=OF_OUR_LOOP))):
            raise ValueError(f"`{own[0]}` is a setting of the builtin agent, and cannot go with `agent`. Remove it.")
        return self

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        plain = with_stand_ins(url := url.strip())
        try:
            parts = urlsplit(plain)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
        except ValueError:
            usable = False
        if not usable or " " in url:
            raise ValueError("it should look like https://example.com/v1 or http://localhost:8000/v1.")
        if parts.query.startswith("api-version="):
            raise ValueError('it cannot hold a query. Set `provider = "azure"`, and move the version to `api_version`.')
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError(
                "it cannot hold a password or a query. Pass credentials by `api_key_env` or `headers_env`."
            )
        return re.sub(r"/(chat/completions|responses|messages)$", "", url.rstrip("/"))

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.route:
            if extra := list(self.model_dump(exclude_defaults=True, exclude={"route"})):
                raise ValueError(f"`route` and `{extra[0]}` cannot be used together. Set it on one of the two parts.")
        elif self.mock:
            # A simulated result must never appear under a real model's name.
            for key in NOT_FOR_MOCK:
                if getattr(self, key):
                    raise ValueError(f"`mock` and `{key}` cannot be used together. Remove one.")
        elif "api" not in self.model_fields_set and not self.provider:
            raise ValueError(
                "`api` is missing. Set it to anthropic, openai-responses or openai-chat, or set `provider` or `mock`."
            )
        elif not self.model.strip():
            raise ValueError("`model` is missing. Set it to the name that the endpoint uses.")
        if self.transport == "websocket" and self.api != "openai-responses":
            raise ValueError('only `api = "openai-responses"` has a WebSocket transport.')
        if self.api == "anthropic" and self.tier not in (None, "standard", "fast"):
            raise ValueError("on the anthropic API, `tier` is `standard` or `fast`.")
        return self

    @model_validator(mode="after")
    def _check_extras(self) -> Self:
        for variable in (self.api_key_env, *self.headers_env.values()):
            if variable is not None and not _is_variable_name(variable):
                raise ValueError("`api_key_env` and `headers_env` take the name of an environment variable, not a key.")
        for name, value in {**self.headers_env, **self.headers}.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not (value.isascii() and value.isprintable()):
                raise ValueError(f"the header `{name}` has characters that HTTP does not allow. Use plain ASCII.")
        for name in (*self.headers, *self.extra_body):
            if _CREDENTIAL.search(name) and name not in ("prompt_cache_key", "stop_token", "eos_token"):
                raise ValueError(f"`{name}` looks like a credential. Pass it by `api_key_env` or `headers_env`.")
        for name in (*self.extra_body, *self.omit):
            if name in _OWN_FIELDS:
                raise ValueError(f"`extra_body` and `omit` cannot change `{name}`, which the harness sets.")
        return self

    @property
    def has_outside_agent(self) -> bool:
        return self.agent != "builtin"

    @property
    def agent_name(self) -> str:
        return self.agent if isinstance(self.agent, str) else "command"

    @property
    def preset(self) -> Preset | None:
        return load_preset(self.agent) if isinstance(self.agent, str) and self.has_outside_agent else None

    @property
    def vendor_url(self) -> str:
        return "https://api.anthropic.com" if self.api == "anthropic" else "https://api.openai.com/v1"

    @property
    def _provider(self) -> Provider:
        return PROVIDERS.get(self.provider or "", NO_PROVIDER)

    @property
    def cloud(self) -> Cloud | None:
        return self._provider.cloud

    @property
    def url(self) -> str:
        if self.provider == "azure":
            return azure_url(self.base_url or "", self.api_version)
        if self.provider == "bedrock":
            return bedrock_url(self.base_url, self.api, self.region or "")
        if self.provider == "vertex":
            return vertex_url(self.base_url, self.api, self.region or "", self.project or "")
        url = self.base_url or self.vendor_url
        return url.removesuffix("/v1") if self.api == "anthropic" else url  # that SDK adds /v1 itself

    @property
    def host(self) -> str | None:
        return urlsplit(self.url).hostname

    @property
    def is_local(self) -> bool:
        """A proxy cannot reach this machine's own servers."""
        return self.host in ("localhost", "127.0.0.1", "::1")

    @property
    def host_provider(self) -> str | None:
        """Who runs the host, for the few that need handling of their own. `provider` may be behind a gateway."""
        if self.mock:
            return None
        return next((name for domain, name in _HOSTS.items() if f".{self.host}".endswith(f".{domain}")), None)

    @property
    def is_vendor(self) -> bool:
        """Whether this is the API's maker, and not a compatible server that may refuse optional fields."""
        return self.host_provider == ("anthropic" if self.api == "anthropic" else "openai")

    @property
    def takes_openai_fields(self) -> bool:
        """Whether OpenAI's own service answers: directly, behind a gateway or on Azure."""
        return self.is_vendor or self.provider in ("openai", "azure")

    @property
    def _served_by(self) -> str:
        return self.host_provider or self.provider or ""

    @property
    def is_shaped_by_provider(self) -> bool:
        """Whether requests to this address would differ without `provider`."""
        return bool(self.cloud) or (not self.host_provider and self.provider in ("openai", *_SERVICE_TIERS))

    @property
    def price_list(self) -> str | None:
        """An id in genai-prices."""
        return self.price_provider or self._provider.price_list or self.host_provider

    @property
    def is_openrouter(self) -> bool:
        """Directly, or behind a gateway that `price_provider` names it for."""
        return "openrouter" in (self.provider, self.host_provider, self.price_provider)

    @property
    def service_tier(self) -> str | None:
        """`tier` in the provider's own word, for OpenAI's two APIs."""
        if not self.tier:
            # At OpenAI, unset means the project's setting, which may be a fast tier.
            return "default" if self._served_by == "openai" else None
        offered = _SERVICE_TIERS.get(self._served_by, ())
        if offered and self.tier not in offered:
            return next((tier for tier in offered if same_tier(tier, self.tier)), self.tier)
        return "default" if self.tier == "standard" else self.tier

    @property
    def tier_on_the_wire(self) -> str | None:
        """`speed` on Messages, and `service_tier` on the others."""
        if self.api == "anthropic":
            return "fast" if self.tier == "fast" else None
        return self.service_tier

    def check_tier(self, name: str) -> None:
        """Not a validator of this class, since a stored run that asked for such a tier must still open."""
        offered = _SERVICE_TIERS.get(self._served_by)
        if offered and self.tier and self.service_tier not in offered:
            raise ValueError(
                f"`tier` of `{name}` is `{self.tier}`, which {self.host} does not offer. "
                f"Choose from: standard, {', '.join(offered[1:])}."
            )

    @property
    def key_variable(self) -> str | None:
        if self.api_key_env or self.base_url or self.mock or self.cloud:
            return self.api_key_env
        return "ANTHROPIC_API_KEY" if self.api == "anthropic" else "OPENAI_API_KEY"

    def read_secrets(self, name: str, variables: Variables = ENVIRONMENT) -> dict[str, str]:
        """The values of this configuration's environment variables."""
        secrets = {}
        key_variable = self.key_variable or self._cloud_key_variable(name, variables)
        for variable in filter(None, (key_variable, *self.headers_env.values())):
            value = secrets[variable] = variables.require(variable, name)
            if not (value.isascii() and value.isprintable()):
                raise UsageError(f"{variable} holds a line break or a non-ASCII character. Copy the key again.")
        return secrets

    def _cloud_key_variable(self, name: str, variables: Variables) -> str | None:
        if not self.cloud:
            return None
        if found := next(filter(variables.get, self.cloud.key_variables), None):
            return found
        for variable in self.cloud.sign_in_variables:
            if variables.get(variable) and not ENVIRONMENT.get(variable):  # or another account might be billed
                raise UsageError(
                    f"{variables.env_file}: has {variable}, but the sign-in of `{name}` to {self.provider} reads only "
                    "the environment. Export it there."
                )
        return None


def same_tier(one: str | None, other: str | None) -> bool:
    """Vendors have several names for one tier. None is the standard one."""
    names = {"default": None, "standard": None, "on_demand": None, "auto": None, "priority": "fast"}
    return names.get(one or "default", one) == names.get(other or "default", other)


def _is_variable_name(text: str) -> bool:
    # Some keys, such as gsk_ and 52 letters and digits, are valid names too; no real name has so long a word.
    return bool(re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII)) and not re.search(r"[A-Za-z0-9]{24}", text)
