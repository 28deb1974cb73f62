"""Harbor's result.json. It does not say what the model claimed, so a failure with no exception counts as silent."""

import math
from pathlib import Path
from typing import Any

from harness.importers.logged import LoggedTrial, timestamp
from harness.importers.trial import Trial, amount, seconds_between, total

# The exceptions after which Harbor 0.26 disregards a reward (harbor/models/trial/error_policy.py). They judge the logs
# that are too old to have `reward_valid`. After any other exception, the reward stands.
_VOIDS_REWARD = {
    "environment": (
        "DspyImportError", "EnvironmentStartTimeoutError", "GKEExecStreamClosedError", "GKEPodNotFoundError",
        "HealthcheckError", "MemoryLimitExceededError", "MissingExtraError", "RuntimeRequestError", "SSHAccessError",
        "SandboxBuildFailedError", "SandboxLikelyOutOfMemoryError", "ServiceOperationsUnsupportedError",
        "VercelScopeError", "AgentSetupTimeoutError", "CancelledError",
    ),
    "endpoint": (
        "APIConnectionError", "APIError", "APIResponseValidationError", "AgentAuthenticationError",
        "ApiConnectionClosedError", "ApiConnectionError", "ApiError", "ApiInternalServerError", "ApiOverloadedError",
        "ApiProviderResourceNotFoundError", "ApiRateLimitError", "ApiResponseStalledError", "ApiUsageLimitError",
        "AuthenticationError", "BadRequestError", "BudgetExceededError", "InternalServerError", "ModelNotFoundError",
        "NetworkConnectionError", "NotFoundError", "PermissionDeniedError", "RateLimitError",
        "ServiceUnavailableError", "Timeout", "UnknownApiError", "UnprocessableEntityError",
        "UnsupportedModelParametersError", "UnsupportedParamsError",
    ),
    "verifier": (
        "AddTestsDirError", "DownloadVerifierDirError", "RegradeError", "RewardFileEmptyError",
        "RewardFileNotFoundError", "VerifierOutputParseError", "VerifierTimeoutError",
    ),
}  # fmt: skip
_MODELS_OWN_FAILURES = (
    "AgentSafetyRefusalError",
    "AgentTimeoutError",
    "ContentPolicyViolationError",
    "ContextLengthExceededError",
    "ContextWindowExceededError",
    "OutputLengthExceededError",
    "OutputTokenExceededError",
)
_AGENT_SETTINGS = ("base_url", "model_api_format", "env", "mcp_servers", "skills")


def read_trial(trial: dict[str, Any], job_folder: Path) -> LoggedTrial:
    agent = trial["agent_info"]
    model = agent.get("model_info") or {}
    config = trial.get("config") or {}
    options = config.get("agent") or {}
    # A task in several steps keeps its times, costs and exceptions on the steps.
    steps = trial.get("step_results") or []
    exceptions = [part["exception_info"] for part in (trial, *steps) if part.get("exception_info")]
    timings = _own_or_steps(trial, "agent_execution")
    outcome = _outcome(trial, exceptions)
    causes = [one["exception_type"] for one in sorted(exceptions, key=_voids_reward, reverse=True)]
    regraded = config.get("source_trial") or {}
    ids = (trial.get("id") or (job_folder, trial["trial_name"]), regraded.get("trial_id"))
    return LoggedTrial(
        "Harbor",
        Trial(
            config=f"{agent['name']}/{model['name']}" if model.get("name") else str(agent["name"]),
            task=str(trial["task_name"]).removeprefix("terminal-bench/"),
            trial=None,
            outcome=outcome,
            wait_seconds=total([seconds_between(one.get("started_at"), one.get("finished_at")) for one in timings]),
            cost_usd=total([amount(one.get("cost_usd")) for one in _own_or_steps(trial, "agent_result")]),
            error=str(causes[0] if causes else "no reward") if outcome == "error" else None,
        ),
        ids=[(model.get("provider"), one) for one in ids if one],
        recency=(bool(regraded), timestamp(trial.get("finished_at"))),
        settings={
            **(options.get("kwargs") or {}),
            **{key: options.get(key) for key in _AGENT_SETTINGS},
            "model": None if model else options.get("model_name"),
            "provider": model.get("provider"),
            "version": None,  # one that was asked for is also the agent's
        },
        version=None if agent.get("version") == "unknown" else agent.get("version"),
        run_folder=job_folder,
        names_model=bool(model or options.get("model_name")),
        is_regrade=bool(regraded),
    )


def _outcome(trial: dict[str, Any], exceptions: list[dict[str, Any]]) -> str:
    rewards = (trial.get("verifier_result") or {}).get("rewards") or {}
    reward = rewards.get("reward", min(rewards.values(), default=None))
    if not trial.get("reward_valid", not any(map(_voids_reward, exceptions))):
        return "error"
    if reward is None or math.isnan(reward):
        return "admitted" if any(one["exception_type"] in _MODELS_OWN_FAILURES for one in exceptions) else "error"
    if reward >= 1:
        return "solved"
    return "admitted" if exceptions else "silent"


def _voids_reward(exception: dict[str, Any]) -> bool:
    for policy in (exception.get("policy"), exception.get("policy_override")):
        if policy and policy.get("has_valid_reward") is not None:
            return not policy["has_valid_reward"]
    return any(exception["exception_type"] in names for names in _VOIDS_REWARD.values())


def _own_or_steps(trial: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [trial[key]] if trial.get(key) else [step[key] for step in trial.get("step_results") or () if step.get(key)]
