import json
import shutil
import sys
from pathlib import Path

import pytest

from harness.errors import UsageError
from harness.importers.discovery import read_logs
from tests.support.files import shared, write_files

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


def write_eval(path, compression=zipfile.ZIP_ZSTANDARD, finished=True):
    """The same log as an archive. Inspect adds the header and the summaries only when a run ends."""
    header = json.loads(LOG.read_text())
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
def test_an_eval_archive_reads_like_the_json_log(tmp_path, compression, finished):
    assert values(read_logs(write_eval(tmp_path / "shop.eval", compression, finished))) == EXPECTED


def test_a_log_in_both_formats_counts_once(tmp_path):
    write_eval(tmp_path / "shop.eval")
    shutil.copy(LOG, tmp_path)
    assert values(read_logs(tmp_path)) == EXPECTED


def test_a_score_that_is_not_pass_or_fail_is_refused(tmp_path):
    write_files(tmp_path, {"shop.json": LOG.read_text().replace('"C"', "7")})
    with pytest.raises(UsageError, match="the score 7 is not pass or fail"):
        read_logs(tmp_path)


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
