"""Harbor's result.json. It does not say what the model claimed, so a failure counts as silent."""

from typing import Any

from harness.importers.row import Trial, amount, seconds_between


def read_trial(trial: dict[str, Any]) -> Trial:
    agent = trial["agent_info"]
    model = (agent.get("model_info") or {}).get("name")
    timing = trial.get("agent_execution") or {}
    exception = (trial.get("exception_info") or {}).get("exception_type", "no reward")
    rewards = (trial.get("verifier_result") or {}).get("rewards") or {}
    reward = rewards.get("reward", min(rewards.values(), default=None))
    # The reward decides, even after a time-out. With no reward, only the agent's own time-out counts against it.
    if reward is not None:
        outcome = "solved" if reward >= 1 else "silent"
    elif exception == "AgentTimeoutError":
        outcome = "silent"
    else:
        outcome = "error"
    return Trial(
        config=f"{agent['name']}/{model}" if model else str(agent["name"]),
        task=str(trial["task_name"]).removeprefix("terminal-bench/"),
        trial=None,
        outcome=outcome,
        wait_seconds=seconds_between(timing.get("started_at"), timing.get("finished_at")),
        cost_usd=amount((trial.get("agent_result") or {}).get("cost_usd")),
        error=str(exception) if outcome == "error" else None,
    )
