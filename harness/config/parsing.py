"""Reading files that people write: forgiving about how they were saved, strict about what they say."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from harness.errors import UsageError, suggest
from harness.text import excerpt

MAX_FILE_BYTES = 1_000_000
MAX_KEY_PARTS = 32
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# An unclosed string matches too, so that the search never goes back.
_STRING_OR_COMMENT = re.compile(
    "|".join(
        (
            r'"""(?:[^\\"]|\\.|"(?!""))*+"{0,5}',
            r"'''(?:[^']|'(?!''))*+'{0,5}",
            r'"(?:[^\\"\n]|\\.)*+"?',
            r"'[^'\n]*+'?",
            r"#[^\n]*+",
        )
    ),
    re.DOTALL,
)

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[str | int, ...]
Share = Annotated[float, Field(ge=0, le=1)]
NonNegative = Annotated[float, Field(ge=0, le=1e9)]
Positive = Annotated[float, Field(gt=0, le=1e9)]


class Settings(BaseModel):
    """A table of settings. Letter case and hyphens in keys do not matter; an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _normalise(cls, table: Any) -> Any:
        return cls.normalised(table) if isinstance(table, Mapping) else table

    @classmethod
    def normalised(cls, table: Mapping[str, Any]) -> dict[str, Any]:
        """With each key and each choice spelt as the model spells it."""
        clean: dict[str, Any] = {}
        for written, value in table.items():
            key = key_name(str(written))
            if key not in cls.model_fields:
                raise ValueError(cls.unknown_key(key))
            if key in clean:
                raise ValueError(f"`{key}` is set twice, in two spellings. Remove one.")
            clean[key] = _normalise_value(key, value, cls.model_fields[key].annotation)
        return clean

    def take_defaults(self, preset: Mapping[str, Any]) -> None:
        """Fill in the keys that the user did not set. Call this only while the model is being built."""
        for key, value in preset.items():
            if key not in self.model_fields_set:
                object.__setattr__(self, key, value)

    @classmethod
    def unknown_key(cls, key: str) -> str:
        return f"unknown key `{key}`. {suggest(key, cls.model_fields)}"


def key_name(written: str) -> str:
    return re.sub(r"[-\s]", "_", written.strip().lower())


def _normalise_value(key: str, value: Any, annotation: Any) -> Any:
    options = (annotation, *get_args(annotation))
    if isinstance(value, bool) and bool not in options:
        raise ValueError(f"`{key}` cannot be {str(value).lower()}: it is not a switch.")
    if isinstance(value, str) and any(get_origin(option) is list for option in options):
        value = [value]
    if isinstance(value, list | tuple) and get_origin(annotation) is list:
        return [_normalise_value(key, item, get_args(annotation)[0]) for item in value]
    choices = [word for option in options if get_origin(option) is Literal for word in get_args(option)]
    if choices and isinstance(value, str):
        matches = [choice for choice in choices if key_name(choice) == key_name(value)]
        if not matches:
            raise ValueError(f"`{key}` cannot be `{value}`. {suggest(value, choices)}")
        return matches[0]
    return value


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check the path and its permissions.") from None
    return decode(data, path, limit)


def decode(data: bytes, path: Path, limit: int, encodings: Sequence[str] = UNICODE) -> str:
    """The text of a file in one of these encodings, with line feeds for its line endings."""
    import chardet  # slow to import, and most commands read no such file

    if len(data) > limit:
        raise UsageError(f"{path}: larger than the limit of {limit:,} bytes. Is this the right file?")
    # It is shown the whole file, since the only accented letter may be on the last line. Colour codes and an
    # end-of-file mark would make it call a short file binary.
    shown = data.replace(b"\x1b", b" ").replace(b"\x1a", b" ")
    detected = chardet.detect(shown, include_encodings=encodings, max_bytes=len(data) + 1, no_match_encoding="utf-8")
    try:
        text = data.decode(detected["encoding"] or "utf-8")  # it names none for text with many NULs
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}: line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_toml(path: Path, model: type[Model]) -> Model:
    return validate(model, read_table(path), str(path))


def read_table(path: Path) -> dict[str, Any]:
    text = read_text(path)
    _check_key_depth(text, path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}. {_toml_hint(text, str(error))}") from None


def _check_key_depth(text: str, path: Path) -> None:
    """tomllib takes time and memory by the square of a dotted key's parts."""
    bare = _STRING_OR_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text)
    for number, line in enumerate(bare.split("\n"), 1):
        if any(key.count(".") >= MAX_KEY_PARTS for key in re.split("[=,]", line)):
            raise UsageError(
                f"{path}: line {number} has a key of more than {MAX_KEY_PARTS} dotted parts. Is this the right file?"
            )


def _toml_hint(text: str, error: str) -> str:
    # The line is never quoted: it may hold a key that was pasted in by mistake.
    number = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return "That line has curly quotes; use straight ones."
    if re.search("[\u00a0\u200b\ufeff]", line):
        return "That line has an invisible character, such as a no-break space; type it again."
    if line.startswith("```"):
        return "That line is a Markdown fence; remove it, and the closing one."
    if "\\" in line:
        return "Put text with backslashes in single quotes."
    if re.search(r"=\s*\d+,\d", line):
        return "Write numbers with a decimal point and no commas."
    return 'Write each setting as key = value, text in "quotes", true and false in lower case, and # before a comment.'


def validate(
    model: type[Model],
    table: Mapping[str, Any],
    source: str,
    locate: Callable[[Location], tuple[Location, str]] = lambda location: (location, ""),
) -> Model:
    """Build the model, or say in one message what is wrong, where, and what would be right.

    For a table that is not as it was written, `locate` gives a problem's place in the file, and a sentence to add.
    """
    try:
        return model.model_validate(table)
    except ValidationError as error:
        problems = []
        for problem in error.errors()[:1000]:
            location, note = locate(problem["loc"])
            problems.append(f"{source}: {excerpt(_describe({**problem, 'loc': location}) + note, 2000)}")
        raise UsageError(*list(dict.fromkeys(problems))[:10]) from None


def _describe(problem: Mapping[str, Any]) -> str:
    where = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "missing":
        return f"`{where}` is missing. Add it."
    if problem["type"] == "value_error":
        return f"in `{where}`: {problem['ctx']['error']}" if where else str(problem["ctx"]["error"])
    if problem["type"] in ("model_type", "dict_type"):
        return f"`{where}` should be a table, written [{where}] or {{ key = value }}."
    value = problem["input"]
    # Python refuses to print an integer of thousands of digits.
    is_short_number = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**30)
    given = f", not {value!r}" if is_short_number else ""
    return f"`{where}` {re.sub('^(Input|String|List|Dictionary) ', '', problem['msg'])}{given}."
