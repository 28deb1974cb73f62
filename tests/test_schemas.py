import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

import harness
from schemas.generate import schemas
from tests.support.files import ROOT

RUN = ROOT / "tests/compatibility/format_1/run"


def validator(name):
    schema = json.loads((ROOT / f"schemas/{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_published_schemas_are_those_of_the_models():
    published = {path.name: path.read_text() for path in (ROOT / "schemas").glob("*.json")}
    assert published == schemas(), "run: uv run python schemas/generate.py"


@pytest.mark.parametrize(
    ("name", "patterns", "wrong"),
    [
        (
            "config",
            ["examples/*.toml", "examples/*/*.toml", "harness/cli/templates/[bd]*.toml"],
            {"run": {"trails": 1}},
        ),
        ("task", ["tasks/*/task.toml", "examples/tasks/*/task.toml"], {"difficulty": "easy"}),
    ],
)
def test_they_take_every_file_in_the_repository_and_refuse_a_mistake(name, patterns, wrong):
    schema, paths = validator(name), [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert len(paths) > 10 and not schema.is_valid(wrong)
    for path in paths:
        schema.validate(tomllib.loads(path.read_text()))


def test_they_take_a_stored_run_and_a_fresh_summary():
    episode = validator("episode")
    for line in (RUN / "episodes.jsonl").read_text().splitlines():
        episode.validate(json.loads(line))
    assert not episode.is_valid({**json.loads(line), "outcome": "won"})
    validator("summary").validate(json.loads((RUN / "summary.json").read_text()))
    validator("summary").validate(harness.rank(RUN).model_dump(mode="json"))
