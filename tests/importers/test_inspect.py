import json
import shutil
import sys
from pathlib import Path

import pytest

from harness.errors import UsageError
from tests.support.files import shared

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

LOG = Path(__file__).parent / "fixtures/inspect/shop.json"
EXPECTED = [
    ("toy/model", "shop/1", "solved", 20.5, 0.375, None),
    ("toy/model", "shop/1", "silent", 40, None, None),
    ("toy/model", "shop/2", "admitted", 60, None, None),
    ("toy/model", "shop/2", "error", None, None, "The sandbox did not start."),
]


def values(trials):
    return [(one.config, one.task, one.outcome, one.wait_seconds, one.cost_usd, one.error) for one in trials]


def write_eval(path, compression=zipfile.ZIP_ZSTANDARD, finished=True, log=None):
    """The same log as an archive. Inspect adds the header and the summaries only when a run ends."""
    header = log or json.loads(LOG.read_text())
    samples = header.pop("samples")
    members = {"_journal/start.json": header}
    members |= {f"samples/{sample['id']}_epoch_{sample['epoch']}.json": sample for sample in samples}
    if finished:
        members |= {"summaries.json": samples, "header.json": header}
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, value in members.items():
            archive.writestr(name, json.dumps(value))
    return path


def test_a_json_log_gives_a_trial_for_each_epoch(imported):
    episodes, _ = imported(LOG)
    assert values(episodes) == EXPECTED
    assert [one.trial for one in episodes] == [1, 2, 1, 2]


@pytest.mark.parametrize("finished", [True, False], ids=["finished", "cut short"])
@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD], ids=["deflate", "zstd"])
def test_an_eval_archive_reads_like_the_json_log(read, tmp_path, compression, finished):
    assert values(read({}, write_eval(tmp_path / "shop.eval", compression, finished))) == EXPECTED


def test_a_log_in_both_formats_counts_once(read, tmp_path):
    write_eval(tmp_path / "shop.eval")
    shutil.copy(LOG, tmp_path)
    assert values(read({}, tmp_path)) == EXPECTED


def test_a_score_that_is_not_pass_or_fail_is_refused(read):
    with pytest.raises(UsageError, match="the score 7 is not pass or fail"):
        read({"shop.json": log(sample(7))})


def sample(value="C", number=1, **changes):
    return {"id": number, "epoch": 1, "scores": {"match": {"value": value}}} | changes


def log(*samples, status="success", **spec):
    spec = {"task": "shop", "task_id": "1", "model": "m", "created": "2026-01-01T10:00:00+00:00"} | spec
    return {"version": 2, "status": status, "eval": spec, "samples": list(samples)}


@pytest.mark.parametrize("sources", [(), ("a.json", "b.json"), ("b.json", "a.json")], ids=str)
@pytest.mark.parametrize("names", [("a.json", "b.json"), ("b.json", "a.json")], ids=str)
def test_a_retry_replaces_the_log_that_failed(read, sources, names):
    failed = log(sample(scores=None, error={"message": "429"}), sample("I", 2), status="error")
    retry = log(sample(), created="2026-01-01T06:00:00-05:00", model_generate_config={"max_connections": 1})
    episodes = read(dict(zip(names, (failed, retry), strict=True)), *sources)
    assert sorted((*one.key, one.outcome) for one in episodes) == [
        ("m", "shop/1", 1, "solved"),
        ("m", "shop/2", 1, "silent"),
    ]


def test_a_sample_that_was_queued_again_counts_as_it_last_ended(read):
    assert [one.outcome for one in read({"a.json": log(sample(None), sample())})] == ["solved"]


def test_a_sample_copied_to_another_log_counts_once_and_a_new_one_counts_again(read):
    logs = {f"{n}.json": log(sample(uuid=uuid), task_id=str(n)) for n, uuid in enumerate("xxy")}
    assert [one.trial for one in read(logs)] == [1, 2]


@pytest.mark.parametrize(
    ("spec", "second"),
    [
        ({"model_generate_config": {"reasoning_effort": "low"}}, "m (reasoning_effort=low)"),
        ({"model_args": {"service_tier": "flex"}}, "m (service_tier=flex)"),
        ({"solver": "react"}, "m (solver=react)"),
        ({"task_args": {"shots": 5}}, "m (shots=5)"),
        ({"config": {"token_limit": 100}}, "m (token_limit=100)"),
        ({"task": "bank", "task_args": {"shots": 5}, "config": {"token_limit": 100}}, "m"),
    ],
)
def test_one_model_is_kept_apart_by_its_settings_but_not_by_another_tasks(read, spec, second):
    episodes = read({"a.json": log(sample()), "b.json": log(sample(), task_id="2", **spec)})
    assert [one.config for one in episodes] == ["m", second]


@pytest.mark.parametrize(
    ("score", "outcome"),
    [
        ({"value": "1.0"}, "solved"),
        ({"value": "P"}, "silent"),
        ({"value": "N"}, "admitted"),
        ({"value": "I", "reason": "refusal"}, "admitted"),
        ({"value": "I", "reason": "grader_failed"}, "error"),
        ({"value": None}, "error"),
        ({"value": float("nan")}, "error"),
    ],
    ids=str,
)
def test_a_score_and_its_reason_decide_the_outcome(read, score, outcome):
    assert [one.outcome for one in read({"a.json": log(sample(scores={"match": score}))})] == [outcome]


def test_the_headline_scorer_judges_every_sample(read):
    both = sample(scores={"style": {"value": "I"}, "tests": {"value": {"lint": 0, "unit": 1}}})
    other = sample(number=2, scores={"style": {"value": "C"}})
    episodes = read({"a.json": log(both, other, headline_metric={"scorer": "tests", "score": "unit"})})
    assert [one.outcome for one in episodes] == ["solved", "error"]


def test_an_invalidated_sample_is_an_error(read, tmp_path):
    voided = log(sample(invalidation={"author": "me"})) | {"invalidated": True}
    [one] = read({}, write_eval(tmp_path / "a.eval", log=voided))
    assert (one.outcome, one.error) == ("error", "invalidated")


def test_a_log_written_without_its_samples_is_not_passed_over(read):
    with pytest.raises(UsageError, match=r"b\.json: was written with --no-log-samples"):
        read({"a.json": log(sample()), "b.json": log(config={"log_samples": False})})


def test_real_logs_read_the_same_in_each_format(imported, tmp_path):
    [one], _ = imported(shared("logs/inspect/log_read_sample.eval"))
    assert (one.outcome, one.wait_seconds, one.cost_usd) == ("solved", 0.3, None)
    plain, zstd = (
        imported(shared(f"logs/inspect/{name}"), out=name)[0] for name in ("popularity.json", "popularity-zstd.eval")
    )
    assert plain == zstd
    assert [(one.config, one.outcome) for one in plain] == [
        ("openai/gpt-4o-mini", word) for word in ("solved", "solved", "silent")
    ]
    (tmp_path / "both").mkdir()
    for name in ("popularity.json", "popularity-zstd.eval"):
        shutil.copy(shared(f"logs/inspect/{name}"), tmp_path / "both")
    assert imported("both", out="once")[0] == plain
