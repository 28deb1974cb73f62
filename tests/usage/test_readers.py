import copy
import random
import sqlite3
from contextlib import closing

import pytest

from harness.usage.discovery import read_logs, zstd
from harness.usage.readers import lines
from harness.usage.waits import waits_in
from tests.support import agent_logs as logs
from tests.support.agent_logs import answers, codex, codex_turn, event, pi, pi_answers, result, says, usage_of, write
from tests.support.files import shared

# 30 s, of which the model takes 5 and 10.
TURN = [says(0), answers(3, 1, "thinking", output=1), answers(5, 1, "tool_use"), result(20), answers(30, 2)]
CODEX = [codex("session_meta", 0, id="a", source="cli"), *codex_turn(0, 2, "one")]
PI = [pi(0, "user"), pi_answers(0, 4, "toolUse"), pi(9, "toolResult"), pi_answers(9, 10)]


def figures(*paths):
    total = usage_of(*paths).total
    return total.prompts, total.wait_seconds, total.model_seconds, total.output_tokens


@pytest.mark.parametrize(
    ("name", "seconds", "interrupted", "replies", "output_tokens"),
    [
        ("claude-code/interactive.jsonl", [31.9, 7.5, 2.7], [True, True, False], [9.0, 7.9], 161),
        ("codex/rollout-interactive.jsonl", [7.5, 7.0, 3.9], [False, True, False], [11.0, 8.6], 200),
        ("pi/interactive.jsonl", [5.3, 6.5, 2.3], [False, True, False], [11.1, 8.4], 200),
        ("opencode/interactive-tables.json", [197.3, 16.4, 11.4], [False, True, False], [13.5, 4.0], 200),
    ],
)
def test_logs_that_the_agents_wrote_give_the_right_values(name, seconds, interrupted, replies, output_tokens):
    path = shared(f"agent-logs/{name}")
    (conversation,) = read_logs([path]).conversations.values()
    waits = list(waits_in(conversation))
    assert [wait.seconds for wait in waits] == pytest.approx(seconds, abs=0.06)
    assert [wait.interrupted for wait in waits] == interrupted
    assert [wait.reply_seconds for wait in waits] == pytest.approx([*replies, None], abs=0.06)
    summary = usage_of(path)
    assert summary.total.output_tokens == output_tokens
    assert not any(summary.skipped.model_dump().values())


def test_real_headless_logs_are_nobodys_wait_and_cost_what_claude_code_says():
    names = ("claude-code/headless-faults.jsonl", "codex/rollout-headless-faults.jsonl")
    summary = usage_of(*(shared(f"agent-logs/{name}") for name in names))
    assert (summary.total.prompts, summary.total.wait_seconds, summary.total.headless_prompts) == (0, 0, 2)
    assert summary.rows[0].cost_usd == pytest.approx(0.05808)


def test_short_ids_that_two_real_sessions_share_are_not_taken_for_copies():
    assert usage_of(shared("agent-logs")).total.output_tokens == 161 + 480 + 200 + 520 + 200 + 200


def test_claude_codes_repeated_usage_counts_once_at_its_final_value(tmp_path):
    assert figures(write(tmp_path / "a.jsonl", *TURN)) == (1, 30, 15, 200)


@pytest.mark.parametrize("name", ["a.jsonl", "z.jsonl"])
@pytest.mark.parametrize("copied", [3, 5])
def test_a_resumed_session_adds_only_its_own_work(tmp_path, name, copied):
    write(tmp_path / "m.jsonl", *TURN)
    write(tmp_path / name, *({**row, "sessionId": "t"} for row in [*TURN[:copied], says(50), answers(54, 3)]))
    assert figures(tmp_path) == (2, 34, 19, 300)


def test_sub_agents_add_tokens_and_their_generation_counts_once_within_the_wait(tmp_path):
    write(tmp_path / "s.jsonl", *TURN)
    for agent, (start, end) in {"x": (6, 12), "y": (8, 16)}.items():
        own = [answers(5, 1, output=1), says(start), answers(end, agent, model="claude-haiku-4-5")]
        rows = [{**row, "isSidechain": True, "agentId": agent} for row in own]
        write(tmp_path / f"s/subagents/agent-{agent}.jsonl", *rows)
    assert figures(tmp_path) == (1, 30, 25, 400)
    assert [(row.prompts, row.wait_seconds) for row in usage_of(tmp_path).rows] == [(1, 20), (0, 10)]


@pytest.mark.parametrize(
    "later",
    [
        [says(600, "<task-notification>done"), answers(610, 3, output=0)],
        [says(600, origin={"kind": "task-notification"}), answers(610, 3, output=0)],
        [says(500, "<command-name>/model"), says(500.1, "<local-command-stdout>"), answers(610, 3, output=0)],
        [answers(600, 3, model="<synthetic>")],
    ],
)
def test_what_nobody_asked_a_model_for_is_no_wait(tmp_path, later):
    assert figures(write(tmp_path / "a.jsonl", *TURN, *later)) == (1, 30, 15, 200)


def test_an_approval_left_overnight_is_no_wait_but_a_long_sub_agent_is(tmp_path):
    write(tmp_path / "s.jsonl", says(0), answers(5, 1, "tool_use"), result(4005), answers(4010, 2))
    total = usage_of(tmp_path).total
    assert (total.wait_seconds, total.idle_seconds) == (10, 4000)
    rows = [row for at in (1000, 2000, 3000) for row in (result(at), answers(at + 100, at))]
    write(tmp_path / "agent-x.jsonl", *({**row, "isSidechain": True} for row in rows))
    assert figures(tmp_path)[:3] == (1, 4010, 310)


def test_codexs_running_totals_are_not_added_up_even_when_compressed(tmp_path):
    plain = write(tmp_path / "plain.jsonl", *CODEX, *codex_turn(20, 4, "two"))
    (tmp_path / "rollout.jsonl.zst").write_bytes(zstd.compress(plain.read_bytes()))
    assert figures(tmp_path / "rollout.jsonl.zst") == figures(tmp_path) == (2, 20, 12, 400)


def test_codex_logs_from_before_turn_events_are_read(tmp_path):
    rows = [row for row in [*CODEX, *codex_turn(20, 4, "two")] if "task_" not in row["payload"].get("type", "")]
    assert figures(write(tmp_path / "a.jsonl", *rows)) == (2, 20, 12, 400)


@pytest.mark.parametrize("new_times", [False, True])
@pytest.mark.parametrize(
    ("meta", "expected"),
    [
        ({"forked_from_id": "a"}, (2, 20, 12, 400)),
        ({"source": {"subagent": {"thread_spawn": {"parent_thread_id": "a"}}}}, (1, 10, 6, 400)),
    ],
)
def test_a_codex_forks_copy_of_its_parent_counts_once(tmp_path, meta, expected, new_times):
    write(tmp_path / "rollout-1.jsonl", *CODEX)
    copied = [{**row, "timestamp": logs.iso(40)} if new_times else row for row in CODEX]
    write(tmp_path / "rollout-2.jsonl", codex("session_meta", 40, id="b", **meta), *copied, *codex_turn(50, 4, "two"))
    assert figures(tmp_path) == expected


def test_a_change_of_tier_gives_two_rows_at_two_prices(tmp_path):
    fast = event("thread_settings_applied", 20, thread_settings={"model": "gpt-5.5", "service_tier": "priority"})
    rows = usage_of(write(tmp_path / "a.jsonl", *CODEX, fast, *codex_turn(20, 4, "two"))).rows
    assert [(row.tier, row.prompts) for row in rows] == [(None, 1), ("fast", 1)]
    assert rows[1].cost_usd > 1.5 * rows[0].cost_usd > 0


def test_a_pi_fork_counts_once_at_the_logged_cost(tmp_path):
    write(tmp_path / "1.jsonl", *PI)
    write(tmp_path / "2.jsonl", *PI, pi(20, "user"), pi_answers(20, 23, "aborted", output=0))
    assert figures(tmp_path) == (2, 13, 8, 10)
    assert (usage_of(tmp_path).total.cost_usd, usage_of(tmp_path).total.interruptions) == (1, 1)


@pytest.mark.parametrize(
    "forms", [[logs.as_json], [logs.as_database], [logs.as_storage], [logs.as_json, logs.as_database, logs.as_storage]]
)
def test_every_form_of_opencodes_data_gives_the_same_and_is_left_as_it_was(tmp_path, forms):
    for form in forms:
        form(logs.opencode_tables(), tmp_path / "a ?b#")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    assert figures(tmp_path) == (1, 30, 17, 600)
    total = usage_of(tmp_path).total
    assert (total.headless_seconds, total.cost_usd, total.interactive_cost_usd) == (7, 1, 0.75)
    assert contents() == before


def test_a_database_in_use_is_read_with_its_latest_writes(tmp_path):
    path = logs.as_database(logs.opencode_tables(), tmp_path)
    with closing(sqlite3.connect(path)) as running:
        running.execute("UPDATE session SET permission = NULL")
        running.commit()
        assert figures(path)[0] == 2


def test_torn_lines_unknown_rows_and_other_files_are_skipped_and_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 2000)
    odd = ['{"type": "us', "[]", result(6, more="x" * 5000), {"type": "new"}, answers(7, 9, output=-1), ""]
    write(tmp_path / "a.jsonl", says(0, "cut \ud83d"), *TURN[1:3], *odd, *TURN[3:])
    write(tmp_path / "history.jsonl", {"display": "x", "sessionId": "s"})
    write(tmp_path / "b.jsonl.zst", "not zstd")
    write(tmp_path / "opencode.db", "not a database" * 20)
    assert figures(tmp_path) == (1, 30, 15, 200)
    assert usage_of(tmp_path).warnings == [
        "Skipped: 1 unrecognised file, 2 damaged files, 3 torn lines and 2 unknown rows."
    ]


def test_links_and_files_of_other_names_are_not_opened(tmp_path):
    write(tmp_path / "logs/a.jsonl", *TURN)
    write(tmp_path / "logs/auth.json", logs.opencode_tables())
    (tmp_path / "logs/b.jsonl").symlink_to(write(tmp_path / "elsewhere/b.jsonl", *PI))
    (tmp_path / "logs/folder").symlink_to(tmp_path / "elsewhere")
    summary = usage_of(tmp_path / "logs")
    assert (summary.files, summary.skipped.files, summary.total.prompts) == (1, 0, 1)


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots(child)


def test_no_wrong_value_in_a_log_crashes_or_makes_generation_longer_than_the_wait(tmp_path):
    rng = random.Random(0)
    for _ in range(400):
        name, rows = rng.choice(
            [*(("a.jsonl", rows) for rows in (TURN, CODEX, PI)), ("a.json", [logs.opencode_tables()])]
        )
        rows = copy.deepcopy(rows)
        for holder, key in rng.sample(list(slots(rows)), 3):
            holder[key] = rng.choice([None, "", "x", -1, 1e300, True, [], [1], {}, {"a": 1}, logs.iso(7), logs.ms(7)])
        for row in usage_of(write(tmp_path / name, *rows)).rows:
            assert 0 <= row.model_seconds <= row.wait_seconds <= 110
