"""Made-up episodes, for testing the analysis and the reports."""

from harness import analysis
from harness.config import Config
from harness.records import Episode, RunInfo, TaskInfo


def episode(config, task, outcome="solved", wait_seconds=60, trial=1, **more):
    return Episode(config=config, task=str(task), trial=trial, outcome=outcome, wait_seconds=wait_seconds, **more)


def series(config, outcomes, wait_seconds=60, **more):
    """One episode a task, from letters: + solved, s silent, a admitted, e error."""
    words = {"+": "solved", "s": "silent", "a": "admitted", "e": "error"}
    return [episode(config, task, words[letter], wait_seconds, **more) for task, letter in enumerate(outcomes)]


def evidence_for(episodes, configs=None, baseline=None):
    tables = {
        one.config: {"api": "openai-chat", "model": "m"} | (configs or {}).get(one.config, {}) for one in episodes
    }
    config = Config(configs=tables, run={"trials": max(one.trial for one in episodes), "baseline": baseline})
    tasks = {
        one.task: TaskInfo(
            hash="", kind=one.kind or "other", difficulty=one.difficulty or "routine", hand_minutes=one.hand_minutes
        )
        for one in episodes
    }
    return analysis.gather(episodes, config, RunInfo(started_at=0, config={}, tasks=tasks, versions={}))


def judgement_of(episodes, configs=None, baseline=None, **user):
    evidence = evidence_for(episodes, configs, baseline)
    return analysis.judge(evidence, evidence.config.user.with_values(user, "test"))


def judge(episodes, configs=None, baseline=None, **user):
    return judgement_of(episodes, configs, baseline, **user).summary
