"""The settings in breakeven.toml."""

from harness.config.endpoint import Api, EndpointConfig, Prices, same_tier
from harness.config.file import Config, RunSettings, SandboxChoice, Selection, load_config
from harness.config.mock import PROFILES, MockProfile
from harness.config.user import User

__all__ = [
    "PROFILES",
    "Api",
    "Config",
    "EndpointConfig",
    "MockProfile",
    "Prices",
    "RunSettings",
    "SandboxChoice",
    "Selection",
    "User",
    "load_config",
    "same_tier",
]
