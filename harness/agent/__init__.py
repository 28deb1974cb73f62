"""One episode: a model works one task until it stops, and the hidden tests decide the outcome."""

from harness.agent.episode import Finished, Job, Meter, run_episode
from harness.agent.outside import find_agents, with_absolute_paths
from harness.agent.prompts import agent_hash
from harness.agent.session import open_session, tools_of

__all__ = [
    "Finished",
    "Job",
    "Meter",
    "agent_hash",
    "find_agents",
    "open_session",
    "run_episode",
    "tools_of",
    "with_absolute_paths",
]
