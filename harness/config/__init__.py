"""The settings in breakeven.toml."""

from harness.config.agent import AgentCommand, Preset
from harness.config.endpoint import EndpointConfig, Prices, Route, same_tier
from harness.config.gate import Gate, Metric, Thresholds
from harness.config.mock import PROFILES, MockProfile
from harness.config.provider import Api
from harness.config.root import Config, RunSettings, Selection, StoredConfig, load_config
from harness.config.user import User
from harness.config.whatif import AssumedConfig, Retiming, Scenario

__all__ = [
    "PROFILES",
    "AgentCommand",
    "Api",
    "AssumedConfig",
    "Config",
    "EndpointConfig",
    "Gate",
    "Metric",
    "MockProfile",
    "Preset",
    "Prices",
    "Retiming",
    "Route",
    "RunSettings",
    "Scenario",
    "Selection",
    "StoredConfig",
    "Thresholds",
    "User",
    "load_config",
    "same_tier",
]
