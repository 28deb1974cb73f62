"""What a what-if page needs to rank again at other speeds and failure rates."""

import math
from typing import Any

from harness.analysis.ranking.moments import amounts_of
from harness.analysis.whatif.scenario import expected_outcomes
from harness.config import AssumedConfig, Scenario

LIVE_KEYS = ("tokens_per_second", "failure_rate")


def with_scenario(inputs: dict[str, Any], scenario: Scenario) -> dict[str, Any]:
    """The page treats each NAME.KEY as one more [user] value, so it gets a control and a place in the address."""
    live = [(f"{name}.{key}", key, config) for name, config in scenario.configs.items() for key in LIVE_KEYS]
    values = {setting: getattr(config, key) for setting, key, config in live}
    schema = AssumedConfig.model_json_schema()["properties"]
    return inputs | {
        "summary": inputs["summary"] | {"user": inputs["summary"]["user"] | values},
        "stored_user": inputs["stored_user"] | values,
        "user_schema": inputs["user_schema"] | {setting: schema[key] for setting, key, _ in live},
    }


def scenario_data(scenario: Scenario) -> list[dict[str, object]]:
    """Each amount is a straight line in the failure rate and in the seconds a token, so four corners give them all."""
    return [
        {
            "name": name,
            "numbers": config.model_dump(exclude_defaults=True),
            "corners": [[_corner(scenario, name, rate, speed) for speed in (math.inf, 1)] for rate in (0, 1)],
        }
        for name, config in scenario.configs.items()
    ]


def _corner(scenario: Scenario, name: str, failure_rate: float, tokens_per_second: float) -> list[float]:
    """The share solved, and then the amount for each of the page's weights."""
    numbers = {"failure_rate": failure_rate, "tokens_per_second": tokens_per_second}
    alone = scenario.model_copy(update={"configs": {name: scenario.configs[name].model_copy(update=numbers)}})
    outcomes = expected_outcomes(alone, alone.most_follow_ups)
    return [outcomes.solved.item(), *amounts_of(outcomes)[name][0].tolist()]
