"""Configs and tasks for tests."""

import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED_DATA = ROOT.parent / "shared" / "data"
INSTANT = {"tokens_per_second": 1e6, "ttft_seconds": 0}
PERFECT = {"mock": {**INSTANT, "solve_rate_routine": 1, "solve_rate_hard": 1, "fault_rate": 0}}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def write_config(folder, configs, user=None, **run):
    tables = {"run": {"tasks": ["calc"], "trials": 1, **run}, "user": user or {}}
    tables |= {f"configs.{toml(name)}": table for name, table in configs.items()}
    lines = [
        f"[{name}]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in table.items())
        for name, table in tables.items()
    ]
    path = folder / "breakeven.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_task(folder, files=None):
    """The one-line bug that `tasks new` writes, with these files added or replaced."""
    shutil.copytree(ROOT / "harness/cli/templates/task", folder)
    write_files(folder, files or {})
    return folder


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def shared(name):
    if not (SHARED_DATA / name).exists():
        pytest.skip("needs reference data that is not part of this repository")
    return SHARED_DATA / name


def unavailable(reason):
    """Skip for want of a program, except in CI, which installs them all."""
    if os.environ.get("BREAKEVEN_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)
