"""Reading records in SWE-bench's format, from JSONL or Parquet."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from harness.errors import UsageError

_PARQUET, _GZIP = b"PAR1", b"\x1f\x8b"
_UNREADABLE = (OSError, EOFError, zlib.error)


def _from_json(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Texts = Annotated[list[str], BeforeValidator(_as_list)]
TestIds = Annotated[list[str], BeforeValidator(_from_json)]


class _Fields(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, row: Any) -> Any:
        """Parquet gives every row every column."""
        return {key.lower(): value for key, value in row.items() if value is not None} if isinstance(row, dict) else row


class Spec(_Fields):
    """How to install a repository and run its tests, under the names that SWE-bench and SWE-rebench share."""

    python: str = ""
    packages: str = ""
    pip_packages: Texts = []
    reqs_path: Texts = []
    pre_install: Texts = []
    install: Texts = []
    eval_commands: Texts = []
    env_vars: dict[str, str | None] = {}
    test_cmd: Texts = []
    log_parser: str = ""


class Record(_Fields):
    instance_id: str = Field(pattern=r"^\w[\w.-]{0,199}$")
    repo: str = Field(pattern=r"^\w[\w.-]*/[\w.-]*\w[\w.-]*$")
    base_commit: str
    problem_statement: str
    patch: str
    test_patch: str
    fail_to_pass: TestIds
    pass_to_pass: TestIds = []
    version: str = ""
    created_at: Annotated[str, BeforeValidator(str)] = ""
    difficulty: str = ""
    install_config: Annotated[Spec | None, BeforeValidator(_from_json)] = None
    requirements: str = ""
    """What `pip freeze` printed where the record was made."""
    eval_script: str = ""
    log_parser: str = ""


def holds_records(path: Path) -> bool:
    """By how it starts. A file that cannot be read is left to the reader that can say why."""
    try:
        if _starts_with(path, _PARQUET):
            return True
        return b'"instance_id"' in next(line for line in _lines(path) if line.strip())
    except (*_UNREADABLE, StopIteration):
        return False


def read_records(path: Path, patterns: Sequence[str]) -> list[Record]:
    """Those whose instance or repository matches a pattern. With no patterns, all."""
    records: dict[str, Record] = {}
    unused = set(patterns)
    try:
        for place, row in _parquet_rows(path) if _starts_with(path, _PARQUET) else _jsonl_rows(path):
            record = _record(row, f"{path}: {place}")
            matching = {pattern for pattern in patterns if _matches(record, pattern)}
            unused -= matching
            if (matching or not patterns) and records.setdefault(record.instance_id, record) != record:
                raise UsageError(f"{path}: {place} is a second, different {record.instance_id}. Remove one.")
    except _UNREADABLE as error:
        raise UsageError(f"{path}: cannot be read ({error}). Check that the file is whole.") from None
    if unused:
        raise UsageError(
            f"{path}: no instance or repository matches {min(unused)}. Give --only an instance_id or an OWNER/NAME."
        )
    return list(records.values())


def _matches(record: Record, pattern: str) -> bool:
    names = record.instance_id, record.repo, record.repo.partition("/")[2]
    return any(fnmatchcase(name.lower(), pattern.lower()) for name in names)


def _record(row: object, place: str) -> Record:
    try:
        return Record.model_validate(row)
    except ValidationError as error:
        problem = error.errors()[0]
        field = re.sub(r"^\w+_to_pass", lambda name: name[0].upper(), ".".join(map(str, problem["loc"]))) or "record"
        what = f"has no {field}" if problem["type"] == "missing" else f"has a bad {field} ({problem['msg']})"
        raise UsageError(f"{place} {what}. Correct it, or remove it.") from None


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def _lines(path: Path) -> Iterator[bytes]:
    with gzip.open(path) if _starts_with(path, _GZIP) else path.open("rb") as file:
        yield from file


def _jsonl_rows(path: Path) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(_lines(path), 1):
        try:
            if line.strip():
                yield f"line {number}", json.loads(line)
        except (ValueError, RecursionError):
            raise UsageError(f"{path}: line {number} is not JSON. JSONL has one JSON object on each line.") from None


def _parquet_rows(path: Path) -> Iterator[tuple[str, object]]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise UsageError(f"{path}: Parquet needs pyarrow. Install it, or the extra breakeven[swebench].") from None
    try:
        rows = (row for batch in parquet.ParquetFile(path).iter_batches(256) for row in batch.to_pylist())
        yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
    except ArrowException as error:
        raise OSError(error) from None
